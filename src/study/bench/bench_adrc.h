/* The speed of ddpg-ladrc, as a part of study/bench/bench.c. */
#ifndef HALO_STUDY_BENCH_BENCH_ADRC_H
#define HALO_STUDY_BENCH_BENCH_ADRC_H

#include "sim/scenario.h"

/* One whole episode. The actor is untrained, and of the scenario's size. */
halo_status halo_time_ddpg_ladrc_episode(const halo_scenario *scenario, const char *unused, halo_arena *memory,
                                         double *milliseconds, halo_message *message);

#endif
