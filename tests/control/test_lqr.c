#include "scenarios.h"

#include "control/lqr/lqr_sac.h"
#include "math/random.h"
#include "sim/controllers/lqr_controllers.h"

#include <lapacke.h>

enum { SURGE, SWAY, HEAVE, ROLL, PITCH, YAW };

static const char *const VEHICLES[] = {"bluerov2-heavy", "cases/lopsided.yaml", "cases/six-thruster.yaml",
                                       "cases/work-class.yaml"};

static halo_scenario *design_for(const char *vehicle, halo_lqr_sac *controller) {
    halo_scenario *scenario = NULL;
    assert_ok(halo_scenario_load("thruster-fault", &(halo_scenario_changes){.vehicle = vehicle}, &scenario, &message));
    assert_ok(halo_lqr_sac_design(scenario, &scenario->lqr, controller, &message));
    return scenario;
}

/* The largest real part of an eigenvalue of A - B K, with K read off the thrusts for each unit error. */
static double slowest_decay(const halo_lqr *lqr, const halo_lqr_gain *gain) {
    const halo_plant *plant = &lqr->plant;
    halo_square loop = lqr->a;
    for (int j = 0; j < lqr->order; j++) {
        halo_lqr_view view = {0};
        view.error[j] = 1;
        double shares[HALO_MAX_THRUSTERS];
        halo_lqr_shares(lqr, gain, &view, shares);
        for (int t = 0; t < plant->allocator.count; t++)
            for (int i = 0; i < 6; i++)
                for (int k = 0; k < 6; k++)
                    loop.at[6 + i][j] += plant->hull.inverse[i][k] * plant->allocator.effect[t][k] * shares[t] *
                                         (k == SURGE ? gain->design.surge_weights[t] : 1);
    }
    double decays[HALO_MAX_ORDER], imaginary[HALO_MAX_ORDER], largest = -INFINITY;
    assert_int_equal(LAPACKE_dgeev(LAPACK_ROW_MAJOR, 'N', 'N', lqr->order, *loop.at, HALO_MAX_ORDER, decays, imaginary,
                                   NULL, 1, NULL, 1),
                     0);
    for (int i = 0; i < lqr->order; i++)
        largest = fmax(largest, decays[i]);
    return largest;
}

TEST(the_jacobian_holds_kinematics_linear_drag_and_restoring_loads_and_nothing_else) {
    halo_lqr_sac controller;
    halo_scenario *scenario = design_for("bluerov2-heavy", &controller);
    const double net_weight = 0.1 * 9.81, righting = 0.01 * 13.4 * 9.81;
    const double mass[6] = {19.86, 20.62, 32.18, 0.449, 0.365, 0.592}, drag[6] = {13.7, 0, 33, 0, 0.8, 0};
    halo_square expected = {0};
    for (int i = 0; i < 6; i++) {
        expected.at[i][6 + i] = 1;
        expected.at[6 + i][6 + i] = -drag[i] / mass[i];
    }
    expected.at[6 + SURGE][PITCH] = -net_weight / mass[SURGE];
    expected.at[6 + SWAY][ROLL] = net_weight / mass[SWAY];
    expected.at[6 + ROLL][ROLL] = -righting / mass[ROLL];
    expected.at[6 + PITCH][PITCH] = -righting / mass[PITCH];
    for (int i = 0; i < HALO_MAX_ORDER; i++)
        for (int j = 0; j < HALO_MAX_ORDER; j++)
            assert_near(controller.lqr.a.at[i][j], expected.at[i][j], 1e-8);
    halo_scenario_free(scenario);
}

/* Heave is a damped double integrator by itself, whose optimal gain on position is sqrt(q / r) in all. */
TEST(the_papers_design_has_r_of_one_in_newtons) {
    halo_lqr_sac controller;
    halo_scenario *scenario = design_for("bluerov2-heavy", &controller);
    const halo_lqr *lqr = &controller.lqr;
    double shares[HALO_MAX_THRUSTERS];
    halo_lqr_shares(lqr, &lqr->nominal, &(halo_lqr_view){.error[HEAVE] = 1}, shares);
    for (int t = 4; t < 8; t++)
        assert_near(shares[t] * lqr->plant.allocator.full[t], -sqrt(28.37 / 4), 1e-5);
    halo_scenario_free(scenario);
}

TEST(every_gain_that_an_actor_can_ask_for_is_stable_by_lapack) {
    halo_random random = halo_random_seed(1);
    for (size_t v = 0; v < sizeof VEHICLES / sizeof *VEHICLES; v++) {
        halo_lqr_sac controller;
        halo_scenario *scenario = design_for(VEHICLES[v], &controller);
        assert_int_equal(controller.count, 4);
        halo_lqr_sac_state episode = {0};
        float action[4];
        for (int step = 0; step < 100; step++) {
            for (int i = 0; i < 4 && step % 20 == 0; i++)
                action[i] = (float)halo_random_uniform(&random, -1, 1);
            halo_lqr_sac_apply(&controller, &episode, action);
            assert_below(slowest_decay(&controller.lqr, &episode.lqr.gain), -1e-7);
        }
        assert_int_equal(episode.lqr.rejected_gains, 0);
        halo_scenario_free(scenario);
    }
}

TEST(weights_pass_a_moving_average_that_starts_at_ones) {
    halo_lqr_sac controller;
    halo_scenario *scenario = design_for("bluerov2-heavy", &controller);
    halo_lqr_sac_state episode = {0};
    const double *weights = episode.lqr.gain.design.surge_weights;
    for (int step = 1; step <= 20; step++) {
        halo_lqr_sac_apply(&controller, &episode, (float[]){-1, 1, 0, 0});
        const double share = fmin(step / 15.0, 1);
        assert_near(weights[0], 1 - 0.7 * share, 1e-12);
        assert_near(weights[1], 1 + share, 1e-12);
        assert_near(weights[2], 1 + 0.15 * share, 1e-12);
        assert_near(weights[4], 1, 0);
    }
    halo_scenario_free(scenario);
}

TEST(a_design_that_fails_the_check_is_counted_and_the_last_good_gain_stays) {
    halo_lqr_sac controller;
    halo_scenario *scenario = design_for("bluerov2-heavy", &controller);
    halo_lqr_state episode = {0};
    halo_lqr_design design = controller.lqr.nominal.design;
    design.surge_weights[0] = 0.5;
    halo_lqr_redesign(&controller.lqr, &episode, &design);
    const halo_lqr_gain good = episode.gain;
    assert_int_equal(episode.rejected_gains, 0);
    design.surge_weights[1] = NAN;
    halo_lqr_redesign(&controller.lqr, &episode, &design);
    /* With neither surge nor a net weight to tilt, nothing moves the design model ahead. */
    controller.lqr.a.at[6 + SURGE][PITCH] = 0;
    halo_lqr_redesign(&controller.lqr, &episode, &(halo_lqr_design){0});
    assert_int_equal(episode.rejected_gains, 2);
    assert_memory_equal(halo_lqr_gain_of(&controller.lqr, &episode), &good, sizeof good);
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_jacobian_holds_kinematics_linear_drag_and_restoring_loads_and_nothing_else),
        cmocka_unit_test(the_papers_design_has_r_of_one_in_newtons),
        cmocka_unit_test(every_gain_that_an_actor_can_ask_for_is_stable_by_lapack),
        cmocka_unit_test(weights_pass_a_moving_average_that_starts_at_ones),
        cmocka_unit_test(a_design_that_fails_the_check_is_counted_and_the_last_good_gain_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
