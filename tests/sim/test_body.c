/* Faults, actuators, scales and disturbances, against the motion of a mass without drag. */
#include "scenarios.h"

#include "math/isa.h"
#include "math/real.h"
#include "sim/flight.h"

#define MASS 332.1 /* kg in surge */
#define BARE                                                                                              \
    "adrc-helix", "vehicle=cleaning-rov", "disturbances=[]", "reference=[{x: 0}]", "score.diverged=1000", \
        "vehicle.linear_drag=[0, 0, 0, 0, 0, 0]", "vehicle.quadratic_drag=[0, 0, 0, 0, 0, 0]"

static const double ahead[HALO_MAX_THRUSTERS] = {0.5}, idle[HALO_MAX_THRUSTERS]; /* 200 N */

static void begin(halo_flight *flight, const halo_scenario *scenario, int number, int count) {
    assert_ok(halo_flight_begin(flight, scenario, halo_stream_random(scenario, HALO_STREAM_EVALUATION), number, count,
                                &message));
}

static halo_measurement hold(halo_flight *flight, const double *commands, double until) {
    for (int i = 0; i < flight->count; i++)
        halo_flight_command(flight, i, commands);
    while (halo_flight_time(flight) < until - 1e-9)
        halo_flight_step(flight);
    halo_measurement measurement;
    halo_flight_measure(flight, flight->count - 1, &measurement);
    measurement.route = NULL;
    return measurement;
}

/* Holds `first` for a second and `then` for another. Frees the scenario. */
static halo_measurement after(halo_scenario *scenario, const double *first, const double *then) {
    halo_flight flight;
    begin(&flight, scenario, 0, 1);
    hold(&flight, first, 1);
    const halo_measurement measurement = hold(&flight, then, 2);
    halo_arena_free(&flight.memory);
    halo_scenario_free(scenario);
    return measurement;
}

/* N s that the vehicle has gained in surge. */
static double impulse(halo_scenario *scenario, const double *first, const double *then) {
    return MASS * after(scenario, first, then).velocity[0];
}

TEST(commands_are_limited_late_and_lagged) {
    const double precise[HALO_MAX_THRUSTERS] = {0.1 + 1e-10};
    assert_near(impulse(SCENARIO(BARE), precise, precise), 800 * precise[0], 1e-10);
    assert_near(impulse(SCENARIO(BARE, "actuators.limit=0.25"), ahead, ahead), 200, 1e-9);
    assert_near(impulse(SCENARIO(BARE, "actuators.delay=0.3"), ahead, ahead), 200 * 1.7, 1e-9);
    assert_near(impulse(SCENARIO(BARE, "actuators.lag=0.5"), ahead, ahead), 200 * (2 - 0.5 * (1 - exp(-4))), 1e-6);
}

TEST(a_thruster_weakens_dies_or_sticks) {
#define FAILING BARE, "fault.thruster=1", "fault.time=0.5"
    assert_near(impulse(SCENARIO(FAILING, "fault.efficiency=0.2"), ahead, ahead), 100 + 0.2 * 300, 1e-9);
    assert_near(impulse(SCENARIO(FAILING, "fault.kind=dead"), ahead, ahead), 100, 1e-9);
    assert_near(impulse(SCENARIO(FAILING, "fault.kind=stuck"), ahead, idle), 400, 1e-9);
    assert_near(impulse(SCENARIO(FAILING, "fault.kind=stuck", "fault.command=-1"), ahead, idle), 100 - 600, 1e-9);
    assert_near(impulse(SCENARIO(FAILING, "fault.thruster=2"), ahead, ahead), 400, 1e-9);
    assert_near(impulse(SCENARIO(FAILING, "fault.distance=0.05"), ahead, ahead), sqrt(2 * 200 * MASS * 0.05), 2);
}

TEST(adaptation_starts_with_the_fault_or_past_the_threshold) {
    assert_true(after(SCENARIO(BARE, "fault.thruster=1", "fault.time=2"), ahead, ahead).adapt);
    assert_false(after(SCENARIO(BARE, "fault.thruster=1", "fault.time=2.01"), ahead, ahead).adapt);
    assert_false(after(SCENARIO(FAILING, "fault.detection=never"), ahead, ahead).adapt);
    assert_false(after(SCENARIO(FAILING, "fault.detection=threshold"), idle, idle).adapt);
    assert_true(after(SCENARIO(FAILING, "fault.detection=threshold"), ahead, ahead).adapt);
}

TEST(episodes_take_the_thrusters_in_turn) {
    halo_scenario *scenario = SCENARIO(BARE, "fault.thruster=[3, 1]");
    assert_int_equal(scenario->episodes, 2);
    for (int number = 0; number < 4; number++) {
        halo_flight flight;
        begin(&flight, scenario, number, 1);
        assert_near(MASS * hold(&flight, ahead, 1).velocity[0], number % 2 ? 0 : 200, 1e-9);
        halo_arena_free(&flight.memory);
    }
    halo_scenario_free(scenario);
}

TEST(the_hull_is_scaled) {
    const halo_measurement m =
        after(SCENARIO(BARE, "mass_scale=1.5", "volume_scale=1.5", "added_mass_scale=2"), ahead, ahead);
    assert_near(m.velocity[0], 400 / (1.5 * 197 + 2 * 135.1), 1e-12);
    assert_near(m.velocity[2], 0, 1e-12);
    const double drag = 3 * 100;
    assert_near(
        after(SCENARIO(BARE, "vehicle.linear_drag=[100, 0, 0, 0, 0, 0]", "drag_scale=3"), ahead, ahead).velocity[0],
        200 / drag * (1 - exp(-2 * drag / MASS)), 1e-9);
}

TEST(disturbances_act_in_their_frame_and_window) {
    assert_near(impulse(SCENARIO(BARE, "disturbances=[{x: 30 * t^2}]"), idle, idle), 80, 1e-3);
    assert_near(impulse(SCENARIO(BARE, "parameters=[{name: on, value: 0.5}]",
                                 "disturbances=[{x: 10}, {x: 100 * on, from: on, until: on + 1}]"),
                        idle, idle),
                20 + 50, 1e-9);
    const halo_measurement facing_east =
        after(SCENARIO(BARE, "start=[0, 0, 0, 1.5707963267948966]", "disturbances=[{frame: world, y: 10 * sin(yaw)}]"),
              idle, idle);
    assert_near(MASS * facing_east.velocity[0], 20, 1e-9);
    assert_near(facing_east.position[0], 0, 1e-9);
    /* A spring, of 1 rad/s. */
    assert_near(after(SCENARIO(BARE, "start=[1, 0, 0, 0]", "disturbances=[{x: -332.1 * x}]"), idle, idle).position[0],
                cos(2), 2e-5);
    assert_near(after(SCENARIO(BARE, "disturbances=[{yaw: 5.94}]"), idle, idle).velocity[5], 0.2, 1e-12);
}

#define ON_A_ROUTE                                                                                                \
    "track-calm", "vehicle=cleaning-rov", "mass_scale=1", "route.points=[[100, 0, 5], [150, 0, 5]]", "step=0.01", \
        "vehicle.linear_drag=[0, 0, 0, 0, 0, 0]", "vehicle.quadratic_drag=[0, 0, 0, 0, 0, 0]"

/* The vector path: the last of four lanes has the fault, and is pushed only past 100.1 m north. */
TEST(every_instruction_set_has_the_same_plant) {
    for (halo_isa isa = HALO_ISA_PORTABLE; isa <= HALO_ISA_AVX512; isa++) {
        halo_isa_limit(isa);
        halo_scenario *scenario =
            SCENARIO(ON_A_ROUTE, "fault.thruster=[2, 3, 2, 1]", "fault.distance=0.1", "fault.efficiency=0.5",
                     "actuators.delay=0.2", "disturbances=[{x: 'x > 100.1 ? 50 : 0'}]");
        halo_flight flight;
        begin(&flight, scenario, 0, 4);
        assert_false(hold(&flight, ahead, 0.5).adapt);
        const halo_measurement m = hold(&flight, ahead, 2);
        const double healthy = sqrt(2 * 0.1 * MASS / 200);
        assert_near(MASS * m.velocity[0], 200 * healthy + (100 + 50) * (1.8 - healthy), 1.5);
        assert_true(m.adapt);
        halo_arena_free(&flight.memory);
        halo_scenario_free(scenario);
    }
}

TEST(the_nearest_point_is_that_of_the_measured_position) {
    halo_scenario *scenario = SCENARIO(ON_A_ROUTE, "sensors.position={rate: 0.5, noise: 0.2}");
    halo_flight flight;
    begin(&flight, scenario, 0, 1);
    const halo_measurement m = hold(&flight, ahead, 3.5);
    assert_near(m.position[0], 100 + 200 / MASS * 2, 0.8);
    assert_near(halo_route_at(&scenario->drawn, m.route_time).position[0], m.position[0], 1e-6);
    halo_arena_free(&flight.memory);
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_are_limited_late_and_lagged),
        cmocka_unit_test(a_thruster_weakens_dies_or_sticks),
        cmocka_unit_test(adaptation_starts_with_the_fault_or_past_the_threshold),
        cmocka_unit_test(episodes_take_the_thrusters_in_turn),
        cmocka_unit_test(the_hull_is_scaled),
        cmocka_unit_test(disturbances_act_in_their_frame_and_window),
        cmocka_unit_test(every_instruction_set_has_the_same_plant),
        cmocka_unit_test(the_nearest_point_is_that_of_the_measured_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
