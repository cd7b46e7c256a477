/* The dual-horizon attention disturbance encoder (ODARRL, Table 1): a transformer layer over a short window of
 * observations and another over a long one, each averaged over its window, and an MLP that fuses the two. */
#ifndef HALO_LAYERS_DADE_H
#define HALO_LAYERS_DADE_H

#include <stdbool.h>

#include "layers/mlp.h"

enum { HALO_DADE_FEATURES = 64, HALO_DADE_MAX_WINDOW = 64, HALO_DADE_MAX_TOKEN = 32, HALO_DADE_BRANCHES = 2 };

typedef struct {
    int token_width;                 /* 1 to HALO_DADE_MAX_TOKEN */
    int windows[HALO_DADE_BRANCHES]; /* short and long, up to HALO_DADE_MAX_WINDOW tokens; 0 drops the branch */
    int heads;                       /* 2, 4 or 8 */
    float dropout; /* in [0, 1): the share dropped of attention's output and of the feed-forward hidden units */
    bool bfloat16; /* as a halo_product's, for the products of tokens with `out` and `up`; for training only */
} halo_dade;

/* One sample. Tokens are contiguous, oldest first; those before the known ones count as zeros and are never read. */
typedef struct {
    const float *newest;
    int known; /* counting the newest; may exceed the windows */
} halo_history;

static inline bool halo_dade_present(const halo_dade *dade) { return dade->windows[0] > 0 || dade->windows[1] > 0; }

/* Both sizes are zero when both windows are. */
size_t halo_dade_parameter_count(const halo_dade *dade);
size_t halo_dade_prepared_floats(const halo_dade *dade);

/* With `last_gain` 0 the feature starts at zero. */
void halo_dade_initialise(const halo_dade *dade, halo_random random, double last_gain, float *parameters);
/* Folds the parameters into the form that the passes use. Call it whenever they change. */
void halo_dade_prepare(const halo_dade *dade, const float *parameters, float *prepared);

/* Where the forward pass leaves its activations. */
typedef struct {
    float *pooled[HALO_DADE_BRANCHES];  /* [rows][ENCODER_POOLED] */
    float *tokens[HALO_DADE_BRANCHES];  /* the projected tokens of each run of windows */
    float *windows[HALO_DADE_BRANCHES]; /* the encoders' tapes */
    bool keep_all;                      /* else only the last run and the last window are there */
    float *scratch;                     /* the encoders' */
    float *summary, *fusion;            /* the fusion MLP's input and scratch */
    size_t floats;
} halo_dade_tape;

/* Lays a tape out in `memory`, which may be NULL to learn its size. A backward pass needs `keep_all`. */
halo_dade_tape halo_dade_tape_in(const halo_dade *dade, int rows, bool keep_all, float *memory);
/* One thread. `dropout` holds a stream for each row, or is NULL for none. A row's feature is bit-identical whatever
 * other rows share the call. It is faster if rows whose tokens overlap in memory come together, oldest first. */
void halo_dade_forward(const halo_dade *dade, const float *prepared, int rows, const halo_history *histories,
                       const halo_random *dropout, float *features, int feature_stride, const halo_dade_tape *tape);

#endif
