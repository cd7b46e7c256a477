/* Small dense quadratic programs with a bound on each side of each variable. */
#ifndef HALO_MATH_BOX_QP_H
#define HALO_MATH_BOX_QP_H

#include <stdbool.h>

enum { HALO_BOX_QP_MAX = 16 };

/* Minimise x' H x / 2 + g' x over low <= x <= high. H is n x n, row-major, symmetric and positive definite. */
typedef struct {
    int n;
    const double *hessian, *gradient, *low, *high;
} halo_box_qp;

/* The variables that no bound holds, and the Cholesky factor (count x count) of their block of H. */
typedef struct {
    int count, index[HALO_BOX_QP_MAX];
    double factor[HALO_BOX_QP_MAX * HALO_BOX_QP_MAX];
} halo_free_set;

/* By the primal active-set method (Nocedal and Wright, Numerical Optimization, 16.5), from the guess in `x`: one
 * factorisation if the guess is on the right bounds. False if H is not positive definite or a number is not finite. */
bool halo_box_qp_solve(const halo_box_qp *qp, double *x, halo_free_set *free_set);

#endif
