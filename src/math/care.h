/* The continuous algebraic Riccati equation of a linear-quadratic regulator:
 *
 *     A' P + P A - P G P + Q = 0,    G = B R^-1 B'
 */
#ifndef HALO_MATH_CARE_H
#define HALO_MATH_CARE_H

#include "math/square.h"

/* G is symmetric and at least semidefinite; Q is symmetric and positive definite. */
typedef struct {
    int n;
    halo_square a, g, q;
} halo_care;

/* The stabilising solution, from the guess in `p`: zero, or the solution of a similar problem, which is quicker. Every
 * answer has passed halo_care_is_stable. False, with `p` unchanged, if there is none. */
bool halo_care_solve(const halo_care *care, halo_square *p);

/* Lyapunov's test of the closed loop C = A - G P: whether P and -(P C + C' P) are both positive definite, which proves
 * that each of its eigenvalues lies in the left half-plane. */
bool halo_care_is_stable(const halo_care *care, const halo_square *p);

#endif
