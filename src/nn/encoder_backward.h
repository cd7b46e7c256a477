/* The backward pass of layers/encoder.h. */
#ifndef HALO_NN_ENCODER_BACKWARD_H
#define HALO_NN_ENCODER_BACKWARD_H

#include "layers/encoder.h"

/* Weights in the order that the backward pass reads them. */
typedef struct {
    float out[ENCODER_WIDTH][ENCODER_WIDTH], up[ENCODER_HIDDEN][ENCODER_WIDTH];
} halo_encoder_transposes;

/* The gradient of halo_encoder_weights, with `up` transposed. */
typedef struct {
    float table[HALO_DADE_MAX_TOKEN + HALO_DADE_MAX_WINDOW][ENCODER_PROJECTED_STRIDE];
    float qkv_bias[ENCODER_QKV];
    float out[ENCODER_WIDTH][ENCODER_WIDTH], out_bias[ENCODER_WIDTH];
    float up[ENCODER_HIDDEN][ENCODER_WIDTH], up_bias[ENCODER_HIDDEN];
    float down[ENCODER_HIDDEN][ENCODER_WIDTH], down_bias[ENCODER_WIDTH];
} halo_encoder_gradient;

/* The most that halo_encoder_rows and halo_encoder_score_stride give. */
enum { ENCODER_MAX_ROWS = 65, ENCODER_MAX_SCORE_STRIDE = 272 };
_Static_assert(HALO_DADE_MAX_WINDOW == 64 && ENCODER_BLOCK == 5, "the limits above follow from these");

/* Scratch for one window: derivatives of the loss, and activations that are found again. */
typedef struct {
    float y[ENCODER_MAX_ROWS][ENCODER_WIDTH], change[ENCODER_MAX_ROWS][ENCODER_WIDTH]; /* y = x + change */
    float mixed[ENCODER_MAX_ROWS][ENCODER_WIDTH];
    float scores[ENCODER_MAX_ROWS * ENCODER_MAX_SCORE_STRIDE]; /* of one group of heads */
    float scale[ENCODER_MAX_ROWS][16];                         /* a vector whose lanes sum to it */
    float queries[ENCODER_MAX_ROWS][ENCODER_WIDTH], keys[ENCODER_MAX_ROWS][ENCODER_WIDTH];
    float values[ENCODER_WIDTH / 4 * ENCODER_MAX_SCORE_STRIDE];
} halo_encoder_slopes;

typedef struct {
    const halo_encoder_weights *weights;
    const halo_encoder_transposes *transposes;
    halo_window window;
    halo_encoder_tape tape;
    halo_encoder_slopes *d;          /* scratch */
    float *d_projected;              /* added to; it lies as window.projected does */
    halo_encoder_gradient *gradient; /* added to, but for the tokens' rows of the table and the feed-forward's `down` */
} halo_encoder_pass;

typedef struct {
    /* Given the derivatives with respect to the means of y and of the hidden units. */
    void (*backward)(const halo_encoder_pass *pass, const float *d_mean, const float *d_hidden_mean);
} halo_encoder_backward_kernels;
HALO_ISA_DECLARE(halo_encoder_backward_kernels, halo_encoder_backward_kernels);

#endif
