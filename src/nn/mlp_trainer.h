/* The gradient of a loss over a minibatch, for an MLP, on OpenMP's threads. Bit-identical at any thread count. */
#ifndef HALO_NN_MLP_TRAINER_H
#define HALO_NN_MLP_TRAINER_H

#include "layers/mlp.h"
#include "nn/minibatch.h"

typedef struct halo_mlp_trainer halo_mlp_trainer;

/* Called once for each shard, from several threads at once. Both arrays are [shard.count][outputs] and start at the
 * shard's first row. It writes all of `d_outputs`; a mean's 1 / rows is the callback's to apply. */
typedef void halo_mlp_loss(void *context, halo_shard shard, const float *outputs, float *d_outputs);

typedef struct {
    int rows;
    const int *samples; /* row i is sample samples[i] of `input`; NULL means sample i */
    const float *input;
    int stride;
    halo_mlp_loss *loss;
    void *context;
} halo_mlp_minibatch;

/* NULL when out of memory. */
halo_mlp_trainer *halo_mlp_trainer_create(const halo_mlp *mlp, int max_rows);
void halo_mlp_trainer_free(halo_mlp_trainer *trainer);

/* Overwrites `gradient` with the sum over the rows. */
void halo_mlp_gradient(halo_mlp_trainer *trainer, const float *parameters, const halo_mlp_minibatch *batch,
                       float *gradient);

#endif
