/* One step of Adam for one parameter in each lane of a `real`. */
#ifndef HALO_NN_ADAM_FORMULA_H
#define HALO_NN_ADAM_FORMULA_H

#include "math/real.h"
#include "nn/adam.h"

static const float least_gradient = 1e-15F, least_moment = 1e-30F;

/* Denormal numbers are slow on many processors, and a dead unit's moments decay towards them. NaN stays NaN. */
HALO_INLINE real flush(real x, float least) { return pick(absolute(x) < least, splat(0), x); }

/* Moves the moments on, and returns what the parameter loses. */
HALO_INLINE real adam_descent(halo_adam_gains gains, real gradient, real *mean, real *mean_square) {
    const real slope = flush(gradient, least_gradient);
    *mean = flush(*mean + gains.mean * (slope - *mean), least_gradient);
    *mean_square = flush(*mean_square + gains.square * (square(slope) - *mean_square), least_moment);
    return gains.rate * *mean / (root(*mean_square) + gains.epsilon);
}

#endif
