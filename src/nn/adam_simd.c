#include "nn/adam_kernels.h"

#include "layers/lanes.h"
#include "nn/adam_formula.h"

HALO_INLINE int lanes_left(size_t count) { return count < LANES ? (int)count : LANES; }

static double sum_of_squares(const float *values, size_t count) {
    enum { RUN = 32 * LANES }; /* short enough for float32 to sum well */
    double sum = 0;
    for (size_t first = 0; first < count; first += RUN) {
        real run = splat(0);
        for (size_t i = first; i < count && i < first + RUN; i += LANES)
            run += square(flush(load_some(values + i, lanes_left(count - i)), least_gradient));
        sum += total(run);
    }
    return sum;
}

static void update(const halo_adam *adam, size_t first, size_t count, float scale, const float *gradient,
                   float *parameters) {
    const halo_adam_gains gains = halo_adam_gains_of(adam);
    float *means = adam->mean + first, *squares = adam->square + first;
    gradient += adam->first + first;
    parameters += adam->first + first;
    for (size_t i = 0; i < count; i += LANES) {
        const int lanes = lanes_left(count - i);
        real mean = load_some(means + i, lanes), mean_square = load_some(squares + i, lanes);
        const real descent = adam_descent(gains, scale * load_some(gradient + i, lanes), &mean, &mean_square);
        store_some(means + i, mean, lanes);
        store_some(squares + i, mean_square, lanes);
        store_some(parameters + i, load_some(parameters + i, lanes) - descent, lanes);
    }
}

const halo_adam_kernels HALO_ISA_TABLE(halo_adam_kernels) = {sum_of_squares, update};
