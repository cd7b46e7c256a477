/* Flies a controller through a scenario's episodes, and scores each. */
#ifndef HALO_SIM_EVALUATE_H
#define HALO_SIM_EVALUATE_H

#include "base/meter.h"
#include "sim/episode.h"

typedef struct {
    halo_ending ending;
    double duration;                                                      /* s */
    double mean_error, rmse, max_error, horizontal_error, vertical_error; /* m, over physics steps: (51) to (55) */
    double progress;                                                      /* m along the route: (57) */
    double mean_speed;                                                    /* progress over duration */
    double energy;                                                        /* J */
    double command_change;  /* mean absolute change of a command between physics steps */
    double least_clearance; /* m between the vehicle's sphere and any obstacle; infinite if there is none */
    int obstacles_passed;
    double current[3], mass_scale; /* as drawn */
} halo_episode_score;

/* A trace's row is these columns, then the thrusters' commands that were held up to that time. */
enum {
    HALO_TRACE_TIME,
    HALO_TRACE_POSITION,                          /* north, east, down */
    HALO_TRACE_EULER = HALO_TRACE_POSITION + 3,   /* roll, pitch, yaw */
    HALO_TRACE_VELOCITY = HALO_TRACE_EULER + 3,   /* u, v, w, p, q, r */
    HALO_TRACE_NEAREST = HALO_TRACE_VELOCITY + 6, /* the route's nearest point: north, east, down */
    HALO_TRACE_HEADING = HALO_TRACE_NEAREST + 3,  /* the route's heading there */
    HALO_TRACE_COMMANDS
};

/* One episode, a row for each physics step; for every second, third... step if it may last over 200,000. */
typedef struct {
    int rows, columns;
    double *values;
    halo_route route;
    int sphere_count;
    halo_sphere spheres[HALO_MAX_SPHERES];
} halo_trace;

typedef struct {
    int episodes;
    halo_episode_score *scores;
    halo_trace trace; /* of the first episode */
    halo_arena memory;
} halo_evaluation;

/* Runs scenario->episodes episodes over OpenMP's threads. Fails if one goes non-finite. `meter` may be NULL. Free
 * `evaluation->memory` whatever the status. */
halo_status halo_evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_stream stream, halo_meter *meter, halo_evaluation *evaluation, halo_message *message);

#endif
