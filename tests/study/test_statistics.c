#include "base/status.h"
#include "check.h"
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
        assert_near(estimate.low, cases[i].low, 3e-5);
        assert_near(estimate.high, cases[i].high, 3e-5);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_intervals_match_scipy),
        cmocka_unit_test(a_large_offset_does_not_swamp_the_spread),
        cmocka_unit_test(one_value_has_no_interval),
        cmocka_unit_test(share_intervals_match_scipy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
