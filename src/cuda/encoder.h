/* One branch of DADE on the GPU. */
#ifndef HALO_CUDA_ENCODER_H
#define HALO_CUDA_ENCODER_H

#include "cuda/dense.h"

typedef struct {
    halo_dade dade;
    int length;
    halo_gpu_layer embed, qkv_layer, out, up, down;
    size_t first_gain, second_gain; /* of the normalisations */
    uint32_t *keys;                 /* of each sample's dropout, for the caller to fill; NULL without any */
    /* A row for each token */
    halo_columns tokens, x, normal_x, y, normal_y, hidden, d_normal, d_x, d_change;
    halo_attend_job attention;
    /* A row for each sample */
    halo_columns pooled, d_pooled;
} halo_gpu_encoder;

/* For up to `rows` samples. DADE's parameters start at `at`. */
halo_gpu_encoder halo_gpu_encoder_create(halo_gpu *gpu, const halo_dade *dade, int branch, size_t at, int rows);
/* The pass's rows are `samples`. Dropout acts only in `training`. */
void halo_gpu_encoder_forward(const halo_gpu_pass *pass, const halo_gpu_encoder *encoder, const halo_observations *seen,
                              const int *samples, bool training, halo_columns summary);
/* Fills its part of the gradient, after a forward pass in training. */
void halo_gpu_encoder_reverse(const halo_gpu_pass *pass, const halo_gpu_encoder *encoder, halo_columns d_summary);

#endif
