/* The float32 vector `real` against libm. A test program defines HALO_LANES and includes this. */
#include "check.h"
#include "math/random.h"
#include "math/real.h"

enum { ROUNDS = 5000 };

HALO_INLINE real random_real(halo_random *random, double size) {
    real x = splat(0);
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = (float)halo_random_uniform(random, -size, size);
    return x;
}

TEST(sine_cosine_and_wrapping_match_libm) {
    halo_random random = halo_random_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        const real x = random_real(&random, 2 * HALO_PI), s = sine(x), c = cosine(x), wrapped = wrap_angle(10 * x);
        for (int lane = 0; lane < LANES; lane++) {
            assert_near(s[lane], sin((double)x[lane]), 1e-6);
            assert_near(c[lane], cos((double)x[lane]), 1e-6);
            assert_below(fabsf(wrapped[lane]), HALO_PI + 1e-5);
            assert_near(remainder(wrapped[lane] - 10.0 * x[lane], 2 * HALO_PI), 0, 1e-5);
        }
    }
}

TEST(angle_of_matches_atan2_in_every_octant_and_on_the_axes) {
    halo_random random = halo_random_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        const double size = pow(10, round % 13 - 6);
        const real x = random_real(&random, size), y = random_real(&random, size), angle = angle_of(y, x);
        for (int lane = 0; lane < LANES; lane++)
            assert_near(angle[lane], atan2((double)y[lane], (double)x[lane]), 1e-6);
    }
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            assert_near(angle_of(splat(y), splat(x))[LANES - 1], atan2(y, x), 1e-6);
}

TEST(exact_operations_match_libm_to_the_bit) {
    halo_random random = halo_random_seed(3);
    for (int round = 0; round < ROUNDS; round++) {
        const real a = random_real(&random, 1000), b = random_real(&random, 1000);
        const real least = lesser(a, b), most = greater(a, b), roots = root(absolute(a)), rounded = nearest_whole(a);
        for (int lane = 0; lane < LANES; lane++) {
            assert_near(least[lane], fminf(a[lane], b[lane]), 0);
            assert_near(most[lane], fmaxf(a[lane], b[lane]), 0);
            assert_near(roots[lane], sqrtf(fabsf(a[lane])), 0);
            assert_near(rounded[lane], rintf(a[lane]), 0);
        }
    }
    assert_true(isnan(clamp(splat(NAN), -1, 1)[0]));
    assert_int_equal(wrapping_difference(splat_whole(INT32_MIN), splat_whole(INT32_MAX))[0], 1);
}

TEST(masks_act_on_each_lane_alone) {
    assert_false(any(splat(0) > 0));
    for (int set = 0; set < LANES; set++) {
        real x = splat(0);
        x[set] = 1;
        assert_true(any(x > 0));
        const real picked = pick(negate(x > 0), splat(2), splat(3));
        for (int lane = 0; lane < LANES; lane++)
            assert_near(picked[lane], lane == set ? 3 : 2, 0);
    }
}

TEST(gathering_gives_each_lane_its_row) {
    int32_t table[40][4];
    for (int i = 0; i < 160; i++)
        table[i / 4][i % 4] = -1 - i; /* as float32, these bits are NaNs */
    whole index = splat_whole(0), out[4];
    for (int lane = 0; lane < LANES; lane++)
        index[lane] = (7 * lane + 3) % 40;
    gather4((const int32_t(*)[4])table, index, out);
    for (int lane = 0; lane < LANES; lane++)
        for (int column = 0; column < 4; column++)
            assert_int_equal(out[column][lane], table[index[lane]][column]);
}

TEST(storing_fills_each_lanes_row_and_no_more) {
    enum { STRIDE = 11 };
    halo_random random = halo_random_seed(4);
    real values[STRIDE];
    for (int column = 0; column < STRIDE; column++)
        values[column] = random_real(&random, 1);
    for (int count = 0; count <= STRIDE; count++) {
        float rows[LANES * STRIDE] = {0};
        store_rows(values, count, rows, STRIDE);
        for (int lane = 0; lane < LANES; lane++)
            for (int column = 0; column < STRIDE; column++)
                assert_near(rows[lane * STRIDE + column], column < count ? values[column][lane] : 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_cosine_and_wrapping_match_libm),
        cmocka_unit_test(angle_of_matches_atan2_in_every_octant_and_on_the_axes),
        cmocka_unit_test(exact_operations_match_libm_to_the_bit),
        cmocka_unit_test(masks_act_on_each_lane_alone),
        cmocka_unit_test(gathering_gives_each_lane_its_row),
        cmocka_unit_test(storing_fills_each_lanes_row_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
