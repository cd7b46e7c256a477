/* The covariance matrix adaptation evolution strategy, with the constants of Hansen's tutorial (2016) and a Cholesky
 * factor in place of the covariance's square root (Krause, Arbones and Igel 2016). It minimises, and uses only the
 * order of the costs. */
#ifndef HALO_LEARN_TUNE_CMA_H
#define HALO_LEARN_TUNE_CMA_H

#include "math/random.h"
#include "sim/keys/tune_settings.h"

enum { HALO_CMA_MAX_SIZE = 64 };

/* All that changes from one generation to the next. Matrices are [size][size], from the start of their arrays. */
typedef struct {
    double generation, step;
    double mean[HALO_CMA_MAX_SIZE], step_path[HALO_CMA_MAX_SIZE], shape_path[HALO_CMA_MAX_SIZE];
    double covariance[HALO_CMA_MAX_SIZE * HALO_CMA_MAX_SIZE];
    double factor[HALO_CMA_MAX_SIZE * HALO_CMA_MAX_SIZE]; /* in its lower triangle */
} halo_cma_state;

typedef struct {
    int size, population;
    halo_random random;
    halo_cma_state state;
} halo_cma;

/* Centred on zero, with a deviation of `step` in each direction. A `population` of 0 gives 4 + 3 ln(size). */
void halo_cma_init(halo_cma *cma, int size, int population, double step, halo_random random);
/* The `index`th of this generation. */
void halo_cma_candidate(const halo_cma *cma, int index, double *point);
/* Moves on to the next generation, and returns this one's median cost. A cost may be infinite, but not NaN. */
double halo_cma_advance(halo_cma *cma, const double *costs);
/* The largest deviation of a candidate along any coordinate. */
double halo_cma_spread(const halo_cma *cma);

#endif
