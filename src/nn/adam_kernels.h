/* The vector loops of nn/adam.h. */
#ifndef HALO_NN_ADAM_KERNELS_H
#define HALO_NN_ADAM_KERNELS_H

#include "math/isa.h"
#include "nn/adam.h"

typedef struct {
    double (*sum_of_squares)(const float *values, size_t count);
    /* Updates entries [first, first + count) of the optimiser's range, with the gradient times `scale`. */
    void (*update)(const halo_adam *adam, size_t first, size_t count, float scale, const float *gradient,
                   float *parameters);
} halo_adam_kernels;
HALO_ISA_DECLARE(halo_adam_kernels, halo_adam_kernels);

#endif
