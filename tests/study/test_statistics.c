#include "base/status.h"
#include "check.h"
#include "math/random.h"
#include "study/statistics.h"

static halo_estimate estimate_of_squares_modulo_seven(int count, double offset) {
    halo_tally tally = {0};
    for (int i = 0; i < count; i++)
        halo_tally_add(&tally, offset + i * i % 7);
    return halo_estimate_mean(&tally);
}

/* scipy.stats.t.interval(0.95, n - 1, x.mean(), sem(x)), with x = arange(n)**2 % 7 */
TEST(mean_intervals_match_scipy) {
    static const struct {
        int count;
        double low, high;
    } cases[] = {{2, -5.8531024, 6.8531024}, {3, -3.5044783, 6.8378117},  {5, -0.0416853, 3.6416853},
                 {8, 0.4281349, 3.0718651},  {9, 0.5136646, 2.8196687},   {10, 0.7589117, 3.0410883},
                 {50, 1.5501255, 2.3698745}, {1000, 1.9131756, 2.0888244}};
    for (int i = 0; i < HALO_COUNT(cases); i++) {
        const halo_estimate estimate = estimate_of_squares_modulo_seven(cases[i].count, 0);
        assert_near(estimate.low, cases[i].low, 1e-7);
        assert_near(estimate.high, cases[i].high, 1e-7);
    }
}

TEST(a_large_offset_does_not_swamp_the_spread) {
    assert_near(estimate_of_squares_modulo_seven(50, 1e9).high - 1e9, 2.3698745, 1e-5);
}

TEST(one_value_has_no_interval) {
    const halo_estimate estimate = estimate_of_squares_modulo_seven(1, 3);
    assert_near(estimate.mean, 3, 0);
    assert_true(isnan(estimate.low) && isnan(estimate.high));
}

/* scipy.stats.binomtest(k, n).proportion_ci(method="wilson") */
TEST(share_intervals_match_scipy) {
    static const struct {
        int successes, trials;
        double low, high;
    } cases[] = {{0, 50, 0, 0.0713475991},
                 {49, 50, 0.8950455641, 0.9964607407},
                 {50, 50, 0.9286524009, 1},
                 {3, 7, 0.1582198553, 0.7495416355},
                 {1, 1, 0.2065493144, 1}};
    for (int i = 0; i < HALO_COUNT(cases); i++) {
        const halo_estimate estimate = halo_estimate_share(cases[i].successes, cases[i].trials);
        assert_near(estimate.low, cases[i].low, 1e-9);
        assert_near(estimate.high, cases[i].high, 1e-9);
    }
}

/* 2 * scipy.stats.t.sf(t, degrees) */
TEST(student_tails_match_scipy) {
    static const struct {
        double t, degrees, p;
    } cases[] = {
        {0, 3, 1.000000000000e+00},       {0.3, 1, 8.144528418445e-01},      {1.5, 2.5, 2.478364530863e-01},
        {2, 49, 5.105914825742e-02},      {12, 7.3, 4.555785229571e-06},     {40, 99, 6.385085160287e-63},
        {0.0001, 10, 9.999221783233e-01}, {2.5, 999999, 1.241948950232e-02}, {100000000.0, 1, 6.366197723676e-09}};
    for (int i = 0; i < HALO_COUNT(cases); i++) {
        assert_near(halo_student_tails(cases[i].t, cases[i].degrees) / cases[i].p, 1, 1e-8);
        assert_near(halo_student_tails(-cases[i].t, cases[i].degrees) / cases[i].p, 1, 1e-8);
    }
}

/* ttest_ind(x(n), y(m), equal_var=False) and ttest_rel(x(n), y(n)), with x(n) = arange(n)**2 % 7 and
 * y(m) = shift + (arange(m)**3 % 5) / 2 */
TEST(t_tests_match_scipy) {
    static const struct {
        int n, m;
        double shift, welch, paired;
    } cases[] = {{2, 2, 1, 3.498855927709e-01, 2.048327646991e-01},
                 {4, 9, 0, 3.936477858191e-01, 1.611618472135e-01},
                 {50, 50, 0.5, 4.701124366706e-02, 4.536463240795e-02},
                 {20, 3, 9, 5.606591420648e-05, 1.485726984450e-15},
                 {1000, 400, 0, 3.780186633868e-62, 2.415961175495e-75}};
    for (int i = 0; i < HALO_COUNT(cases); i++) {
        halo_tally x = {0}, y = {0}, differences = {0};
        for (int k = 0; k < cases[i].m; k++)
            halo_tally_add(&y, cases[i].shift + k * k * k % 5 / 2.0);
        for (int k = 0; k < cases[i].n; k++) {
            halo_tally_add(&x, k * k % 7);
            halo_tally_add(&differences, k * k % 7 - (cases[i].shift + k * k * k % 5 / 2.0));
        }
        assert_near(halo_test_welch(&x, &y) / cases[i].welch, 1, 1e-9);
        assert_near(halo_test_paired(&differences) / cases[i].paired, 1, 1e-9);
    }
}

/* scipy.stats.binomtest(wins, wins + losses).pvalue */
TEST(the_exact_test_matches_scipy) {
    static const struct {
        int wins, losses;
        double p;
    } cases[] = {{1, 0, 1.000000000000e+00},     {5, 0, 6.250000000000e-02},  {0, 6, 3.125000000000e-02},
                 {3, 4, 1.000000000000e+00},     {12, 3, 3.515625000000e-02}, {40, 0, 1.818989403546e-12},
                 {480, 520, 2.174482932041e-01}, {7, 7, 1.000000000000e+00}};
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_near(halo_test_discordant(cases[i].wins, cases[i].losses) / cases[i].p, 1, 1e-9);
    assert_near(halo_test_discordant(0, 0), 1, 0);
}

TEST(samples_that_are_single_or_constant_are_handled) {
    const halo_tally single = {1, 3, 0}, zeros = {5, 0, 0}, twos = {5, 2, 0}, varied = {5, 1, 10}, gap = {5, NAN, NAN};
    assert_true(isnan(halo_test_paired(&single)) && isnan(halo_test_welch(&single, &varied)));
    assert_true(isnan(halo_test_paired(&gap)) && isnan(halo_test_welch(&gap, &varied)));
    assert_near(halo_test_paired(&zeros), 1, 0);
    assert_near(halo_test_paired(&twos), 0, 0);
    assert_near(halo_test_welch(&twos, &twos), 1, 0);
    assert_near(halo_test_welch(&twos, &zeros), 0, 0);
    assert_near(halo_test_welch(&varied, &twos), 0.230199641080, 1e-10); /* ttest_1samp([-1, 0, 1, 2, 3], 2) */
}

enum { SEEDS = 3, EPISODES = 20 };

static double cell_of(const void *table, int row, int column) {
    return ((const double *)table)[row * EPISODES + column];
}

/* The true mean is 0. Pooling the 60 values would cover it a third of the time where the seeds dominate. */
TEST(crossed_intervals_cover_the_mean_whichever_of_seeds_and_episodes_varies) {
    static const double deviations[][3] = {{1, 0.1, 0.1}, {0.1, 1, 0.1}, {0.1, 0.1, 1}, {0.4, 1, 0.3}, {1, 1, 1}};
    enum { TRIALS = 1000 };
    halo_random random = halo_random_seed(1);
    for (int i = 0; i < HALO_COUNT(deviations); i++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double seeds[SEEDS], table[SEEDS * EPISODES];
            for (int seed = 0; seed < SEEDS; seed++)
                seeds[seed] = deviations[i][0] * halo_random_normal(&random);
            for (int episode = 0; episode < EPISODES; episode++) {
                const double own = deviations[i][1] * halo_random_normal(&random);
                for (int seed = 0; seed < SEEDS; seed++)
                    table[seed * EPISODES + episode] =
                        seeds[seed] + own + deviations[i][2] * halo_random_normal(&random);
            }
            const halo_estimate estimate =
                halo_spread_interval(halo_spread_crossed(cell_of, table, SEEDS, EPISODES, false));
            covered += estimate.low < 0 && estimate.high > 0;
        }
        assert_in_range(covered, 0.9 * TRIALS, 0.99 * TRIALS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_intervals_match_scipy),
        cmocka_unit_test(a_large_offset_does_not_swamp_the_spread),
        cmocka_unit_test(one_value_has_no_interval),
        cmocka_unit_test(share_intervals_match_scipy),
        cmocka_unit_test(student_tails_match_scipy),
        cmocka_unit_test(t_tests_match_scipy),
        cmocka_unit_test(the_exact_test_matches_scipy),
        cmocka_unit_test(samples_that_are_single_or_constant_are_handled),
        cmocka_unit_test(crossed_intervals_cover_the_mean_whichever_of_seeds_and_episodes_varies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
