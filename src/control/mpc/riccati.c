#include "control/mpc/riccati.h"

#include "math/box_qp.h"

enum { N = HALO_DEVIATIONS };

/* The cost to go from x: x' matrix x / 2 + slope' x. */
typedef struct {
    halo_deviation matrix[N], slope;
} value;

HALO_INLINE void add_times(halo_deviation *restrict sum, double k, const halo_deviation *restrict v) {
    for (int i = 0; i < N; i++)
        sum->at[i] += k * v->at[i];
}

HALO_INLINE double inner(const halo_deviation *a, const halo_deviation *b) {
    double even = 0, odd = 0;
    for (int i = 0; i < N; i += 2) {
        even += a->at[i] * b->at[i];
        odd += a->at[i + 1] * b->at[i + 1];
    }
    return even + odd;
}

static bool choose_input(int inputs, halo_stage *stage, const double *gradient, halo_free_set *free_set) {
    const halo_box_qp qp = {inputs, stage->hessian, gradient, stage->low, stage->high};
    return halo_box_qp_solve(&qp, stage->u, free_set);
}

/* Carries the value back through the stage's dynamics, at u = 0, and fills in how the cost to go depends on u. */
static void expand(int inputs, halo_stage *stage, value *v) {
    halo_deviation a_rows[N], matrix_a[N];
    for (int i = 0; i < N; i++) {
        add_times(&v->matrix[i], 1, &stage->q_matrix[i]);
        for (int j = 0; j < N; j++)
            a_rows[i].at[j] = stage->a[j].at[i];
    }
    halo_deviation slope = halo_combine(N, v->matrix, stage->defect.at);
    add_times(&slope, 1, &v->slope);
    add_times(&slope, 1, &stage->q);
    for (int t = 0; t < inputs; t++) {
        const halo_deviation matrix_b = halo_combine(N, v->matrix, stage->b[t].at);
        stage->gradient[t] = stage->r[t] + inner(&stage->b[t], &slope);
        stage->coupling[t] = halo_combine(N, a_rows, matrix_b.at);
        for (int u = 0; u <= t; u++)
            stage->hessian[t * inputs + u] = stage->hessian[u * inputs + t] = inner(&stage->b[u], &matrix_b);
        stage->hessian[t * inputs + t] += stage->effort;
    }
    for (int j = 0; j < N; j++)
        matrix_a[j] = halo_combine(N, v->matrix, stage->a[j].at);
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            v->matrix[i].at[j] = v->matrix[j].at[i] = inner(&stage->a[i], &matrix_a[j]);
    v->slope = halo_combine(N, a_rows, slope.at);
}

/* Takes from the value what the best input saves. With H = L L' over the free inputs and Y = L^-1 coupling, their
 * feedback lowers its matrix by Y' Y. */
static void minimise(int inputs, const halo_stage *stage, const halo_free_set *set, value *v) {
    halo_deviation y[HALO_MAX_THRUSTERS];
    for (int t = 0; t < inputs; t++)
        add_times(&v->slope, stage->u[t], &stage->coupling[t]);
    for (int f = 0; f < set->count; f++) {
        const double *row = &set->factor[f * set->count], inverse = 1 / row[f];
        const halo_deviation known = halo_combine(f, y, row);
        for (int i = 0; i < N; i++)
            y[f].at[i] = inverse * (stage->coupling[set->index[f]].at[i] - known.at[i]);
        for (int i = 0; i < N; i++)
            add_times(&v->matrix[i], -y[f].at[i], &y[f]);
    }
}

static bool sweep_back(int inputs, int count, halo_stage *stages) {
    value v = {0};
    for (int k = count - 1; k >= 0; k--) {
        halo_stage *stage = &stages[k];
        halo_free_set free_set;
        expand(inputs, stage, &v);
        for (int t = 0; t < inputs; t++)
            stage->u[t] = 0;
        if (!choose_input(inputs, stage, stage->gradient, &free_set))
            return false;
        minimise(inputs, stage, &free_set, &v);
    }
    return true;
}

/* Solving each QP again, where feedback would merely be clipped, lets other thrusters make up for a saturated one. */
static bool sweep_forward(int inputs, int count, halo_stage *stages) {
    halo_deviation x = {.at = {0}};
    for (int k = 0; k < count; k++) {
        halo_stage *stage = &stages[k];
        halo_free_set free_set;
        double gradient[HALO_MAX_THRUSTERS];
        for (int t = 0; t < inputs; t++)
            gradient[t] = stage->gradient[t] + inner(&stage->coupling[t], &x);
        if (k > 0 && !choose_input(inputs, stage, gradient, &free_set))
            return false;
        const halo_deviation driven = halo_combine(inputs, stage->b, stage->u);
        x = halo_combine(N, stage->a, x.at);
        add_times(&x, 1, &driven);
        add_times(&x, 1, &stage->defect);
        stage->x = x;
    }
    return true;
}

bool halo_riccati_solve(int inputs, int count, halo_stage *stages) {
    return sweep_back(inputs, count, stages) && sweep_forward(inputs, count, stages);
}
