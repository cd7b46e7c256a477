/* Each kernel, and the type of its job in kernels.h. */
#ifndef HALO_CUDA_KERNELS_LIST_H
#define HALO_CUDA_KERNELS_LIST_H

// clang-format off
#define HALO_KERNELS(X) \
    X(batch_init, slice) X(scatter, simulation) X(simulate, simulation) \
    X(tape_init, slice) X(tape_forward, tape) X(tape_reverse, tape) X(tape_deal, tape) X(tape_restart, tape) \
    X(rollout_scatter, rollout) X(rollout_carry, rollout) X(rollout_begin, rollout) X(rollout_step, rollout) \
    X(advantages, rollout) X(standardise, rollout) X(loss, loss) \
    X(fill_ones, activation) X(activate, activation) X(activate_reverse, activation) X(gather, gather) X(keep, gather) \
    X(add_up, add_up) X(adam, adam) \
    X(tokens, tokens) X(normalise, normalise) X(normalise_reverse, normalise) X(drop, pool) X(pool, pool) \
    X(pool_reverse, pool) X(attend, attend) X(attend_reverse_queries, attend) X(attend_reverse_keys, attend)
// clang-format on

enum { HALO_MOST_THREADS = 128 }; /* in a block */

/* The one argument of every entry point. */
typedef struct {
    unsigned long long job[20];
    long long count;
} halo_launch;

#endif
