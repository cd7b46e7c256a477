/* The gradient of a loss over a minibatch, for the DARRL network, on OpenMP's threads. Bit-identical at any thread
 * count. */
#ifndef HALO_NN_DARRL_TRAINER_H
#define HALO_NN_DARRL_TRAINER_H

#include "layers/darrl.h"
#include "nn/minibatch.h"

typedef struct halo_darrl_trainer halo_darrl_trainer;

/* The network's outputs for one shard, and the loss's derivatives. Each array starts at the shard's first row. */
typedef struct {
    const float *means, *values; /* [shard.count][actions], [shard.count] */
    float *d_means, *d_values;   /* the same shapes; write them all */
    float *d_log_std;            /* [actions], the shard's own and zeroed; add to it */
} halo_darrl_heads;

/* Called once for each shard, from several threads at once. A mean's 1 / rows is the callback's to apply. */
typedef void halo_darrl_loss(void *context, halo_shard shard, const halo_darrl_heads *heads);

typedef struct {
    int rows;
    const int *samples; /* row i is sample samples[i] of each array in `input`; NULL means sample i */
    halo_darrl_input input;
    halo_darrl_loss *loss;
    void *context;
} halo_darrl_minibatch;

/* It will use at most as many threads as OpenMP offers now. NULL when out of memory. */
halo_darrl_trainer *halo_darrl_trainer_create(const halo_darrl *network, int max_rows);
void halo_darrl_trainer_free(halo_darrl_trainer *trainer);

/* Overwrites `gradient` with the sum over the rows; given input.features, DADE's part is zero. It prepares DADE for
 * itself. */
void halo_darrl_gradient(halo_darrl_trainer *trainer, const float *parameters, const halo_darrl_minibatch *batch,
                         float *gradient);

#endif
