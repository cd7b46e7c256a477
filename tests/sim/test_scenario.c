#include "sim/conditions.h"
#include "sim/routes.h"

static halo_message message;

static halo_scenario prepared(halo_scenario scenario) {
    assert_int_equal(halo_conditions_prepare(&scenario, &message), HALO_OK);
    assert_int_equal(halo_scenario_prepare(&scenario, &message), HALO_OK);
    return scenario;
}

static const char *only_note(const halo_scenario *scenario) {
    assert_int_equal(scenario->notes.count, 1);
    return scenario->notes.text[0];
}

TEST(a_speed_that_can_be_held_is_kept_without_a_word) {
    const halo_scenario scenario = prepared(planning_scenario());
    assert_near(scenario.cruise, 0.85, 0);
    assert_int_equal(scenario.notes.count, 0);
    assert_null(scenario.drawn.samples);
}

TEST(too_high_a_speed_is_slowed_and_the_time_limit_grows_to_match) {
    halo_scenario scenario = planning_scenario();
    scenario.speed = 2;
    scenario.current.swing = 0.1;
    scenario.limits.time = 80;
    scenario = prepared(scenario);
    const double top = terminal_speed(&scenario.vehicle, 0, 2 * (11.6 + 9.4) * sqrt(0.5));
    assert_near(scenario.cruise, top - 0.75 * 0.5, 1e-4);
    assert_contains(only_note(&scenario), "from 2.00 to 0.80 m/s");
    assert_near(halo_scenario_time_limit(&scenario, &scenario.drawn) * scenario.cruise, 80 * 2, 1e-9);
}

TEST(a_hull_that_cannot_control_its_pitch_is_kept_from_rearing) {
    halo_scenario scenario = planning_scenario();
    scenario.vehicle.thruster_count = 6;
    scenario.vehicle.thrusters[4].position[0] = scenario.vehicle.thrusters[5].position[0] = 0;
    scenario = prepared(scenario);
    assert_near(scenario.cruise, sqrt(11.5 * 9.81 * 0.01 / (14.57 - 5.5)) - 0.25 * 0.4, 1e-9);
    assert_contains(only_note(&scenario), "cannot control its pitch");
}

TEST(the_stock_scenario_keeps_its_speed) {
    halo_scenario *track;
    assert_int_equal(halo_scenario_load("track", NULL, &track, &message), HALO_OK);
    assert_near(track->cruise, 0.85, 0);
    assert_int_equal(track->notes.count, 0);
    halo_scenario_free(track);
}

TEST(an_overwhelming_current_is_noted) {
    halo_scenario scenario = planning_scenario();
    scenario.speed = 0.3;
    scenario.current.speed[1] = 1.5;
    scenario = prepared(scenario);
    assert_near(scenario.cruise, 0.3, 0);
    assert_contains(only_note(&scenario), "The current reaches 1.50 m/s");
}

TEST(a_mass_that_sinks_or_floats_the_vehicle_is_noted) {
    halo_scenario scenario = planning_scenario();
    scenario.mass_scale[1] = 1.4;
    halo_scenario result = prepared(scenario);
    assert_contains(only_note(&result), "cannot hold its depth at 1.4 times");
    scenario.mass_scale[0] = 0.5;
    scenario.mass_scale[1] = 1;
    result = prepared(scenario);
    assert_contains(only_note(&result), "cannot hold its depth at 0.5 times");
}

TEST(a_vehicle_that_cannot_turn_is_noted) {
    halo_scenario scenario = planning_scenario();
    scenario.vehicle.locked[5] = true;
    scenario = prepared(scenario);
    assert_contains(only_note(&scenario), "cannot turn");
}

TEST(a_vehicle_that_cannot_move_forward_is_refused) {
    halo_scenario scenario = planning_scenario();
    for (int t = 0; t < 4; t++)
        get_lane3((vec3){0, 1, 0}, 0, scenario.vehicle.thrusters[t].direction);
    assert_int_equal(halo_scenario_prepare(&scenario, &message), HALO_BAD_INPUT);
    assert_contains(message.text, "small-rov cannot move forward");

    scenario = planning_scenario();
    scenario.vehicle.thruster_count = 4;
    remove_righting(&scenario.vehicle);
    assert_int_equal(halo_scenario_prepare(&scenario, &message), HALO_BAD_INPUT);
    assert_contains(message.text, "stay level");
}

TEST(a_users_route_is_planned_and_has_time_for_its_length_and_dwells) {
    halo_waypoint points[] = {POINT(0, 0, 0), POINT(85, 0, 0, .dwell = 20), POINT(170, 0, 0)};
    halo_scenario scenario = planning_scenario();
    scenario.route.points = points;
    scenario.route.point_count = HALO_COUNT(points);
    scenario = prepared(scenario);
    assert_int_equal(scenario.notes.count, 0);
    /* Braking and starting again add a few seconds. */
    assert_between(halo_scenario_time_limit(&scenario, &scenario.drawn) - (2 * 170 / 0.85 + 20 + 30), 0, 8);

    points[1].speed = 3;
    points[2].speed = 0.01;
    scenario = prepared(scenario);
    assert_int_equal(scenario.notes.count, 2);
    assert_contains(scenario.notes.text[0], "up to 3 m/s");
    assert_contains(scenario.notes.text[1], "as little as 0.01 m/s");
    assert_above(halo_scenario_time_limit(&scenario, &scenario.drawn), 2 * 85 / 0.1);
    halo_arena_free(&scenario.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_speed_that_can_be_held_is_kept_without_a_word),
        cmocka_unit_test(too_high_a_speed_is_slowed_and_the_time_limit_grows_to_match),
        cmocka_unit_test(a_hull_that_cannot_control_its_pitch_is_kept_from_rearing),
        cmocka_unit_test(the_stock_scenario_keeps_its_speed),
        cmocka_unit_test(an_overwhelming_current_is_noted),
        cmocka_unit_test(a_mass_that_sinks_or_floats_the_vehicle_is_noted),
        cmocka_unit_test(a_vehicle_that_cannot_turn_is_noted),
        cmocka_unit_test(a_vehicle_that_cannot_move_forward_is_refused),
        cmocka_unit_test(a_users_route_is_planned_and_has_time_for_its_length_and_dwells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
