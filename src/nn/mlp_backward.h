/* An MLP's backward pass. It comes in two halves, so that threads can share the first by rows and the second by
 * weights; neither then sums anything in an order that depends on the threads. */
#ifndef HALO_NN_MLP_BACKWARD_H
#define HALO_NN_MLP_BACKWARD_H

#include <stdbool.h>

#include "layers/mlp.h"

/* A finished forward pass, and the derivative of a loss with respect to its output. */
typedef struct {
    const halo_mlp *mlp;
    const float *parameters;
    const float *input;
    int input_stride;
    float *hidden;   /* the forward pass's scratch */
    float *d_hidden; /* as much again */
    const float *d_output;
    int output_stride;
    /* The derivative with respect to the first `d_input_columns` inputs, if any, is added to `d_input`. */
    float *d_input;
    int d_input_columns, d_input_stride;
} halo_mlp_pass;

/* Both halves on one thread; adds to `gradient`. */
void halo_mlp_backward(const halo_mlp_pass *pass, int rows, float *gradient);

/* The first half: fills d_hidden and adds to d_input, for rows [first, first + count). */
void halo_mlp_propagate(const halo_mlp_pass *pass, int first, int count);
/* The second half, called by every thread of a team: overwrites `gradient`, and does not wait for the others. */
void halo_mlp_share_gradient(const halo_mlp_pass *pass, int rows, float *gradient);

#endif
