/* The network of layers/darrl.h on the GPU. */
#ifndef HALO_CUDA_DARRL_H
#define HALO_CUDA_DARRL_H

#include "cuda/encoder.h"

typedef struct {
    halo_darrl shape;
    halo_observations seen;
    float *features; /* of each sample, as the rollout found them */
    halo_gpu_mlp encoder, actor, critic, fusion;
    halo_gpu_encoder branches[HALO_DADE_BRANCHES]; /* those that DADE has come first */
    int branch_count;
} halo_gpu_darrl;

/* For up to `rows` at a time, out of `samples`. */
halo_gpu_darrl halo_gpu_darrl_create(halo_gpu *gpu, const halo_darrl *shape, halo_observations seen, int samples,
                                     int rows);

typedef enum { HALO_KEEP_FEATURES, HALO_REUSE_FEATURES, HALO_TRAIN_FEATURES } halo_feature_use;

/* The pass's rows are `samples`. The outputs are the last `values` of the actor and the critic. */
void halo_gpu_darrl_forward(const halo_gpu_pass *pass, const halo_gpu_darrl *network, const int *samples,
                            halo_feature_use use);
/* From their last `slopes` to the gradient, but for log_std's. */
void halo_gpu_darrl_reverse(const halo_gpu_pass *pass, const halo_gpu_darrl *network, halo_feature_use use);

/* Fills `count` columns of a matrix from those of the samples' observations. */
void halo_gpu_gather(const halo_gpu_pass *pass, const halo_observations *seen, const int *samples, int first, int count,
                     halo_columns to);

#endif
