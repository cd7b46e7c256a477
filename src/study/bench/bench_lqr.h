/* The speed of the LQR controllers, as parts of study/bench/bench.c. */
#ifndef HALO_STUDY_BENCH_BENCH_LQR_H
#define HALO_STUDY_BENCH_BENCH_LQR_H

#include "sim/scenario.h"

/* One decision of lqr-sac, or of the stock controller `name`, in a scenario of the task `line` whose fault starts at
 * once. The actor is untrained, and of the scenario's size. */
halo_status halo_time_line_decisions(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                     double *microseconds, halo_message *message);

#endif
