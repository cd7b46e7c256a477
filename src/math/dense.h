/* Small dense float64 matrices, row-major. */
#ifndef HALO_MATH_DENSE_H
#define HALO_MATH_DENSE_H

#include <stdbool.h>

/* Overwrites the lower triangle of the symmetric n x n `a` with L, where a = L L'. False unless `a` is positive
 * definite (so also for NaN). */
bool halo_cholesky(int n, double *a);
/* Solves L L' x = b in place. */
void halo_cholesky_solve(int n, const double *factor, double *b);

#endif
