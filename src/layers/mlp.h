/* A multilayer perceptron with a linear output. Its parameters are one flat array: for each layer in turn, the weights
 * [inputs][outputs] and then the biases.
 *
 * Throughout layers/ and nn/, sizes and strides count floats. Memory needs only a float's alignment, but is faster at
 * 64 bytes, and every scratch size is a multiple of that. */
#ifndef HALO_LAYERS_MLP_H
#define HALO_LAYERS_MLP_H

#include <stdbool.h>
#include <stddef.h>

#include "math/random.h"

enum { HALO_MLP_MAX_LAYERS = 8 };

typedef enum { HALO_RELU, HALO_TANH } halo_activation;

typedef struct {
    int layers;                          /* of weights: {82, 128, 64} has two */
    int widths[HALO_MLP_MAX_LAYERS + 1]; /* the input's first, the output's last */
    halo_activation activation;          /* of the hidden layers */
    bool bfloat16;                       /* as a halo_product's; for training only */
} halo_mlp;

/* Whether a layer's products gain by skipping inactive units: it must lie between two wide, rectified ones. */
static inline bool halo_mlp_is_sparse(const halo_mlp *mlp, int layer) {
    return mlp->activation == HALO_RELU && layer > 0 && layer < mlp->layers - 1 && mlp->widths[layer] > 128 &&
           mlp->widths[layer + 1] > 128;
}

size_t halo_mlp_parameter_count(const halo_mlp *mlp);
/* Where a layer's weights start among the parameters. */
size_t halo_mlp_layer_offset(const halo_mlp *mlp, int layer);
/* Fills `count` values with normal noise. */
void halo_fill_normal(halo_random *random, double deviation, size_t count, float *values);
/* Normal weights of variance 1 / inputs, times `last_gain` in the last layer; zero biases. */
void halo_mlp_initialise(const halo_mlp *mlp, halo_random random, double last_gain, float *parameters);

/* Scratch holds a row of hidden activations for each input row, and those of `layer` start at this column. */
int halo_mlp_hidden_column(const halo_mlp *mlp, int layer);
int halo_mlp_hidden_stride(const halo_mlp *mlp);
size_t halo_mlp_scratch_floats(const halo_mlp *mlp, int rows);

/* One thread. A row's output is bit-identical whatever other rows share the call. */
void halo_mlp_forward(const halo_mlp *mlp, const float *parameters, int rows, const float *input, int input_stride,
                      float *output, int output_stride, float *scratch);

#endif
