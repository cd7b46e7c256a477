#include "nn/adam_kernels.h"

#include "layers/lanes.h"

/* Denormal numbers are slow on many processors, and a dead unit's moments decay towards them. NaN stays NaN. */
HALO_INLINE real flush(real x, float least) { return pick(absolute(x) < least, splat(0), x); }
HALO_INLINE int lanes_left(size_t count) { return count < LANES ? (int)count : LANES; }

static const float least_gradient = 1e-15F, least_moment = 1e-30F;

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
    const double correction = sqrt(1 - pow(adam->beta2, (double)adam->steps));
    const real rate = splat(adam->rate * correction / (1 - pow(adam->beta1, (double)adam->steps)));
    const real epsilon = splat(adam->epsilon * correction);
    const real mean_gain = splat(1 - adam->beta1), square_gain = splat(1 - adam->beta2);
    float *means = adam->mean + first, *squares = adam->square + first;
    gradient += adam->first + first;
    parameters += adam->first + first;
    for (size_t i = 0; i < count; i += LANES) {
        const int lanes = lanes_left(count - i);
        const real slope = flush(scale * load_some(gradient + i, lanes), least_gradient);
        real mean = load_some(means + i, lanes), mean_square = load_some(squares + i, lanes);
        mean = flush(mean + mean_gain * (slope - mean), least_gradient);
        mean_square = flush(mean_square + square_gain * (square(slope) - mean_square), least_moment);
        store_some(means + i, mean, lanes);
        store_some(squares + i, mean_square, lanes);
        store_some(parameters + i, load_some(parameters + i, lanes) - rate * mean / (root(mean_square) + epsilon),
                   lanes);
    }
}

const halo_adam_kernels HALO_ISA_TABLE(halo_adam_kernels) = {sum_of_squares, update};
