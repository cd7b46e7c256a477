/* Adam (Kingma and Ba 2015) over a range of a flat array, on OpenMP's threads. Bit-identical at any thread count. */
#ifndef HALO_NN_ADAM_H
#define HALO_NN_ADAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct {
    size_t first, count; /* the range of parameters; it may be empty */
    double rate, beta1, beta2, epsilon;
    int64_t steps;
    float *mean, *square; /* [count]: the running moments of the gradient */
    halo_arena memory;
} halo_adam;

/* Betas of 0.9 and 0.999 and an epsilon of 1e-8; these and the rate may be changed between steps. False when out of
 * memory. */
bool halo_adam_init(halo_adam *adam, size_t first, size_t count, double rate);
void halo_adam_free(halo_adam *adam);

/* The constants of the step that `steps` has counted, with the moments' corrections for their start at zero. */
typedef struct {
    float rate, epsilon, mean, square;
} halo_adam_gains;

halo_adam_gains halo_adam_gains_of(const halo_adam *adam);

/* The factor that brings a gradient's norm within the limit. */
static inline float halo_clipping_scale(double norm, double max_norm) {
    return norm > max_norm ? (float)(max_norm / norm) : 1;
}

/* One step of each of `count` optimisers; `parameters` and `gradient` are the whole arrays. The gradient over all their
 * ranges is scaled down to a norm of `max_norm` (INFINITY for no limit). Returns the norm before that; if it is not
 * finite, nothing has changed. */
double halo_adam_step(halo_adam *optimisers, int count, float *parameters, const float *gradient, double max_norm);
/* A step without the norm, for a caller that has counted it in `steps`. Every thread of a team calls it, and does not
 * wait for the others. */
void halo_adam_share_step(const halo_adam *adam, float *parameters, const float *gradient);

#endif
