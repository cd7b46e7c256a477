#include "check.h"

#include "math/random.h"
#include "model/mixer.h"

static const halo_mixer *heavy(void) { return halo_mixer_of(&(halo_vehicle){.mixer = 2}); }

TEST(what_the_mixer_cannot_give_is_dropped_and_the_rest_kept) {
    const double commands[8] = {-0.3 + 0.1, -0.3 + 0.1, 0.3 + 0.1, 0.3 + 0.1,
                                0.5 + 0.2,  0.5 - 0.2,  0.5 - 0.2, 0.5 + 0.2};
    const double expected[8] = {-0.3, -0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0.5}, surge_and_heave[6] = {0.3, 0, 0.5};
    double mixed[8] = {0}, demands[6];
    mix(heavy(), commands, mixed);
    mixer_demands(heavy(), mixed, demands);
    for (int t = 0; t < 8; t++)
        assert_near(mixed[t], expected[t], 1e-15);
    for (int i = 0; i < 6; i++)
        assert_near(demands[i], surge_and_heave[i], 1e-15);
}

TEST(a_saturated_group_is_scaled_alone) {
    const double commands[8] = {1, -1, -1, -1, 0.4, 0.4, 0.4, 0.4};
    const double expected[8] = {1, -1. / 3, -1. / 3, -1. / 3, 0.4, 0.4, 0.4, 0.4};
    double mixed[8] = {0};
    mix(heavy(), commands, mixed);
    for (int t = 0; t < 8; t++)
        assert_near(mixed[t], expected[t], 1e-15);
}

TEST(mixing_twice_changes_nothing_and_the_reverse_pass_matches_differences) {
    halo_random random = halo_random_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        const halo_mixer *mixer = halo_mixer_of(&(halo_vehicle){.mixer = 1 + trial % 2});
        double u[8], weights[8], slopes[8], once[8], twice[8];
        for (int t = 0; t < 8; t++) {
            u[t] = halo_random_uniform(&random, -1, 1);
            slopes[t] = weights[t] = halo_random_uniform(&random, -1, 1);
        }
        mix(mixer, u, once);
        mix(mixer, once, twice);
        mix_reverse(mixer, u, slopes);
        for (int t = 0; t < mixer->motors; t++) {
            assert_near(twice[t], once[t], 1e-15);
            double nudged[8], change = 0;
            u[t] += 1e-8;
            mix(mixer, u, nudged);
            u[t] -= 1e-8;
            for (int k = 0; k < mixer->motors; k++)
                change += weights[k] * (nudged[k] - once[k]);
            assert_near(slopes[t], change / 1e-8, 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_mixer_cannot_give_is_dropped_and_the_rest_kept),
        cmocka_unit_test(a_saturated_group_is_scaled_alone),
        cmocka_unit_test(mixing_twice_changes_nothing_and_the_reverse_pass_matches_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
