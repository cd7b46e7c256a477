#include "check.h"

#include "math/box_qp.h"
#include "math/random.h"

#include <lapacke.h>

enum { MAX = HALO_BOX_QP_MAX };

typedef struct {
    double hessian[MAX * MAX], gradient[MAX], low[MAX], high[MAX], x[MAX];
    halo_box_qp qp;
} problem;

/* H = F' F + ridge I, with F of the given rank. The guess is often outside the box. */
static void draw(problem *p, halo_random *random, int n, int rank, double ridge) {
    *p = (problem){.qp = {n, p->hessian, p->gradient, p->low, p->high}};
    for (int k = 0; k < rank; k++) {
        double row[MAX];
        for (int i = 0; i < n; i++)
            row[i] = halo_random_normal(random);
        for (int i = 0; i < n * n; i++)
            p->hessian[i] += row[i / n] * row[i % n];
    }
    for (int i = 0; i < n; i++) {
        p->hessian[i * n + i] += ridge;
        p->gradient[i] = 3 * halo_random_normal(random);
        p->low[i] = halo_random_uniform(random, -1.5, 0.5);
        p->high[i] = p->low[i] + halo_random_uniform(random, 0, 2);
        p->x[i] = halo_random_normal(random);
    }
}

/* The cost at the minimum of one face of the box, or infinity if that lies outside it. Each base-3 digit of `face` puts
 * a variable at its lower bound, at its upper bound or free. */
static double solve_face(const problem *p, int face, double *x) {
    const int n = p->qp.n;
    double matrix[MAX * MAX], cost = 0;
    lapack_int pivots[MAX];
    for (int i = 0; i < n; i++, face /= 3) {
        const double right[3] = {p->low[i], p->high[i], -p->gradient[i]};
        x[i] = right[face % 3];
        for (int j = 0; j < n; j++)
            matrix[i * n + j] = face % 3 == 2 ? p->hessian[i * n + j] : i == j;
    }
    assert_int_equal(LAPACKE_dgesv(LAPACK_ROW_MAJOR, n, 1, matrix, n, pivots, x, 1), 0);
    for (int i = 0; i < n; i++) {
        if (x[i] < p->low[i] - 1e-12 || x[i] > p->high[i] + 1e-12)
            return INFINITY;
        cost += p->gradient[i] * x[i];
        for (int j = 0; j < n; j++)
            cost += x[i] * p->hessian[i * n + j] * x[j] / 2;
    }
    return cost;
}

TEST(matches_the_best_of_all_faces_solved_by_lapack) {
    halo_random random = halo_random_seed(1);
    for (int trial = 0; trial < 100; trial++) {
        const int n = 1 + trial % 5;
        problem p;
        halo_free_set free_set;
        draw(&p, &random, n, n, 0.1);
        double least = INFINITY, best[MAX] = {0}, x[MAX];
        for (int face = 0; face < (int)pow(3, n); face++) {
            const double cost = solve_face(&p, face, x);
            if (cost < least) {
                least = cost;
                memcpy(best, x, sizeof x);
            }
        }
        assert_true(halo_box_qp_solve(&p.qp, p.x, &free_set));
        for (int i = 0; i < n; i++)
            assert_near(p.x[i], best[i], 1e-9);
    }
}

/* Rank 6 in 16 variables is what allocation poses. */
TEST(meets_the_kkt_conditions_when_nearly_singular) {
    halo_random random = halo_random_seed(2);
    for (int trial = 0; trial < 500; trial++) {
        problem p;
        halo_free_set free_set;
        draw(&p, &random, MAX, 6, trial % 2 ? 1e-8 : 1);
        p.high[3] = p.low[3];
        assert_true(halo_box_qp_solve(&p.qp, p.x, &free_set));
        int inside = 0;
        for (int i = 0; i < MAX; i++) {
            double slope = p.gradient[i];
            for (int j = 0; j < MAX; j++)
                slope += p.hessian[i * MAX + j] * p.x[j];
            assert_between(p.x[i], p.low[i], p.high[i]);
            assert_between(slope, p.x[i] == p.high[i] ? -INFINITY : -1e-8, p.x[i] == p.low[i] ? INFINITY : 1e-8);
            if (p.x[i] > p.low[i] && p.x[i] < p.high[i])
                assert_int_equal(free_set.index[inside++], i);
        }
        assert_int_equal(free_set.count, inside);
    }
}

TEST(reports_an_indefinite_matrix_and_nan) {
    const double low[2] = {-1, -1}, high[2] = {1, 1};
    double x[2] = {0};
    halo_free_set free_set;
    assert_false(halo_box_qp_solve(&(halo_box_qp){2, (double[]){1, 2, 2, 1}, low, low, high}, x, &free_set));
    assert_false(
        halo_box_qp_solve(&(halo_box_qp){2, (double[]){1, 0, 0, 1}, (double[]){NAN, 0}, low, high}, x, &free_set));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_best_of_all_faces_solved_by_lapack),
        cmocka_unit_test(meets_the_kkt_conditions_when_nearly_singular),
        cmocka_unit_test(reports_an_indefinite_matrix_and_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
