/* A follower's cost over a window of decisions in many environments, and its gradient through the simulator. The
 * environments go in shards of HALO_MAX_BATCH, whose sums are added in order, so threads and ranks change no result. */
#ifndef HALO_LEARN_ADJOINT_WINDOW_H
#define HALO_LEARN_ADJOINT_WINDOW_H

#include "base/ranks.h"
#include "control/follower.h"
#include "sim/tape.h"

typedef struct halo_window_shard halo_window_shard;

typedef struct {
    const halo_follower *follower;
    const halo_tape_kernel *kernel;
    halo_tape_setup setup;
    halo_syllabus syllabus;
    int shard_count;
    halo_window_shard *shards;
    float *gradient; /* of the last window's mean cost */
    halo_ranks *ranks;
    int first_own, end_own; /* the shards that this rank flies */
    char *outcomes;         /* of each shard, its gradient and then its score; `each` for every rank */
    int each;
} halo_adjoint_window;

typedef struct {
    double cost, error; /* means over decisions */
    int ended, failed;  /* exercises */
} halo_window_score;

void halo_window_score_add(halo_window_score *sums, halo_window_score part);

/* It must not move afterwards. `random` draws the routes. */
halo_status halo_window_init(halo_adjoint_window *window, const halo_scenario *scenario, const halo_follower *follower,
                             halo_random random, halo_arena *memory, halo_message *message);
/* Shares the shards among ranks, which may be NULL. */
halo_status halo_window_share(halo_adjoint_window *window, halo_ranks *ranks, halo_arena *memory,
                              halo_message *message);
/* Decisions in a window, summed over environments. */
int halo_window_frames(const halo_adjoint_window *window);
/* Starts a new exercise in every environment. Nothing of the past remains. */
void halo_window_scatter(halo_adjoint_window *window, halo_random random);
/* Flies on for one window, fills `gradient`, and replaces the exercises that ended. If another rank has failed, the
 * gradient is not finite. */
halo_window_score halo_window_fly(halo_adjoint_window *window);

/* Starts the exercise that `random` draws in one lane of a tape. */
void halo_window_restart(const halo_syllabus *syllabus, const halo_tape_kernel *kernel, halo_tape *tape, int lane,
                         halo_random random);

#endif
