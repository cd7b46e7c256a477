/* A part of `halocline bench`, and what those on the CPU and on a GPU share. */
#ifndef HALO_STUDY_BENCH_BENCH_ROW_H
#define HALO_STUDY_BENCH_BENCH_ROW_H

#include "sim/scenario.h"

enum { REPEATS = 3, SIM_STEPS = 200 };

#define PEER_SHAPE "train.recipe=paper", "train.dropout=0"

typedef halo_status halo_timer(const halo_scenario *scenario, const char *part, halo_arena *memory, double *value,
                               halo_message *message);

typedef struct {
    const char *name, *key, *work;
    halo_timer *time;
    const char *scenario, *settings[8];
} halo_bench_row;

/* Frames a second, on a GPU if the part's name starts with "cuda". */
halo_timer halo_time_training, halo_time_adjoint;

/* Ends with a row of zeros. */
extern const halo_bench_row halo_cuda_bench_rows[];

#endif
