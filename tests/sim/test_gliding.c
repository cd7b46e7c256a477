/* The glider's controllers in closed loop. The sliding-mode figures are those of an independent prototype. */
#include "halocline/halocline.h"
#include "io/files.h"

typedef struct {
    double completed, depth, pitch, settled, pump_travel;
} figures;

/* One episode unless `setting` says otherwise. */
static figures fly(const char *name, const char *controller_name, const char *vehicle, const char *setting) {
    const halo_scenario_changes changes = {
        .vehicle = vehicle, .settings = (const char *[]){"episodes=1", setting}, .setting_count = setting ? 2 : 1};
    halo_scenario *scenario = NULL;
    halo_controller *controller = NULL;
    halo_results *results = NULL;
    assert_ok(halo_scenario_load(name, &changes, &scenario, &message));
    assert_ok(halo_controller_load(controller_name, scenario, &controller, &message));
    assert_ok(halo_simulate(scenario, controller, &(halo_run_options){.threads = 1}, &results, &message));
    const figures got = {halo_results_metric(results, "completion_rate"), halo_results_metric(results, "depth_rmse"),
                         halo_results_metric(results, "pitch_rmse"), halo_results_metric(results, "settled_pitch_rms"),
                         halo_results_metric(results, "pump_travel")};
    halo_results_free(results);
    halo_controller_free(controller);
    halo_scenario_free(scenario);
    return got;
}

TEST(the_sliding_mode_controllers_match_the_prototype) {
    static const struct {
        const char *scenario, *controller;
        double depth, pitch, settled;
    } cases[] = {
        {"glider-uncertain", "smc", 0.0172, 0.0458, 4.3e-4}, {"glider-uncertain", "sd-rlsmc", 0.0171, 0.0459, 3.6e-6},
        {"glider-waves", "smc", 0.0172, 0.0494, 1.0e-2},     {"glider-waves", "rlsmc", 0.0170, 0.0479, 1.2e-4},
        {"glider-current", "smc", 0.0176, 0.0458, 9.5e-4},   {"glider-current", "sd-rlsmc", 0.0174, 0.0458, 1.2e-4},
    };
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        const figures got = fly(cases[i].scenario, cases[i].controller, NULL, NULL);
        assert_near(got.depth / cases[i].depth, 1, 0.03);
        assert_near(got.pitch / cases[i].pitch, 1, 0.03);
        /* With uncertain coefficients, one episode's settled error depends on its draws. */
        assert_near(got.settled / cases[i].settled, 1, strcmp(cases[i].scenario, "glider-uncertain") ? 0.05 : 0.6);
    }
}

TEST(the_printed_actor_law_does_not_learn_the_waves) {
    assert_above(fly("glider-waves", "sd-rlsmc", NULL, "controller.law=paper").settled, 5e-3);
}

/* To dive and climb twice at all, the pump must travel about 1.5. */
TEST(the_default_controller_flies_the_field_with_little_pumping) {
    const figures got = fly("glider-field", NULL, NULL, "episodes=3");
    assert_near(got.completed, 1, 0);
    assert_below(got.depth, 0.22);
    assert_below(got.pitch, 0.032);
    assert_below(got.pump_travel, 3);
}

TEST(it_needs_no_velocity_sensor_and_bears_a_slow_depth_sensor) {
    const figures exact = fly("glider-field", NULL, NULL, NULL);
    assert_near(fly("glider-field", NULL, NULL, "sensors.velocity.noise=1").depth, exact.depth, 0);
    assert_below(fly("glider-field", NULL, NULL, "sensors.depth.rate=0.25").depth, 0.22);
}

TEST(it_flies_another_glider_untuned) {
    const figures got = fly("glider-field", NULL, "slocum", NULL);
    assert_near(got.completed, 1, 0);
    assert_below(got.depth, 0.22);
    assert_below(got.pitch, 0.032);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sliding_mode_controllers_match_the_prototype),
        cmocka_unit_test(the_printed_actor_law_does_not_learn_the_waves),
        cmocka_unit_test(the_default_controller_flies_the_field_with_little_pumping),
        cmocka_unit_test(it_needs_no_velocity_sensor_and_bears_a_slow_depth_sensor),
        cmocka_unit_test(it_flies_another_glider_untuned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
