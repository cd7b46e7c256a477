/* The three classical controllers in closed loop. */
#include "control/vehicles.h"

#include "base/status.h"
#include "model/thruster.h"
#include "sim/controllers/classical.h"
#include "sim/evaluate.h"
#include "sim/keys/classical_keys.h"
#include "sim/track.h"

#include <stdio.h>

enum { FIRST_ROWS = 3 }; /* of sim/controllers/classical.c: pid, mpc and mpc-nominal */

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const STRAIGHT = "route.points=[[0, 0, 5], [7, 0, 5]]";
/* A right angle, a wait, a vertical leg and a reversal. */
static const char *const SURVEY =
    "route.points=[[0, 0, 5], [2, 0, 5], {north: 2, east: 2, down: 5, dwell: 3}, [2, 2, 6], [2, 0.5, 6]]";

static halo_scenario *load(const char *name, int vehicle, const char *const *settings) {
    halo_scenario_changes changes = {.vehicle = vehicle_name(vehicle), .settings = settings};
    while (settings[changes.setting_count])
        changes.setting_count++;
    halo_scenario *scenario;
    halo_message message;
    if (halo_scenario_load(name, &changes, &scenario, &message) != HALO_OK)
        fail_msg("%s", message.text);
    scenario->episodes = 1;
    return scenario;
}

typedef struct {
    halo_ending ending;
    double at[HALO_TRACK_METRICS];
} episode_score;

/* Frees the scenario. */
static episode_score fly(const char *controller, halo_scenario *scenario) {
    halo_controller_callbacks callbacks;
    halo_evaluation evaluation = {0};
    halo_message message;
    assert_int_equal(halo_classical_named(controller)->build(scenario, &scenario->memory, &callbacks, &message),
                     HALO_OK);
    assert_int_equal(halo_evaluate(scenario, &callbacks, HALO_STREAM_TUNING, NULL, &evaluation, &message), HALO_OK);
    episode_score score = {.ending = evaluation.endings[0]};
    memcpy(score.at, halo_score(&evaluation, 0), sizeof score.at);
    halo_arena_free(&evaluation.memory);
    halo_scenario_free(scenario);
    return score;
}

static episode_score arrive(const char *controller, halo_scenario *scenario) {
    const episode_score score = fly(controller, scenario);
    if (score.ending != HALO_END_GOAL)
        fail_msg("%s ended as %d after %.1f m and %.1f s", controller, score.ending, score.at[HALO_METRIC_PROGRESS],
                 score.at[HALO_METRIC_DURATION]);
    return score;
}

TEST(each_vehicle_flies_a_survey_in_a_current) {
    const char *const *settings = SETTINGS(SURVEY, "mpc.steps_per_decision=6", "mpc_nominal.steps_per_decision=6");
    for (int vehicle = 0; vehicle < VEHICLES; vehicle++) {
        assert_below(arrive("pid", load("track", vehicle, settings)).at[HALO_METRIC_MEAN_ERROR], 0.02);
        assert_below(arrive("mpc", load("track", vehicle, settings)).at[HALO_METRIC_MEAN_ERROR], 0.005);
        assert_below(arrive("mpc-nominal", load("track", vehicle, settings)).at[HALO_METRIC_MEAN_ERROR], 0.4);
    }
}

TEST(the_nominal_mpc_is_close_in_still_water_and_soft_in_a_current) {
    const episode_score calm = arrive("mpc-nominal", load("track-calm", MARINEGYM, SETTINGS("route.length=14")));
    assert_below(calm.at[HALO_METRIC_MEAN_ERROR], 0.03);
    assert_near(calm.at[HALO_METRIC_SPEED], 0.85, 0.04);
    const char *const *abeam = SETTINGS(STRAIGHT, "current.bearing_deg=90", "current.speed=0.3");
    assert_between(arrive("mpc-nominal", load("track", MARINEGYM, abeam)).at[HALO_METRIC_MEAN_ERROR], 0.2, 0.7);
}

/* The thrusters give 29.7 N ahead, which drag equals at 1.17 m/s through the water: 0.77 m/s over ground. */
TEST(a_head_current_that_saturates_the_thrusters_costs_speed_and_not_the_route) {
    const char *const *settings = SETTINGS("route.points=[[0, 0, 5], [25, 0, 5]]", "current.bearing_deg=170",
                                           "current.speed=0.4", "current.dip_deg=0");
    for (int i = 0; i < 2; i++) {
        const episode_score score = arrive(i ? "mpc" : "pid", load("track", MARINEGYM, settings));
        assert_below(score.at[HALO_METRIC_MEAN_ERROR], 0.005);
        assert_between(score.at[HALO_METRIC_SPEED], 0.66, 0.85);
        assert_below(score.at[HALO_METRIC_COMMAND_CHANGE], 0.01);
    }
}

static void lock_tilt(halo_vehicle *vehicle) { vehicle->locked[3] = vehicle->locked[4] = true; }

static void slow_the_thrusters(halo_vehicle *vehicle) {
    for (int t = 0; t < vehicle->thruster_count; t++)
        vehicle->thrusters[t].lag = 0.3;
}

static void double_the_thrusters(halo_vehicle *vehicle) {
    memcpy(vehicle->thrusters + 8, vehicle->thrusters, 8 * sizeof *vehicle->thrusters);
    vehicle->thruster_count = 16;
}

/* Two ahead and one down: it cannot sway, roll or pitch. */
static void leave_three_thrusters(halo_vehicle *vehicle) {
    const halo_thruster kind = {.forward = 50, .reverse = 40, .linear_share = 0.6, .lag = 0.05};
    vehicle->thruster_count = 3;
    for (int t = 0; t < 3; t++) {
        vehicle->thrusters[t] = kind;
        vehicle->thrusters[t].position[1] = 0.15 * (t - 1);
        vehicle->thrusters[t].direction[t == 1 ? 2 : 0] = 1;
    }
}

TEST(the_defaults_suit_other_kinds_of_vehicle) {
    const char *const names[] = {"pid", "mpc", "mpc-nominal", "ladrc"};
    void (*const changes[])(halo_vehicle *) = {lock_tilt, slow_the_thrusters, double_the_thrusters,
                                               leave_three_thrusters};
    for (int i = 0; i < HALO_COUNT(changes); i++) {
        for (int c = 0; c < HALO_COUNT(names); c++) {
            halo_scenario *scenario = load("track-calm", LOPSIDED, SETTINGS("route.length=7", "route.leg=3"));
            halo_message message;
            changes[i](&scenario->vehicle);
            assert_int_equal(halo_scenario_prepare(scenario, &message), HALO_OK);
            assert_below(arrive(names[c], scenario).at[HALO_METRIC_MEAN_ERROR],
                         changes[i] == leave_three_thrusters ? 0.1 : 0.03);
        }
    }
}

TEST(the_mpc_keeps_its_clearance_where_the_pid_collides) {
    const char *const spheres[] = {
        "obstacles.spheres=[{center: [3.5, 0, 5], radius: 0.5}]",   /* dead ahead */
        "obstacles.spheres=[{center: [3.5, 0, 4.8], radius: 0.5}]", /* the nearer side is shut by the seabed */
        "obstacles.spheres=[{center: [3.5, 0.5, 5], radius: 0.4}, {center: [3.5, -0.5, 5], radius: 0.4}]", /* a gate */
        "obstacles.spheres=[{center: [2.5, 0.2, 5], radius: 0.4}, {center: [4.5, -0.2, 5], radius: 0.4}]", /* a slalom
                                                                                                            */
        "obstacles.spheres=[{center: [3, 0.2, 5], radius: 0.4}, {center: [3.6, -0.2, 5], radius: 0.4}]",   /* a heap */
    };
    for (int i = 0; i < HALO_COUNT(spheres); i++) {
        const char *const *settings = SETTINGS(STRAIGHT, spheres[i], "mpc.clearance=0.1",
                                               "obstacles.planes=[{point: [0, 0, 5.6], normal: [0, 0, -1]}]");
        assert_between(arrive("mpc", load("track", MARINEGYM, settings)).at[HALO_METRIC_CLEARANCE], 0.07, 0.13);
        assert_int_equal(fly("pid", load("track", MARINEGYM, settings)).ending, HALO_END_COLLISION);
    }
}

TEST(the_mpc_stays_above_a_seabed_that_the_route_dips_into) {
    const char *const *settings = SETTINGS("route.points=[[0, 0, 5], [3, 0, 6], [6, 0, 5]]",
                                           "obstacles.planes=[{point: [0, 0, 5.8], normal: [0, 0, -1]}]");
    assert_between(arrive("mpc", load("track", MARINEGYM, settings)).at[HALO_METRIC_CLEARANCE], 0.03, 0.07);
}

TEST(the_mpc_passes_a_sphere_on_a_corner_and_on_a_vertical_leg) {
    const char *const routes[] = {"route.points=[[0, 0, 5], [3, 0, 5], [3, 3, 5]]",
                                  "route.points=[[3, 0, 2], [3, 0, 8]]"};
    for (int i = 0; i < HALO_COUNT(routes); i++) {
        const char *const *settings = SETTINGS(routes[i], "obstacles.spheres=[{center: [3, 0, 5], radius: 0.4}]");
        assert_above(arrive("mpc", load("track", MARINEGYM, settings)).at[HALO_METRIC_CLEARANCE], 0.03);
    }
}

static double energy_with(const halo_classical *controller, const char *setting) {
    const char *const sphere = "obstacles.spheres=[{center: [1.5, 0.7, 5.1], radius: 0.4}]";
    const char *const route = "route.points=[[0, 0, 5], [2, 0, 5], [4, 1, 6]]";
    return fly(controller->name, load("track", MARINEGYM, SETTINGS(route, sphere, "limits.time=1.5", setting)))
        .at[HALO_METRIC_ENERGY];
}

TEST(every_key_changes_the_flight) {
    const halo_key *const tables[] = {halo_pid_keys, halo_mpc_keys, HALO_MPC_NOMINAL_KEYS};
    for (int c = 0; c < FIRST_ROWS; c++) {
        const halo_classical *controller = halo_classical_at(c);
        const double usual = energy_with(controller, NULL);
        for (const halo_key *key = tables[c]; key->name; key++) {
            char setting[96];
            snprintf(setting, sizeof setting, "%s.%s=%s", controller->group, key->name,
                     key->type == HALO_KEY_WHOLE ? "5" : "0.7");
            if (!(fabs(energy_with(controller, setting) / usual - 1) > 1e-6))
                fail_msg("%s changes nothing", setting);
        }
    }
}

/* A vehicle under way on the straight route. */
static halo_measurement under_way(const halo_scenario *scenario) {
    return (halo_measurement){.position = {2, 0, 5},
                              .attitude = {1},
                              .velocity = {scenario->cruise},
                              .route = &scenario->drawn,
                              .route_time = 2 / scenario->cruise};
}

TEST(a_measurement_that_is_not_finite_stops_the_thrusters_for_one_decision) {
    for (int c = 0; c < FIRST_ROWS; c++) {
        halo_scenario *scenario = load("track", HEAVY, SETTINGS(STRAIGHT));
        halo_controller_callbacks controller;
        halo_message message;
        assert_int_equal(halo_classical_at(c)->build(scenario, &scenario->memory, &controller, &message), HALO_OK);
        void *memory = halo_arena_take(&scenario->memory, 1, controller.state_size);
        void *scratch = halo_arena_take(&scenario->memory, 1, controller.scratch_size);
        for (int call = 0; call < 3; call++) {
            double commands[1][HALO_MAX_THRUSTERS];
            halo_measurement measurement = under_way(scenario);
            if (call == 1)
                measurement.position[1] = measurement.velocity[0] = NAN;
            controller.act(controller.context, 1, &memory, &measurement, commands, scratch);
            assert_between(commands[0][2], call == 1 ? 0 : 0.1, call == 1 ? 0 : 1);
        }
        halo_scenario_free(scenario);
    }
}

/* The rear pair push forward and the front pair, which face aft, reverse: 4 F cos(45 degrees) = X. */
TEST(the_public_allocation_gives_the_load_asked_for) {
    halo_scenario *scenario = load("track", HEAVY, SETTINGS(STRAIGHT));
    double commands[HALO_MAX_THRUSTERS];
    halo_scenario_allocate(scenario, (double[6]){40}, commands);
    for (int t = 0; t < 4; t++)
        assert_near(thrust_of(&scenario->vehicle.thrusters[t], commands[t]), (t < 2 ? -10 : 10) * sqrt(2), 1e-3);
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_vehicle_flies_a_survey_in_a_current),
        cmocka_unit_test(the_nominal_mpc_is_close_in_still_water_and_soft_in_a_current),
        cmocka_unit_test(a_head_current_that_saturates_the_thrusters_costs_speed_and_not_the_route),
        cmocka_unit_test(the_defaults_suit_other_kinds_of_vehicle),
        cmocka_unit_test(the_mpc_keeps_its_clearance_where_the_pid_collides),
        cmocka_unit_test(the_mpc_stays_above_a_seabed_that_the_route_dips_into),
        cmocka_unit_test(the_mpc_passes_a_sphere_on_a_corner_and_on_a_vertical_leg),
        cmocka_unit_test(every_key_changes_the_flight),
        cmocka_unit_test(a_measurement_that_is_not_finite_stops_the_thrusters_for_one_decision),
        cmocka_unit_test(the_public_allocation_gives_the_load_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
