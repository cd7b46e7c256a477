/* What is drawn at random for one episode. */
#ifndef HALO_SIM_EPISODE_H
#define HALO_SIM_EPISODE_H

#include "sim/conditions.h"

/* Each use of episodes has a stream of its own, so evaluation never meets an episode of training or tuning. */
typedef enum { HALO_STREAM_EVALUATION, HALO_STREAM_TUNING, HALO_STREAM_TRAINING } halo_stream;

typedef enum {
    HALO_RUNNING,
    HALO_END_GOAL,
    HALO_END_COMPLETE, /* a task without a goal was flown to its end */
    HALO_END_TIME,
    HALO_END_OFF_ROUTE, /* this and those after it are failures */
    HALO_END_YAW,
    HALO_END_COLLISION,
    HALO_END_DIVERGED,
    HALO_END_NOT_FINITE
} halo_ending;

static inline bool halo_is_failure(halo_ending ending) { return ending >= HALO_END_OFF_ROUTE; }

/* A sphere, and where it lies along the route. */
typedef struct {
    halo_sphere sphere;
    int32_t abreast; /* the nearest sample */
    int32_t passed;  /* the sample from which it counts as passed: (41) */
    bool in_the_way; /* it reaches into the route's safety corridor: (39) */
} halo_obstacle;

typedef struct {
    const halo_route *route;
    int32_t start;  /* the sample that the vehicle starts on, facing the route's heading */
    bool under_way; /* it starts at the planned velocity, not at rest */
    int32_t step_limit;
    halo_conditions conditions;
    int obstacle_count;
    halo_obstacle obstacles[HALO_MAX_SPHERES];
} halo_episode;

halo_random halo_stream_random(const halo_scenario *scenario, halo_stream stream);

/* The user's route, or else a random one with its samples in `memory`. */
halo_status halo_episode_route(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                               halo_message *message);

/* With conditions for training. */
void halo_episode_draw(const halo_scenario *scenario, halo_random random, const halo_route *route,
                       halo_episode *episode);

/* Moves the start to anywhere on the route that is clear of obstacles, under way. */
void halo_episode_start_anywhere(const halo_scenario *scenario, halo_random random, halo_episode *episode);

#endif
