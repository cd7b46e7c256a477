/* Layers, MLPs and Adam on the GPU, over the host's flat parameters. A layer's biases follow its weights, and each
 * matrix has a column of ones after its last, so one product does for both. */
#ifndef HALO_CUDA_DENSE_H
#define HALO_CUDA_DENSE_H

#include "cuda/gpu.h"

/* With that column of ones. */
halo_columns halo_gpu_matrix(halo_gpu *gpu, int rows, int columns);

/* Weights from the offset `at` on. */
typedef struct {
    size_t at;
    int inputs, outputs;
} halo_gpu_layer;

/* The rows that a pass works on, and its network. */
typedef struct {
    halo_gpu *gpu;
    float *parameters, *gradient;
    int rows;
    float weight; /* of each row in the gradient */
} halo_gpu_pass;

void halo_layer_forward(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns input, halo_columns output,
                        halo_result result);
/* The derivatives with respect to the first `columns` inputs. */
void halo_layer_reverse(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns d_output, halo_columns d_input,
                        int columns, halo_result result);
/* With no inputs, and ones for `input`, it is the sums of d_output's columns. */
void halo_layer_gradient(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns input, halo_columns d_output);

/* values[0] is the input and values[layers] the output; slopes are the derivatives with respect to them. */
typedef struct {
    halo_mlp shape;
    size_t at;
    halo_columns values[HALO_MLP_MAX_LAYERS + 1], slopes[HALO_MLP_MAX_LAYERS + 1];
} halo_gpu_mlp;

/* Gives it every matrix that it lacks. */
void halo_gpu_mlp_complete(halo_gpu *gpu, halo_gpu_mlp *mlp, int rows);
/* Each works on the pass's rows from `first` on. */
void halo_gpu_mlp_forward(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp, int first);
/* As far as the first `columns` inputs, which may be none. */
void halo_gpu_mlp_reverse(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp, int first, int columns,
                          halo_result result);
void halo_gpu_mlp_gradient(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp);

/* A network's parameters and their optimisers: one, or two whose ranges lie end to end. The host's copies count the
 * steps, and are what checkpoints hold. */
typedef struct {
    halo_gpu *gpu;
    float *host_parameters;
    halo_adam *optimisers;
    int count;
    halo_adam_job job;
    double *parts;
} halo_gpu_adam;

halo_gpu_adam halo_gpu_adam_create(halo_gpu *gpu, float *parameters, halo_adam *optimisers, int count, double max_norm);
void halo_gpu_adam_put(const halo_gpu_adam *adam);
/* False, with the host's parameters as they were, if a gradient was not finite or the GPU has failed. */
bool halo_gpu_adam_get(const halo_gpu_adam *adam);
/* Counts a step of the first `count` optimisers. It comes before each halo_gpu_adam_step, which may be recorded. */
void halo_gpu_adam_count(const halo_gpu_adam *adam, int count);
void halo_gpu_adam_step(const halo_gpu_adam *adam, int count);

#endif
