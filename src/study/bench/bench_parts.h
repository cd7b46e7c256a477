/* What the timings of controllers share. */
#ifndef HALO_STUDY_BENCH_BENCH_PARTS_H
#define HALO_STUDY_BENCH_BENCH_PARTS_H

#include "layers/actor.h"
#include "sim/evaluate.h"

/* Gives an actor of this shape random weights; `last_gain` is as halo_mlp_initialise's. */
halo_status halo_untrained_actor(halo_actor *actor, halo_mlp shape, double last_gain, halo_arena *memory,
                                 halo_message *message);

/* Flies the tuning episodes on one thread. Free `evaluation->memory` whatever the status. */
halo_status halo_time_flights(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                              halo_evaluation *evaluation, double *seconds, halo_message *message);

#endif
