/* DADE's backward pass. Shards find the gradient of the folded weights, and the chain rule takes their sum back
 * to the parameters once a minibatch. */
#ifndef HALO_NN_DADE_BACKWARD_H
#define HALO_NN_DADE_BACKWARD_H

#include "layers/dade_layout.h"
#include "nn/encoder_backward.h"
#include "nn/minibatch.h"

/* What the two passes read. */
typedef struct {
    halo_dade_folded folded;
    halo_encoder_transposes transposes[HALO_DADE_BRANCHES];
} halo_dade_trainable;

/* The gradient of the folded weights. */
typedef struct {
    halo_encoder_gradient branches[HALO_DADE_BRANCHES];
    float fusion[HALO_FUSION_FLOATS];
} halo_dade_gradient;

/* Scratch for one shard. */
typedef struct {
    halo_encoder_slopes window;
    float projected[HALO_DADE_MAX_RUN][ENCODER_PROJECTED_STRIDE];
    float fusion[HALO_SHARD_ROWS * (ENCODER_WIDTH + 16)]; /* rows of halo_mlp_hidden_stride */
    float summary[HALO_SHARD_ROWS][HALO_DADE_BRANCHES * ENCODER_WIDTH];
    float hidden_mean[HALO_SHARD_ROWS][ENCODER_HIDDEN];
} halo_dade_slopes;

/* A finished halo_dade_forward of at most a shard's rows, and the derivative of a loss with respect to its features. */
typedef struct {
    const halo_dade *dade;
    const halo_dade_trainable *trainable;
    int rows;
    const halo_history *histories;
    const halo_random *dropout;
    const halo_dade_tape *tape;
    const float *d_features;
    int stride;
    halo_dade_slopes *d;
} halo_dade_pass;

void halo_dade_prepare_trainable(const halo_dade *dade, const float *parameters, halo_dade_trainable *trainable);
/* Overwrites `gradient`. */
void halo_dade_backward(const halo_dade_pass *pass, halo_dade_gradient *gradient);
/* Overwrites `gradient`, which is laid out as the parameters are. */
void halo_dade_unfold(const halo_dade *dade, const float *parameters, const halo_dade_folded *folded,
                      const halo_dade_gradient *folded_gradient, float *gradient);

#endif
