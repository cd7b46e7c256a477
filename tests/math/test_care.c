#include "check.h"

#include "math/care.h"
#include "math/random.h"

#include <lapacke.h>

static lapack_logical in_left_half(const double *real, const double *imaginary) {
    (void)imaginary;
    return *real < 0;
}

/* Laub's method: P = U2 U1^-1, from the stable Schur vectors of the Hamiltonian. */
static halo_square by_lapack(const halo_care *care) {
    enum { MOST = 2 * HALO_MAX_ORDER };
    const int n = care->n;
    double hamiltonian[MOST][MOST], vectors[MOST][MOST], real[MOST], imaginary[MOST];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            hamiltonian[i][j] = care->a.at[i][j];
            hamiltonian[i][n + j] = -care->g.at[i][j];
            hamiltonian[n + i][j] = -care->q.at[i][j];
            hamiltonian[n + i][n + j] = -care->a.at[j][i];
        }
    lapack_int stable, pivots[HALO_MAX_ORDER];
    assert_int_equal(LAPACKE_dgees(LAPACK_ROW_MAJOR, 'V', 'S', in_left_half, 2 * n, *hamiltonian, MOST, &stable, real,
                                   imaginary, *vectors, MOST),
                     0);
    assert_int_equal(stable, n);
    halo_square top = {0}, p = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            top.at[j][i] = vectors[i][j];
            p.at[j][i] = vectors[n + i][j];
        }
    assert_int_equal(LAPACKE_dgesv(LAPACK_ROW_MAJOR, n, n, *top.at, HALO_MAX_ORDER, pivots, *p.at, HALO_MAX_ORDER), 0);
    return p;
}

static void add_outer_products(int n, int count, halo_random *random, halo_square *sum) {
    for (int k = 0; k < count; k++) {
        double column[HALO_MAX_ORDER];
        for (int i = 0; i < n; i++)
            column[i] = halo_random_normal(random);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                sum->at[i][j] += column[i] * column[j];
    }
}

/* Mostly unstable, with half as many inputs as states. */
static halo_care random_problem(int n, halo_random *random) {
    halo_care care = {.n = n};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            care.a.at[i][j] = halo_random_normal(random);
    add_outer_products(n, (n + 1) / 2, random, &care.g);
    add_outer_products(n, n + 2, random, &care.q);
    return care;
}

static void assert_solves(const halo_care *care, halo_square *p) {
    assert_true(halo_care_solve(care, p));
    const halo_square expected = by_lapack(care);
    for (int i = 0; i < care->n; i++)
        for (int j = 0; j < care->n; j++)
            assert_near(p->at[i][j], expected.at[i][j], 1e-6 * sqrt(expected.at[i][i] * expected.at[j][j]));
}

TEST(matches_lapack_from_nothing_and_from_a_near_or_an_unrelated_guess) {
    halo_random random = halo_random_seed(3);
    for (int trial = 0; trial < 10 * HALO_MAX_ORDER; trial++) {
        const int n = 1 + trial % HALO_MAX_ORDER;
        halo_care care = random_problem(n, &random);
        halo_square p = {0};
        assert_solves(&care, &p);
        halo_square_add(n, &care.g, 0.1, &care.g);
        assert_solves(&care, &p);
        care = random_problem(n, &random);
        assert_solves(&care, &p);
    }
}

TEST(a_double_integrator_has_the_textbook_answer) {
    const halo_care care = {.n = 2, .a.at[0][1] = 1, .g.at[1][1] = 1, .q.at = {{1, 0}, {0, 1}}};
    halo_square p = {0};
    assert_true(halo_care_solve(&care, &p));
    assert_near(p.at[0][0], sqrt(3), 1e-12);
    assert_near(p.at[0][1], 1, 1e-12);
    assert_near(p.at[1][1], sqrt(3), 1e-12);
}

TEST(failure_is_reported_and_keeps_the_guess) {
    const halo_care problems[] = {
        /* No input reaches a mode that grows, drifts or rings. */
        {.n = 2, .a.at = {{1, 0}, {0, -1}}, .g.at[1][1] = 1, .q.at = {{1, 0}, {0, 1}}},
        {.n = 2, .a.at = {{0, 0}, {0, -1}}, .g.at[1][1] = 1, .q.at = {{1, 0}, {0, 1}}},
        {.n = 3, .a.at = {{0, 1}, {-1, 0}}, .g.at[2][2] = 1, .q.at = {{1}, {0, 1}, {0, 0, 1}}},
        /* Nothing weighs a mode that rings: P = 0 solves the equation, but does not stabilise. */
        {.n = 2, .a.at = {{0, 1}, {-1, 0}}, .g.at[1][1] = 1},
        {.n = 1, .a.at = {{NAN}}, .g.at = {{1}}, .q.at = {{1}}},
    };
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        halo_square p = {.at = {{7}}};
        assert_false(halo_care_solve(&problems[i], &p));
        assert_near(p.at[0][0], 7, 0);
    }
}

/* dx/dt = (1 - p) x */
TEST(the_stability_check_needs_enough_gain) {
    const halo_care care = {.n = 1, .a.at = {{1}}, .g.at = {{1}}, .q.at = {{1}}};
    assert_true(halo_care_is_stable(&care, &(halo_square){.at = {{1.01}}}));
    assert_false(halo_care_is_stable(&care, &(halo_square){.at = {{0.99}}}));
    assert_false(halo_care_is_stable(&care, &(halo_square){.at = {{1 - sqrt(2)}}})); /* the other root */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_lapack_from_nothing_and_from_a_near_or_an_unrelated_guess),
        cmocka_unit_test(a_double_integrator_has_the_textbook_answer),
        cmocka_unit_test(failure_is_reported_and_keeps_the_guess),
        cmocka_unit_test(the_stability_check_needs_enough_gain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
