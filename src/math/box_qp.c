#include "math/box_qp.h"

#include "math/dense.h"
#include "math/real.h"

static double slope(const halo_box_qp *qp, const double *x, int i) {
    double sum = qp->gradient[i];
    for (int j = 0; j < qp->n; j++)
        sum += qp->hessian[i * qp->n + j] * x[j];
    return sum;
}

static bool factor_free(const halo_box_qp *qp, const bool *held, halo_free_set *set) {
    int count = 0;
    for (int i = 0; i < qp->n; i++)
        if (!held[i])
            set->index[count++] = i;
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++)
            set->factor[i * count + j] = qp->hessian[set->index[i] * qp->n + set->index[j]];
    set->count = count;
    return halo_cholesky(count, set->factor);
}

/* Moves the free variables towards their minimum. Returns the one whose bound cut the move short, or -1. */
static int descend(const halo_box_qp *qp, const halo_free_set *set, double *x) {
    double step[HALO_BOX_QP_MAX], bound = 0, share = 1;
    int blocked = -1;
    for (int i = 0; i < set->count; i++)
        step[i] = -slope(qp, x, set->index[i]);
    halo_cholesky_solve(set->count, set->factor, step);
    for (int i = 0; i < set->count; i++) {
        const int k = set->index[i];
        const double limit = step[i] > 0 ? qp->high[k] : qp->low[k];
        if (fabs(limit - x[k]) < share * fabs(step[i])) {
            share = fabs((limit - x[k]) / step[i]);
            blocked = k;
            bound = limit;
        }
    }
    for (int i = 0; i < set->count; i++) {
        const int k = set->index[i];
        x[k] = k == blocked ? bound : clamp(x[k] + share * step[i], qp->low[k], qp->high[k]);
    }
    return blocked;
}

/* The held variable that would gain most from leaving its bound, or -1 if none would move by more than rounding. */
static int most_hindered(const halo_box_qp *qp, const bool *held, const double *x) {
    int worst = -1;
    double furthest = 1e-13;
    for (int i = 0; i < qp->n; i++) {
        if (!held[i] || qp->low[i] == qp->high[i])
            continue;
        const double inwards = x[i] == qp->low[i] ? -slope(qp, x, i) : slope(qp, x, i);
        const double move = inwards / (qp->hessian[i * qp->n + i] * (1 + fabs(x[i])));
        if (move > furthest) {
            furthest = move;
            worst = i;
        }
    }
    return worst;
}

static bool all_finite(int n, const double *values) {
    for (int i = 0; i < n; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

bool halo_box_qp_solve(const halo_box_qp *qp, double *x, halo_free_set *free_set) {
    bool held[HALO_BOX_QP_MAX];
    for (int i = 0; i < qp->n; i++) {
        x[i] = clamp(x[i], qp->low[i], qp->high[i]);
        held[i] = x[i] == qp->low[i] || x[i] == qp->high[i];
    }
    /* Every pass lowers the cost or holds one more variable. The limit only ends a cycle that rounding sustains. */
    for (int passes_left = 8 * qp->n;; passes_left--) {
        if (!factor_free(qp, held, free_set))
            return false;
        int changed = descend(qp, free_set, x);
        if (changed < 0)
            changed = most_hindered(qp, held, x);
        if (changed < 0 || passes_left == 0)
            return all_finite(qp->n, x) && all_finite(qp->n, qp->gradient);
        held[changed] = !held[changed];
    }
}
