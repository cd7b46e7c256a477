/* Where DADE keeps its parameters and their folded form: what its forward and backward passes share. */
#ifndef HALO_LAYERS_DADE_LAYOUT_H
#define HALO_LAYERS_DADE_LAYOUT_H

#include "layers/encoder.h"

/* Offsets of a normalisation's gain and shift, and of the weights and biases of the layer that follows it. */
typedef struct {
    size_t gain, shift, weights, bias;
} halo_normed_layout;

/* Offsets of one branch's parameters, in their order. */
typedef struct {
    size_t embed, embed_bias, places;
    halo_normed_layout qkv;
    size_t out, out_bias;
    halo_normed_layout up;
    size_t down, down_bias;
} halo_branch_layout;

typedef struct {
    halo_branch_layout branches[HALO_DADE_BRANCHES];
    int columns[HALO_DADE_BRANCHES]; /* where each branch's summary starts in the fusion's input */
    halo_mlp fusion;
    size_t fusion_at, count;
} halo_dade_layout;

halo_dade_layout halo_dade_layout_of(const halo_dade *dade);

/* The most parameters that the fusion MLP can have. */
enum {
    HALO_FUSION_FLOATS =
        (HALO_DADE_BRANCHES * ENCODER_WIDTH + 1) * ENCODER_WIDTH + (ENCODER_WIDTH + 1) * HALO_DADE_FEATURES
};

/* What `prepared` points to. */
typedef struct {
    halo_encoder_weights branches[HALO_DADE_BRANCHES];
    float fusion[HALO_FUSION_FLOATS];
    float qkv[HALO_DADE_BRANCHES][ENCODER_WIDTH][ENCODER_QKV]; /* with the normalisation folded in */
} halo_dade_folded;

/* Moves the columns of rows of [query | key | value] to the order of halo_encoder_column, or back. */
void halo_dade_reorder_heads(int heads, bool to_folded, int rows, float *qkv);

/* What a branch sees of row `row`. `dropout` may be NULL. */
halo_window halo_dade_window(const halo_dade *dade, int branch, const halo_history *histories,
                             const halo_random *dropout, int row);

enum { HALO_DADE_MAX_RUN = 2 * HALO_DADE_MAX_WINDOW }; /* tokens */

/* Rows [first, end), whose windows overlap in memory and so share their tokens' projections. */
typedef struct {
    int first, end;
    int unknown, known; /* tokens: zeros from before an episode's start, then those from `oldest` on */
    const float *oldest;
    float *projected; /* on the tape, in rows of ENCODER_PROJECTED_STRIDE */
} halo_token_run;

/* Moves on to a branch's next run, from one of zeros to its first. False after the last. */
bool halo_dade_next_run(const halo_dade *dade, int branch, int rows, const halo_history *histories,
                        const halo_dade_tape *tape, halo_token_run *run);
/* Points the window of one of a run's rows to its projected tokens, and returns its part of the tape. */
halo_encoder_tape halo_dade_place_window(const halo_dade_tape *tape, int branch, const halo_token_run *run, int row,
                                         halo_window *window);

#endif
