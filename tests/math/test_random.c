/* Statistical bounds here are about four standard errors wide. */
#include "check.h"
#include "math/random.h"

enum { DRAWS = 200000 };

TEST(bits_are_those_of_splitmix64) {
    static const uint64_t published[] = {0xe220a8397b1dcdafU, 0x6e789e6aa1b965f4U, 0x06c45d188009454fU};
    halo_random random = {0};
    for (int i = 0; i < 3; i++)
        assert_int_equal(halo_random_bits(&random), published[i]);
}

static double chi_squared(const int *counts, int bins) {
    const double expected = (double)DRAWS / bins;
    double sum = 0;
    for (int i = 0; i < bins; i++)
        sum += (counts[i] - expected) * (counts[i] - expected) / expected;
    return sum;
}

TEST(uniform_draws_fill_their_range_evenly) {
    halo_random random = halo_random_seed(1);
    int reals[50] = {0}, wholes[50] = {0};
    for (int i = 0; i < DRAWS; i++) {
        const double x = halo_random_uniform(&random, -20, 30);
        const int n = halo_random_below(&random, 50);
        assert_true(x >= -20 && x < 30 && n >= 0 && n < 50);
        reals[(int)(x + 20)]++;
        wholes[n]++;
    }
    assert_between(chi_squared(reals, 50), 18, 98);
    assert_between(chi_squared(wholes, 50), 18, 98);
}

TEST(normal_draws_follow_the_error_function) {
    halo_random random = halo_random_seed(2);
    int quantiles[50] = {0};
    for (int i = 0; i < DRAWS; i++)
        quantiles[(int)(25 * erfc(halo_random_normal(&random) / sqrt(2)))]++;
    assert_between(chi_squared(quantiles, 50), 18, 98);
}

TEST(neighbouring_seeds_and_forks_are_independent) {
    int seeds[49] = {0}, forks[49] = {0}, swapped[49] = {0};
    const halo_random root = halo_random_seed(3);
    for (uint64_t i = 0; i < DRAWS; i++) {
        halo_random a = halo_random_seed(2 * i), b = halo_random_seed(2 * i + 1);
        seeds[7 * halo_random_below(&a, 7) + halo_random_below(&b, 7)]++;
        b = halo_random_fork(a, 0);
        forks[7 * halo_random_below(&a, 7) + halo_random_below(&b, 7)]++;
        a = halo_random_fork(halo_random_fork(root, i), i + 1);
        b = halo_random_fork(halo_random_fork(root, i + 1), i);
        swapped[7 * halo_random_below(&a, 7) + halo_random_below(&b, 7)]++;
    }
    assert_between(chi_squared(seeds, 49), 18, 98);
    assert_between(chi_squared(forks, 49), 18, 98);
    assert_between(chi_squared(swapped, 49), 18, 98);
}

TEST(a_shuffle_gives_every_order_equally_often) {
    halo_random random = halo_random_seed(4);
    int orders[6] = {0};
    for (int i = 0; i < DRAWS; i++) {
        int items[3] = {0, 1, 2};
        halo_random_shuffle(&random, items, 3);
        assert_int_equal(1 << items[0] | 1 << items[1] | 1 << items[2], 7);
        orders[2 * items[0] + (items[1] > items[2])]++;
    }
    assert_below(chi_squared(orders, 6), 26);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_those_of_splitmix64),
        cmocka_unit_test(uniform_draws_fill_their_range_evenly),
        cmocka_unit_test(normal_draws_follow_the_error_function),
        cmocka_unit_test(neighbouring_seeds_and_forks_are_independent),
        cmocka_unit_test(a_shuffle_gives_every_order_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
