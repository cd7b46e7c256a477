/* What lies between an MLP's matrix products, and Adam. */
#define HALO_LANES 1
#include "cuda/kernels/kernels.h"
#include "nn/adam_formula.h"

HALO_KERNEL(fill_ones) { *halo_entry(job->values, i, j) = 1; }

HALO_KERNEL(activate) {
    float *value = halo_entry(job->values, i, j);
    *value = job->activation == HALO_TANH ? tanhf(*value) : greater(0, *value);
}

HALO_KERNEL(activate_reverse) {
    const float value = *halo_entry(job->values, i, j);
    *halo_entry(job->slopes, i, j) *= job->activation == HALO_TANH ? 1 - square(value) : indicator(value > 0);
}

HALO_KERNEL(gather) { *halo_entry(job->matrix, i, j) = job->rows[job->samples[i] * job->stride + j]; }

HALO_KERNEL(keep) { job->rows[job->samples[i] * job->stride + j] = *halo_entry(job->matrix, i, j); }

HALO_KERNEL(add_up) {
    double sum = 0;
    for (int k = i; k < job->count; k += job->threads)
        sum += job->parts ? job->parts[k] : (double)job->values[k] * job->values[k];
    job->sums[i] = sum;
}

HALO_KERNEL(adam) {
    double squares = 0;
    for (int k = 0; k < HALO_NORM_PARTS; k++)
        squares += job->squares[k];
    if (!isfinite(squares)) {
        if (i == 0)
            *job->failed = 1;
        return;
    }
    const float slope = halo_clipping_scale(sqrt(squares), job->max_norm) * job->gradient[i];
    job->parameters[i] -= adam_descent(job->gains[i >= job->split], slope, &job->mean[i], &job->square[i]);
}
