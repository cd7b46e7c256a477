#include "check.h"

#include "learn/tune/cma.h"

enum { SIZE = 10 };

typedef double objective(const double *x);

static double sphere(const double *x) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum += (x[i] - 1) * (x[i] - 1);
    return sum;
}

/* Its curvatures span a factor of a million, along axes that a reflection has turned from the coordinates. */
static double ellipsoid(const double *x) {
    double mean = 0, sum = 0;
    for (int i = 0; i < SIZE; i++)
        mean += (x[i] - 1) / SIZE;
    for (int i = 0; i < SIZE; i++)
        sum += pow(1e6, i / (SIZE - 1.0)) * pow(x[i] - 1 - 2 * mean, 2);
    return sum;
}

static double rosenbrock(const double *x) {
    double sum = 0;
    for (int i = 0; i + 1 < SIZE; i++)
        sum += 100 * pow(x[i + 1] - x[i] * x[i], 2) + pow(x[i] - 1, 2);
    return sum;
}

static double walled_sphere(const double *x) { return x[0] > 1.01 || x[1] > 1.01 ? INFINITY : sphere(x); }

/* Each has its minimum of zero where every coordinate is 1. */
static void check_minimum(objective *cost, double step, int evaluations) {
    static halo_cma cma;
    halo_cma_init(&cma, SIZE, 0, step, halo_random_seed(1));
    assert_int_equal(cma.population, 10);
    for (int used = 0; used < evaluations; used += cma.population) {
        double costs[10], x[SIZE];
        for (int i = 0; i < cma.population; i++) {
            halo_cma_candidate(&cma, i, x);
            costs[i] = cost(x);
        }
        halo_cma_advance(&cma, costs);
    }
    assert_below(cost(cma.state.mean), 1e-10);
    assert_below(halo_cma_spread(&cma), 1e-4);
    for (int i = 0; i < SIZE; i++)
        assert_near(cma.state.mean[i], 1, 1e-4);
}

/* CMA-ES usually takes under 2,000 evaluations for the sphere, and 6,000 to 7,000 for each of the next two. */
TEST(finds_the_minimum_of_a_sphere) { check_minimum(sphere, 0.5, 2200); }
TEST(learns_the_shape_of_a_turned_ellipsoid) { check_minimum(ellipsoid, 0.5, 8000); }
TEST(follows_rosenbrocks_valley) { check_minimum(rosenbrock, 0.5, 9000); }
TEST(lengthens_a_step_that_starts_far_too_short) { check_minimum(sphere, 1e-6, 4000); }
TEST(keeps_clear_of_infinite_costs) { check_minimum(walled_sphere, 0.5, 3000); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_minimum_of_a_sphere), cmocka_unit_test(learns_the_shape_of_a_turned_ellipsoid),
        cmocka_unit_test(follows_rosenbrocks_valley),    cmocka_unit_test(lengthens_a_step_that_starts_far_too_short),
        cmocka_unit_test(keeps_clear_of_infinite_costs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
