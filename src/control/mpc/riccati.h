/* The linear-quadratic problem of one MPC iteration, solved by a Riccati sweep with a box QP at each stage (Tassa,
 * Mansard and Todorov 2014), in the multiple-shooting form of Giftthaler et al. (2018).
 *
 *     minimise  sum of  x' Q x / 2 + q' x + effort u' u / 2 + r' u
 *     over      x[k + 1] = A x[k] + B u[k] + defect,   x[0] = 0,   low <= u <= high
 *
 * where x and u are changes to a plan. Stage k holds the cost of x[k + 1]. The sweep takes the bounds that hold in
 * later stages to be those that hold at x = 0, so its answer is exact once that set has settled. */
#ifndef HALO_CONTROL_MPC_RICCATI_H
#define HALO_CONTROL_MPC_RICCATI_H

#include "control/mpc/prediction.h"

typedef struct {
    halo_deviation a[HALO_DEVIATIONS], b[HALO_MAX_THRUSTERS]; /* the columns of A and B */
    halo_deviation defect;
    halo_deviation q_matrix[HALO_DEVIATIONS], q;
    double effort, r[HALO_MAX_THRUSTERS], low[HALO_MAX_THRUSTERS], high[HALO_MAX_THRUSTERS];

    /* The answer: u[k] and x[k + 1]. */
    double u[HALO_MAX_THRUSTERS];
    halo_deviation x;

    /* Working memory: the cost to go is u' hessian u / 2 + u' (gradient + coupling x). */
    double hessian[HALO_MAX_THRUSTERS * HALO_MAX_THRUSTERS], gradient[HALO_MAX_THRUSTERS];
    halo_deviation coupling[HALO_MAX_THRUSTERS];
} halo_stage;

/* False if a number is not finite. */
bool halo_riccati_solve(int inputs, int count, halo_stage *stages);

#endif
