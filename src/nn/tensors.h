/* Names and shapes for the parts of a flat parameter array. Weights are [inputs][outputs]: y = x W + b. */
#ifndef HALO_NN_TENSORS_H
#define HALO_NN_TENSORS_H

#include "layers/darrl.h"

enum { HALO_MAX_TENSORS = 64 };

typedef struct {
    char name[64];
    size_t offset;
    int rank, shape[2]; /* shape[1] is 1 at rank 1 */
} halo_tensor;

/* In order of offset, covering every parameter once. */
typedef struct {
    int count;
    halo_tensor items[HALO_MAX_TENSORS];
} halo_tensors;

/* "PREFIX.0.weight", "PREFIX.0.bias" and so on. A prefix has at most 24 characters. */
void halo_mlp_tensors(const halo_mlp *mlp, const char *prefix, halo_tensors *tensors);
/* "PREFIX.actor.0.weight", "PREFIX.log_std", "PREFIX.dade.long.qkv.weight" and so on. */
void halo_darrl_tensors(const halo_darrl *network, const char *prefix, halo_tensors *tensors);

#endif
