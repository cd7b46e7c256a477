/* The extended state observer, and the controllers that work axis by axis. */
#include "control/vehicles.h"
#include "scenarios.h"

#include "base/status.h"
#include "control/adrc/ddpg_ladrc.h"
#include "sim/controllers/classical.h"
#include "sim/evaluate.h"
#include "sim/timed.h"
#include "sim/track.h"

typedef struct {
    double at[HALO_MAX_METRICS];
} scores;

/* The means over episodes, none of which may fail. Frees the scenario. */
static scores fly(const char *controller, halo_scenario *scenario) {
    halo_controller_callbacks callbacks;
    halo_evaluation evaluation = {0};
    assert_ok(halo_classical_for(controller, scenario)->build(scenario, &scenario->memory, &callbacks, &message));
    assert_ok(halo_evaluate(scenario, &callbacks, HALO_STREAM_EVALUATION, NULL, &evaluation, &message));
    scores means = {{0}};
    for (int i = 0; i < evaluation.episodes; i++) {
        assert_true(evaluation.endings[i] == HALO_END_GOAL || evaluation.endings[i] == HALO_END_COMPLETE);
        for (int m = 0; m < evaluation.metric_count; m++)
            means.at[m] += halo_score(&evaluation, i)[m] / evaluation.episodes;
    }
    halo_arena_free(&evaluation.memory);
    halo_scenario_free(scenario);
    return means;
}

/* By Cayley-Hamilton, every entry of the error then obeys (q - p)^3 e = 0. Euler's method fails at w0 h = 3. */
TEST(the_observer_has_three_poles_at_its_bandwidth) {
    const double cases[][2] = {{5, 0.01}, {300, 0.01}, {2, 0.1}};
    for (int c = 0; c < HALO_COUNT(cases); c++) {
        const double bandwidth = cases[c][0], h = cases[c][1], p = exp(-bandwidth * h);
        halo_leso z = {0};
        double e[12];
        for (int k = 0; k < HALO_COUNT(e); k++) {
            const double t = k * h; /* an input of 2 and a disturbance of -0.7 */
            halo_leso_correct(&z, 1 + 0.5 * t + 1.3 * t * t / 2 - z.position, bandwidth, h);
            e[k] = z.disturbance + 0.7;
            halo_leso_predict(&z, 2, h);
            if (k >= 3)
                assert_near(e[k] - 3 * p * e[k - 1] + 3 * p * p * e[k - 2] - p * p * p * e[k - 3], 0, 1e-9);
        }
    }
}

#define HOLD "adrc-survey", "reference=[{y: 1, yaw: 3}]", "start=[0, 1, 0, 3]", "duration=40", "score.from=39"

TEST(a_constant_load_is_estimated_and_rejected_exactly) {
    const char *const load = "disturbances=[{frame: world, x: 40, y: -25, z: 10, yaw: 3}]";
    const char *const sensors[] = {NULL, "sensors.position.rate=10",
                                   "sensors.position={dropout_rate: 1, dropout_time: 0.2}"};
    for (int s = 0; s < HALO_COUNT(sensors); s++) {
        const scores held = fly("ladrc", SCENARIO(HOLD, load, "episodes=1", sensors[s]));
        for (int k = 0; k < HALO_ADRC_AXES; k++)
            assert_below(held.at[HALO_TIMED_MAX_ERROR + k], 1e-9);
    }
    assert_below(fly("neso-dsmc", SCENARIO(HOLD, load)).at[HALO_TIMED_MAX_ERROR], 1e-6);
}

TEST(without_integrals_the_pid_sags_by_the_load_over_its_gain) {
    const scores held = fly("pid", SCENARIO(HOLD, "disturbances=[{x: 30, z: 6}]", "pid.ki=0", "pid.kd=500"));
    assert_near(held.at[HALO_TIMED_MAE], 30.0 / 150 * -cos(3), 1e-4);
    assert_near(held.at[HALO_TIMED_MAE + 2], 6.0 / 300, 1e-5);
}

/* Without feed-forward, e'' + 2 wc e' + wc^2 e = r'', so a sine leaves an error of w^2 / (w^2 + wc^2) of itself. */
TEST(feed_forward_removes_the_error_of_following_a_sine) {
#define SINE \
    "adrc-survey", "reference=[{y: 1, z: 0.01 * sin(pi * t / 4)}]", "duration=20", "score.from=12", "disturbances=[]"
    const double squared = HALO_PI * HALO_PI / 16, expected = 0.01 * squared / (squared + 4) / sqrt(2);
    const int z = HALO_TIMED_RMSE + 2;
    assert_near(fly("ladrc", SCENARIO(SINE, "ladrc.observer_bandwidth=50")).at[z], expected, 0.01 * expected);
    assert_below(fly("ladrc", SCENARIO(SINE, "ladrc.observer_bandwidth=50", "ladrc.feed_forward=true")).at[z],
                 0.01 * expected);
}

#define FAST(controller, observer) "ladrc.controller_bandwidth=" #controller, "ladrc.observer_bandwidth=" #observer

/* The figures are those of an independent prototype. */
TEST(rms_errors_are_within_five_percent_of_the_reference_figures) {
    static const struct {
        const char *controller, *words[6];
        double rmse[HALO_ADRC_AXES];
    } cases[] = {
        {"pid", {"adrc-helix"}, {0.654, 0.695, 0.066, 0.130}},
        {"pid", {"adrc-survey"}, {0.475, 0.321, 0.080, 0.0087}},
        {"ladrc", {"adrc-helix"}, {0.0433, 0.0473, 0.0024, 0.123}},
        {"ladrc", {"adrc-survey"}, {0.0108, 0.0087, 0.0082, 0.0053}},
        {"ladrc", {"adrc-survey", FAST(13, 50)}, {2.0e-4, 6.9e-5, 3.0e-4, 2.7e-4}},
        {"ladrc", {"adrc-helix", FAST(20, 100), "ladrc.feed_forward=true"}, {4.2e-6, 4.6e-6, 1.0e-6, 5.2e-5}},
        {"neso-dsmc", {"adrc-survey"}, {0.0050, 0.0028, 0.0042, 0.0038}},
    };
    for (int c = 0; c < HALO_COUNT(cases); c++) {
        const scores flown = fly(cases[c].controller, scenario_with(cases[c].words));
        for (int k = 0; k < HALO_ADRC_AXES; k++)
            assert_near(flown.at[HALO_TIMED_RMSE + k], cases[c].rmse[k], 0.05 * cases[c].rmse[k]);
    }
    const scores noisy =
        fly("ladrc", SCENARIO("adrc-noisy", "episodes=3", "ladrc.observer_bandwidth=[2, 2, 2.8, 6.2]"));
    assert_near(noisy.at[HALO_TIMED_COST], 0.146, 0.05 * 0.146);
}

TEST(ladrc_flies_each_vehicle_round_corners_and_stops_in_a_current) {
    const char *const survey =
        "route.points=[[0, 0, 5], [2, 0, 5], {north: 2, east: 2, down: 5, dwell: 3}, [2, 2, 6], [2, 0.5, 6]]";
    for (int v = 0; v < VEHICLES; v++) {
        const halo_scenario_changes changes = {
            .vehicle = vehicle_name(v), .settings = (const char *[]){survey, "episodes=2"}, .setting_count = 2};
        halo_scenario *scenario;
        assert_ok(halo_scenario_load("track", &changes, &scenario, &message));
        assert_below(fly("ladrc", scenario).at[HALO_METRIC_MEAN_ERROR], 0.01);
    }
}

TEST(a_pose_that_is_not_finite_stops_the_thrusters_for_one_decision) {
    const char *const names[] = {"pid", "ladrc", "neso-dsmc"};
    halo_scenario *scenario = SCENARIO("adrc-noisy");
    for (int c = 0; c < HALO_COUNT(names); c++) {
        halo_controller_callbacks controller;
        assert_ok(halo_classical_for(names[c], scenario)->build(scenario, &scenario->memory, &controller, &message));
        void *own = halo_arena_take(&scenario->memory, 1, controller.state_size);
        for (int call = 0; call < 3; call++) {
            const halo_measurement measurement = {.position = {call == 1 ? NAN : 0},
                                                  .attitude = {1},
                                                  .fresh = {true, true, true},
                                                  .setpoint.pose = {0.1}};
            double commands[1][HALO_MAX_THRUSTERS] = {{1}};
            controller.act(controller.context, 1, &own, &measurement, commands, NULL);
            assert_between(commands[0][0], call == 1 ? 0 : 0.01, call == 1 ? 0 : 1);
        }
    }
    halo_scenario_free(scenario);
}

TEST(actions_span_the_range_of_bandwidths_geometrically) {
    const halo_ddpg_ladrc controller = {.settings.observer_bandwidth = {0.5, 8}, .steps_per_action = 50};
    halo_ddpg_ladrc_state own = {0};
    halo_ddpg_ladrc_apply(&controller, &own, (const float[]){-1, 0, 0.5F, 1});
    const double expected[] = {0.5, 2, 4, 8};
    for (int k = 0; k < HALO_ADRC_AXES; k++)
        assert_near(own.bandwidths[k], expected[k], 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_observer_has_three_poles_at_its_bandwidth),
        cmocka_unit_test(a_constant_load_is_estimated_and_rejected_exactly),
        cmocka_unit_test(without_integrals_the_pid_sags_by_the_load_over_its_gain),
        cmocka_unit_test(feed_forward_removes_the_error_of_following_a_sine),
        cmocka_unit_test(rms_errors_are_within_five_percent_of_the_reference_figures),
        cmocka_unit_test(ladrc_flies_each_vehicle_round_corners_and_stops_in_a_current),
        cmocka_unit_test(a_pose_that_is_not_finite_stops_the_thrusters_for_one_decision),
        cmocka_unit_test(actions_span_the_range_of_bandwidths_geometrically),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
