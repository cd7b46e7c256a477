/* What the host and the kernels agree on. A kernel is a C function of a job and a thread's two indices. Its threads
 * share nothing that any of them writes, so they may run in any order. Every pointer that they follow is to the GPU's
 * memory.
 */
#ifndef HALO_CUDA_KERNELS_KERNELS_H
#define HALO_CUDA_KERNELS_KERNELS_H

#include "cuda/kernels/list.h"
#include "learn/adjoint/window.h"
#include "learn/odarrl/rollout.h"
#include "sim/batch_kernel.h"

/* A matrix by columns, as cuBLAS has it. A row is a sample, so neighbouring threads touch neighbouring floats. */
typedef struct {
    float *at;
    ptrdiff_t stride;
} halo_columns;

static inline float *halo_entry(halo_columns m, ptrdiff_t row, ptrdiff_t column) {
    return m.at + column * m.stride + row;
}
/* The part from that entry on. */
static inline halo_columns halo_part(halo_columns m, ptrdiff_t row, ptrdiff_t column) {
    return (halo_columns){halo_entry(m, row, column), m.stride};
}

static inline void halo_get_row(halo_columns m, ptrdiff_t row, int count, float *values) {
    for (int i = 0; i < count; i++)
        values[i] = *halo_entry(m, row, i);
}

static inline void halo_set_row(halo_columns m, ptrdiff_t row, int count, const float *values) {
    for (int i = 0; i < count; i++)
        *halo_entry(m, row, i) = values[i];
}

/* ---- The simulator */

/* A halo_batch on the GPU. Word w of environment i's block is words[w * count + i]. */
typedef struct {
    halo_world world;
    uint32_t *words;
    ptrdiff_t count;
} halo_gpu_batch;

/* Sets environment i up in `size` bytes of its own. If `needed` is given, that gets the bytes that it asked for. */
typedef struct {
    const void *setup; /* a halo_gpu_batch or a halo_tape_setup */
    char *memory;
    size_t size, *needed;
} halo_slice_job;

/* For kernels: the arena over that slice, and the call that ends its use. */
typedef struct {
    halo_arena arena;
    char *memory;
    size_t size, used;
} halo_slice;

halo_slice halo_slice_begin(const halo_slice_job *job, int environment);
void halo_slice_end(const halo_slice_job *job, const halo_slice *slice);
/* halo_conditions_hull, for sources whose `real` is a float. */
void halo_exact_hull(const halo_scenario *scenario, const halo_conditions *conditions, void *hull);

typedef struct {
    halo_environments environments;
    halo_outcome *outcomes;
    halo_random random;
} halo_simulation_job;

/* ---- adjoint. Matrices have a row for each decision of each environment. */

typedef struct {
    const halo_tape_setup *setup;
    const halo_syllabus *syllabus;
    char *tapes;
    size_t tape_size;
    halo_columns inputs, outputs; /* or their derivatives */
    halo_random *streams;         /* of each shard */
    halo_window_score *scores;    /* likewise */
    struct halo_deal {
        halo_random random;
        bool due;
    } * deals; /* each environment's next exercise */
    int environments, decision;
    bool afresh; /* deal to every environment */
} halo_tape_job;

/* ---- Rollouts and PPO */

enum { HALO_PAST = HALO_DADE_MAX_WINDOW - 1 };

/* Observations by sample, which is decision x stride + environment. HALO_PAST decisions of the last rollout lie before
 * the first. The state in which an episode ended lies `finals` samples after that in which the next began. */
typedef struct {
    float *rows;
    int *known; /* the tokens of its episode so far */
    int width, stride, finals;
} halo_observations;

typedef struct {
    double advantages[2], returns[2]; /* sums, and sums of squares */
} halo_moments;

typedef struct {
    halo_rollout *rollout;
    halo_observations seen;
    int *samples;     /* where each environment stands */
    uint8_t *endings; /* of each sample */
    halo_moments *moments;
    halo_columns means, commands;
    halo_random random;
    double mean, variance; /* of the advantages */
} halo_rollout_job;

enum { HALO_LOSS_SUMS = sizeof(halo_ppo_sums) / sizeof(double) };

typedef struct {
    const halo_rollout *rollout;
    const int *samples;
    halo_columns means, values, d_means, d_values;
    halo_columns terms; /* each row's halo_ppo_sums, then its d_log_std */
    int rows;
} halo_loss_job;

/* ---- Networks. Unless said, thread (i, j) has that row and column. */

typedef struct {
    halo_columns values, slopes;
    halo_activation activation;
} halo_activation_job;

/* Between a matrix, and those samples of an array whose rows are `stride` apart. */
typedef struct {
    halo_columns matrix;
    const int *samples;
    float *rows;
    ptrdiff_t stride;
} halo_gather_job;

/* Thread i adds up every `threads`th of `count` parts, or else of the squares of `values`. */
typedef struct {
    const float *values;
    const double *parts;
    double *sums;
    int count, threads;
} halo_add_up_job;

enum { HALO_NORM_PARTS = 64 };

typedef struct {
    float *parameters, *gradient, *mean, *square;
    double *squares;        /* HALO_NORM_PARTS, which add up to the square of the gradient's norm */
    halo_adam_gains *gains; /* before parameter `split`, and from it on */
    int *failed;            /* set, with nothing changed, if that norm is not finite */
    double max_norm;
    int split;
} halo_adam_job;

/* ---- One branch of DADE. A token's row is sample x length + place. */

/* The token's values, then a one, then a one at its place. */
typedef struct {
    halo_columns tokens;
    halo_observations seen;
    const int *samples; /* NULL for zeros */
    int length, token_width;
} halo_tokens_job;

/* A thread for each token. */
typedef struct {
    halo_columns x, normalised;
    halo_columns add; /* if given: forward, added to x first; in reverse, its row sample is shared out to start d_x */
    halo_columns slopes; /* gets the token's part of d_gain; d_normalised follows that */
    halo_columns d_x;
    const float *gain; /* the shift follows it */
    int length;
} halo_normalise_job;

typedef struct {
    halo_columns tokens, to; /* `to` has a row for each sample, or in `drop` for each token */
    const uint32_t *keys;    /* of each sample's dropout; NULL for none */
    float dropout;
    int length;
    bool hidden; /* these are the feed-forward's units, which are rectified */
} halo_pool_job;

/* A thread for each token and head. */
typedef struct {
    float *qkv, *d_mixed; /* by rows, as every thread of a window reads them all */
    halo_columns mixed, d_qkv;
    halo_columns log_sums, overlaps; /* of the weights; mixed . d_mixed */
    int length, heads;
} halo_attend_job;

#define HALO_DECLARE_KERNEL(name, type)                                                                     \
    typedef halo_##type##_job halo_job_of_##name;                                                           \
    _Static_assert(sizeof(halo_##type##_job) <= offsetof(halo_launch, count), "the job must fit a launch"); \
    void halo_kernel_##name(const halo_##type##_job *job, int i, int j);
HALO_KERNELS(HALO_DECLARE_KERNEL)

#ifdef __NVPTX__
#define HALO_IN_ENTRY __attribute__((always_inline))
#else
#define HALO_IN_ENTRY
#endif
#define HALO_KERNEL(name) \
    HALO_IN_ENTRY void halo_kernel_##name(const halo_job_of_##name *job, int i, int j __attribute__((unused)))

#endif
