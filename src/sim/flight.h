/* A few episodes of any task, stepped together. Evaluation flies controllers through this, and a learner may too:
 *
 *     halo_flight_begin(&flight, scenario, stream, episode, 1, message);
 *     while (flight.flying_count > 0) {
 *         halo_flight_measure(&flight, 0, &measurement);
 *         halo_flight_command(&flight, 0, commands);
 *         halo_flight_step(&flight);
 *     }
 */
#ifndef HALO_SIM_FLIGHT_H
#define HALO_SIM_FLIGHT_H

#include "sim/task.h"

struct halo_flight {
    const halo_scenario *scenario;
    const halo_task *task;
    int first, count;                    /* episode i is number `first + i` of its stream */
    bool evaluating;                     /* that stream is the evaluation's */
    halo_random randoms[HALO_MAX_BATCH]; /* to draw each from */
    int steps, step_limit;               /* taken so far; the most that the first episode may take */
    double done;                         /* a task whose episodes end early may set the share of them that is flown */
    int flying_count, flying[HALO_MAX_BATCH]; /* the episodes that have not ended */
    halo_ending endings[HALO_MAX_BATCH];
    double commands[HALO_MAX_BATCH][HALO_MAX_THRUSTERS]; /* in [-1, 1], or NaN */
    double command_changes[HALO_MAX_BATCH];              /* the sum of their mean absolute changes */
    double scores[HALO_MAX_BATCH][HALO_MAX_METRICS];     /* the task's metrics; they start as zero */
    void *own;                                           /* the task's, in `memory` */
    halo_arena memory;
};

/* At most HALO_MAX_BATCH episodes. Free `memory` whatever the status. */
halo_status halo_flight_begin(halo_flight *flight, const halo_scenario *scenario, halo_random stream, int first,
                              int count, halo_message *message);
/* What a controller is shown. Call it once for each decision: a sample is fresh only the first time. */
void halo_flight_measure(halo_flight *flight, int episode, halo_measurement *measurement);
/* Clips the commands, and holds them until the next call. */
void halo_flight_command(halo_flight *flight, int episode, const double *commands);
/* One physics step. Episodes that end in it leave `flying`. */
void halo_flight_step(halo_flight *flight);

/* For a thruster-driven task's `begin`. */
static inline void halo_flight_draw(const halo_flight *flight, int episode, halo_conditions *conditions) {
    halo_conditions_draw(flight->scenario, flight->randoms[episode], flight->first + episode, flight->evaluating,
                         conditions);
}

static inline double halo_flight_time(const halo_flight *flight) { return flight->steps * flight->scenario->step; }

#endif
