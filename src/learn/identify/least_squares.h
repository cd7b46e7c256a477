/* Bounded nonlinear least squares by the trust-region-reflective method (Branch, Coleman and Li 1999). It works from
 * the normal equations, so its memory does not grow with the number of residuals. */
#ifndef HALO_LEARN_IDENTIFY_LEAST_SQUARES_H
#define HALO_LEARN_IDENTIFY_LEAST_SQUARES_H

#include "base/status.h"

#include <stdbool.h>

enum { HALO_MAX_UNKNOWNS = 32 };

/* For residuals r with the Jacobian J. */
typedef struct {
    double cost;                                             /* r'r / 2 */
    double gradient[HALO_MAX_UNKNOWNS];                      /* J'r */
    double curvature[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS]; /* J'J, count x count */
} halo_normal_equations;

/* Scale the unknowns so that a step of 1 is a large one in each. */
typedef struct {
    int count;
    const double *low, *high; /* finite, with low < high */
    /* A point whose cost is not finite is avoided. */
    halo_status (*evaluate)(void *user, const double *x, halo_normal_equations *at);
    void *user;
    double tolerance;  /* it stops when a good step gains less than this share of the cost */
    double negligible; /* but never on a gain of more than this */
    int most_steps;
} halo_least_squares;

typedef struct {
    double cost; /* infinite if that of the starting point is not finite */
    int steps;
    bool converged;
} halo_solution;

/* Improves `x`, which stays strictly inside the bounds. Fails only if `evaluate` does. */
halo_status halo_least_squares_solve(const halo_least_squares *problem, double *x, halo_solution *solution);

#endif
