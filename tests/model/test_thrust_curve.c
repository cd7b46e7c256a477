/* A measured curve's inverse and slope, on random curves with level stretches. */
#include "check.h"
#include "control/allocation.h"
#include "math/random.h"
#include "model/dynamics_reverse.h"

static void draw_shares(halo_random *random, int steps, double *shares) {
    for (int i = 0; i < steps; i++)
        shares[i] = (i ? shares[i - 1] : 0) +
                    (i + 1 < steps && halo_random_below(random, 4) == 0 ? 0 : halo_random_uniform(random, 0.1, 1));
    for (int i = 0; i < steps; i++)
        shares[i] /= shares[steps - 1];
}

static halo_thruster draw_thruster(halo_random *random) {
    halo_thruster thruster = {.forward = 50,
                              .reverse = 40,
                              .dead_band = halo_random_uniform(random, 0, 0.3),
                              .linear_share = 1,
                              .curve_steps = 1 + halo_random_below(random, HALO_CURVE_STEPS)};
    draw_shares(random, thruster.curve_steps, thruster.forward_curve);
    draw_shares(random, thruster.curve_steps, thruster.reverse_curve);
    return thruster;
}

TEST(allocation_finds_the_command_that_gives_a_thrust) {
    halo_random random = halo_random_seed(1);
    for (int i = 0; i < 2000; i++) {
        const halo_thruster thruster = draw_thruster(&random);
        const double thrust = (i % 2 ? 50 : -40) * fmin(1, halo_random_uniform(&random, 0.01, 1.1));
        assert_near(thrust_of(&thruster, halo_command_for(&thruster, thrust)), thrust, 1e-10);
    }
}

TEST(the_reverse_pass_has_the_slope_of_finite_differences) {
    halo_random random = halo_random_seed(2);
    for (int i = 0; i < 2000; i++) {
        const halo_thruster thruster = draw_thruster(&random);
        const double throttle = halo_random_uniform(&random, -1, 1), step = 1e-8;
        assert_near(thrust_slope(&thruster, throttle),
                    (thrust_of(&thruster, throttle + step) - thrust_of(&thruster, throttle - step)) / (2 * step), 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocation_finds_the_command_that_gives_a_thrust),
        cmocka_unit_test(the_reverse_pass_has_the_slope_of_finite_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
