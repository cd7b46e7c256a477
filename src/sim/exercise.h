/* A short episode for a follower to train on: a stretch of a route, as its guidance would show it. */
#ifndef HALO_SIM_EXERCISE_H
#define HALO_SIM_EXERCISE_H

#include "sim/conditions.h"

enum { HALO_EXERCISE_SAMPLES = 256 };

typedef struct {
    halo_conditions conditions;
    halo_route_sample samples[HALO_EXERCISE_SAMPLES];
    double origin[3];          /* of the samples, in the world */
    double along;              /* m of the route before them */
    int32_t first_step, steps; /* of the physics: before them, and to fly */
    double offset[3], heading; /* of the vehicle at the start: m from the first sample, and rad */
    double velocity[3];        /* likewise: body axes, m/s */
    int32_t sensor_key;
} halo_exercise;

/* What exercises are drawn from. */
typedef struct {
    const halo_scenario *scenario;
    const halo_route *routes;
    int route_count;
    bool sways; /* the vehicle can move sideways */
} halo_syllabus;

halo_status halo_syllabus_init(halo_syllabus *syllabus, const halo_scenario *scenario, halo_random random,
                               halo_arena *memory, halo_message *message);

/* Some are slowed, flown sideways or stopped altogether, and some start well off the route. */
void halo_exercise_draw(const halo_syllabus *syllabus, halo_random random, halo_exercise *exercise);

#endif
