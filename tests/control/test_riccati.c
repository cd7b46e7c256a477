#include "check.h"

#include "control/mpc/riccati.h"
#include "math/random.h"

enum { N = HALO_DEVIATIONS, INPUTS = 5, STAGES = 6 };

static void draw(halo_stage *stages, halo_random *random, double limit) {
    for (halo_stage *stage = stages; stage < stages + STAGES; stage++) {
        *stage = (halo_stage){.effort = halo_random_uniform(random, 0.5, 2)};
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N; j++) {
                stage->a[j].at[i] = (i == j) + 0.1 * halo_random_normal(random);
                stage->q_matrix[j].at[i] = pow(0.5, fabs((double)i - j));
            }
            for (int t = 0; t < INPUTS; t++)
                stage->b[t].at[i] = 0.1 * halo_random_normal(random);
            stage->defect.at[i] = 0.1 * halo_random_normal(random);
            stage->q.at[i] = halo_random_normal(random);
        }
        for (int t = 0; t < INPUTS; t++) {
            stage->r[t] = halo_random_normal(random);
            stage->low[t] = -limit;
            stage->high[t] = limit;
        }
    }
}

/* The problem's cost as its header states it, for the inputs in `stages`. */
static double cost_of(const halo_stage *stages, halo_deviation *last) {
    halo_deviation x = {.at = {0}};
    double cost = 0;
    for (const halo_stage *stage = stages; stage < stages + STAGES; stage++) {
        halo_deviation next = stage->defect;
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N; j++)
                next.at[i] += stage->a[j].at[i] * x.at[j];
            for (int t = 0; t < INPUTS; t++)
                next.at[i] += stage->b[t].at[i] * stage->u[t];
        }
        x = next;
        for (int i = 0; i < N; i++) {
            cost += stage->q.at[i] * x.at[i];
            for (int j = 0; j < N; j++)
                cost += x.at[i] * stage->q_matrix[j].at[i] * x.at[j] / 2;
        }
        for (int t = 0; t < INPUTS; t++)
            cost += stage->u[t] * (stage->r[t] + stage->effort * stage->u[t] / 2);
    }
    *last = x;
    return cost;
}

/* Checks the KKT conditions by central differences of the cost, and counts the inputs that are at a bound. */
static int assert_optimal(halo_stage *stages) {
    int held = 0;
    halo_deviation last;
    for (halo_stage *stage = stages; stage < stages + STAGES; stage++) {
        for (int t = 0; t < INPUTS; t++) {
            const double u = stage->u[t];
            stage->u[t] = u + 0.5;
            const double above = cost_of(stages, &last);
            stage->u[t] = u - 0.5;
            const double slope = above - cost_of(stages, &last);
            stage->u[t] = u;
            assert_between(u, stage->low[t], stage->high[t]);
            assert_between(slope, u == stage->high[t] ? -INFINITY : -1e-8, u == stage->low[t] ? INFINITY : 1e-8);
            held += u == stage->low[t] || u == stage->high[t];
        }
    }
    cost_of(stages, &last);
    for (int i = 0; i < N; i++)
        assert_near(stages[STAGES - 1].x.at[i], last.at[i], 1e-10);
    return held;
}

/* Restates the problem about its answer, as the MPC does when it takes a step. */
static void recenter(halo_stage *stages) {
    for (halo_stage *stage = stages; stage < stages + STAGES; stage++) {
        for (int i = 0; i < N; i++) {
            stage->defect.at[i] = 0;
            for (int j = 0; j < N; j++)
                stage->q.at[i] += stage->q_matrix[j].at[i] * stage->x.at[j];
        }
        for (int t = 0; t < INPUTS; t++) {
            stage->r[t] += stage->effort * stage->u[t];
            stage->low[t] -= stage->u[t];
            stage->high[t] -= stage->u[t];
        }
    }
}

TEST(one_sweep_is_optimal_when_no_bound_holds) {
    halo_random random = halo_random_seed(1);
    halo_stage stages[STAGES];
    draw(stages, &random, 1e3);
    assert_true(halo_riccati_solve(INPUTS, STAGES, stages));
    assert_int_equal(assert_optimal(stages), 0);
}

TEST(a_few_sweeps_are_optimal_when_many_bounds_hold) {
    halo_random random = halo_random_seed(2);
    for (int trial = 0; trial < 20; trial++) {
        halo_stage stages[STAGES];
        draw(stages, &random, 0.5);
        for (int sweep = 0; sweep < 6; sweep++) {
            if (sweep > 0)
                recenter(stages);
            assert_true(halo_riccati_solve(INPUTS, STAGES, stages));
        }
        assert_between(assert_optimal(stages), 5, INPUTS * STAGES - 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sweep_is_optimal_when_no_bound_holds),
        cmocka_unit_test(a_few_sweeps_are_optimal_when_many_bounds_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
