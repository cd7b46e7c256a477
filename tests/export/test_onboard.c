/* A controller and its mission, as they run on a vehicle. */
#include "export/boarding.h"
#include "halocline/export.h"
#include "scenarios.h"
#include "study/controllers.h"

#include <ftw.h>
#include <stdlib.h>

typedef struct {
    halo_scenario *scenario;
    halo_controller *controller;
    halo_onboard onboard;
    void *memory;
} vehicle;

static vehicle board(const char *controller, halo_scenario *scenario) {
    vehicle v = {.scenario = scenario};
    assert_ok(halo_controller_load(controller, scenario, &v.controller, &message));
    assert_ok(halo_onboard_build(scenario, &v.controller->callbacks, &v.controller->memory, &v.onboard, &message));
    v.memory = halo_arena_take(&v.controller->memory, 1, halo_onboard_size(&v.onboard));
    halo_onboard_init(&v.onboard, v.memory);
    return v;
}

static void leave(vehicle *v) {
    halo_controller_free(v->controller);
    halo_scenario_free(v->scenario);
}

static halo_input at(double time, double north) {
    return (halo_input){.time = time, .position = {north, 0, 2}, .attitude = {1}, .fresh = {1, 1, 1, 1, 1}};
}

static halo_output step(vehicle *v, halo_input input) {
    halo_output output;
    halo_onboard_step(&v->onboard, v->memory, &input, &output);
    return output;
}

#define STRAIGHT "route.points=[{north: 0, east: 0, down: 2}, {north: 4, east: 0, down: 2}]"

TEST(a_bad_input_stops_the_thrusters_and_leaves_no_trace) {
    vehicle clean = board("pid", SCENARIO("field", STRAIGHT)), spoilt = board("pid", SCENARIO("field", STRAIGHT));
    for (int i = 0; i < 50; i++) {
        const halo_output refused = step(&spoilt, i % 2 ? at(0.02 * i, NAN) : at(INFINITY, 0));
        assert_true(refused.fault);
        assert_memory_equal(refused.commands, (double[HALO_MAX_THRUSTERS]){0}, sizeof refused.commands);
        const halo_output wanted = step(&clean, at(0.02 * i, 0.005 * i)), got = step(&spoilt, at(0.02 * i, 0.005 * i));
        assert_false(got.fault);
        assert_above(fabs(got.commands[0]), 0.01);
        assert_memory_equal(got.commands, wanted.commands, sizeof got.commands);
    }
    leave(&clean);
    leave(&spoilt);
}

/* The first four thrusters push ahead when their commands are (-, -, +, +). */
TEST(the_goal_is_held_from_either_side) {
    vehicle v = board("pid", SCENARIO("field", STRAIGHT, "pid.integral_share=0"));
    int i = 0;
    for (; i <= 400; i++)
        assert_true(!step(&v, at(0.02 * i, 0.01 * i)).finished || i > 390);
    for (; i < 1000; i++)
        step(&v, at(0.02 * i, 4));
    const halo_output beyond = step(&v, at(20, 4.3)), short_of = step(&v, at(20.02, 3.7));
    assert_true(beyond.finished && short_of.finished);
    assert_below(beyond.commands[2], -0.1);
    assert_above(short_of.commands[2], 0.1);
    leave(&v);
}

TEST(demands_give_the_commands_through_the_mixer) {
    vehicle v = board("lqr", SCENARIO("field", STRAIGHT, "vehicle=bluerov2-heavy-ardusub"));
    halo_input input = at(0, 0);
    input.position[2] -= 0.1;
    const halo_output output = step(&v, input);
    assert_above(output.demands[0], 0.01); /* ahead */
    assert_above(output.demands[2], 0.01); /* down */
    for (int t = 0; t < 8; t++) {
        double sum = 0;
        for (int i = 0; i < 6; i++)
            sum += v.onboard.mixer->factor[t][i] * output.demands[i];
        assert_near(output.commands[t], sum, 1e-12);
    }
    leave(&v);
}

TEST(charted_spheres_come_into_view_after_those_sensed) {
    vehicle v = board("mpc", SCENARIO("field", STRAIGHT, "obstacles.spheres=[{center: [3, 2, 2], radius: 0.5}]",
                                      "obstacles.range=3"));
    const halo_sphere sensed[2 * HALO_MAX_SPHERES] = {{{1, 1, 1}, 0.25}};
    halo_mission_state mission = {0};
    halo_measurement seen;
    halo_input input = at(0, 0.7);
    halo_guide(&v.onboard.mission, &mission, &input, &seen);
    assert_int_equal(seen.sphere_count, 0);
    input = at(1, 0.8);
    input.spheres = sensed;
    input.sphere_count = 1;
    halo_guide(&v.onboard.mission, &mission, &input, &seen);
    assert_int_equal(seen.sphere_count, 2);
    assert_near(seen.spheres[0].radius + 2 * seen.spheres[1].radius, 1.25, 0);
    input.sphere_count = 2 * HALO_MAX_SPHERES;
    halo_guide(&v.onboard.mission, &mission, &input, &seen);
    assert_int_equal(seen.sphere_count, HALO_MAX_SPHERES);
    leave(&v);
}

/* The clock starts anywhere, and jitters. */
TEST(knots_give_a_curve_with_a_jump_and_then_hold_its_end) {
    vehicle v = board("ladrc", SCENARIO("adrc-helix", "duration=60", "score.from=0",
                                        "reference=[{x: 'sin(0.3 * t) + (t > 20.005 ? 1 : 0)', y: 0, z: 0, yaw: 0}]"));
    assert_below(v.onboard.mission.knot_count, 200);
    halo_mission_state mission = {0};
    for (int i = 0; i < 6100; i++) {
        const double t = fmin(0.01 * i, 60), moving = i < 6000;
        const halo_input input = at(1e5 + 0.01 * i + 0.002 * sin(i), 0);
        halo_measurement seen;
        assert_true(halo_guide(&v.onboard.mission, &mission, &input, &seen));
        assert_near(seen.setpoint.pose[0], sin(0.3 * t) + (t > 20.005), 2e-7);
        assert_near(seen.setpoint.rate[0], moving * 0.3 * cos(0.3 * t), 2e-7);
        assert_near(seen.setpoint.acceleration[0], moving * -0.09 * sin(0.3 * t), 2e-7);
        assert_int_equal(mission.finished, !moving);
    }
    leave(&v);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place) {
    (void)about, (void)type, (void)place;
    return remove(path);
}

/* tests/python/test_export.py builds and runs what it writes. */
TEST(an_export_fills_an_empty_folder_once) {
    char folder[] = "/tmp/halocline-export-XXXXXX", *report;
    const halo_scenario_changes changes = {.settings = (const char *[]){"limits.time=2"}, .setting_count = 1};
    const halo_export_options options = {.out = mkdtemp(folder), .scenario = "field-obstacles", .changes = &changes};
    assert_ok(halo_export("mpc", &options, &report, &message));
    assert_contains(report, "its 34 steps");
    free(report);
    halo_message message;
    assert_int_equal(halo_export("pid", &options, &report, &message), HALO_BAD_INPUT);
    assert_contains(message.text, "is not empty");
    assert_int_equal(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_input_stops_the_thrusters_and_leaves_no_trace),
        cmocka_unit_test(the_goal_is_held_from_either_side),
        cmocka_unit_test(demands_give_the_commands_through_the_mixer),
        cmocka_unit_test(charted_spheres_come_into_view_after_those_sensed),
        cmocka_unit_test(knots_give_a_curve_with_a_jump_and_then_hold_its_end),
        cmocka_unit_test(an_export_fills_an_empty_folder_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
