/* The envelope against force balances worked by hand, and against the simulated hull. */
#include "model/envelope.h"
#include "model/vehicles.h"

static const vec3 AHEAD = {1, 0, 0}, ABEAM = {0, 1, 0}, DOWN = {0, 0, 1}, UP = {0, 0, -1};
static const double SURGE_THRUST = 2 * (11.6 + 9.4) * 0.70710678118654752;

static halo_envelope envelope_of(const halo_vehicle *vehicle, double mass_scale) {
    halo_envelope envelope;
    halo_envelope_init(&envelope, vehicle, vehicle->water_density, mass_scale);
    return envelope;
}

/* Two vertical thrusters abreast leave pitch free. */
static halo_vehicle six_thruster_rov(void) {
    halo_vehicle vehicle = small_rov();
    vehicle.thruster_count = 6;
    vehicle.thrusters[4].position[0] = vehicle.thrusters[5].position[0] = 0;
    return vehicle;
}

TEST(top_speeds_balance_full_thrust_against_drag) {
    const halo_vehicle vehicle = small_rov();
    const halo_envelope envelope = envelope_of(&vehicle, 1);
    assert_near(halo_envelope_speed(&envelope, AHEAD), terminal_speed(&vehicle, 0, SURGE_THRUST), 1e-4);
    assert_near(halo_envelope_speed(&envelope, ABEAM), terminal_speed(&vehicle, 1, SURGE_THRUST), 1e-4);
    assert_near(halo_envelope_speed(&envelope, DOWN), terminal_speed(&vehicle, 2, 4 * 11.6), 1e-4);
    assert_near(halo_envelope_speed(&envelope, UP), terminal_speed(&vehicle, 2, 4 * 9.4), 1e-4);
    assert_near(halo_envelope_turn_rate(&envelope), terminal_speed(&vehicle, 5, SURGE_THRUST * (0.156 + 0.111)), 1e-4);
    assert_near(halo_envelope_acceleration(&envelope, AHEAD), SURGE_THRUST / (11.5 + 5.5), 1e-4);
}

TEST(weight_slows_a_climb_until_depth_cannot_be_held) {
    const halo_vehicle vehicle = small_rov();
    const halo_envelope heavy = envelope_of(&vehicle, 1.2), sinking = envelope_of(&vehicle, 1.4);
    assert_true(heavy.holds_depth);
    assert_near(halo_envelope_speed(&heavy, UP), terminal_speed(&vehicle, 2, 4 * 9.4 - 0.2 * 11.5 * 9.81), 1e-4);
    assert_false(sinking.holds_depth);
    assert_near(halo_envelope_speed(&sinking, AHEAD), terminal_speed(&vehicle, 0, SURGE_THRUST), 1e-4);
}

TEST(an_axis_without_thrust_or_locked_has_no_speed) {
    halo_vehicle vehicle = small_rov();
    vehicle.thruster_count = 4;
    vehicle.locked[1] = true;
    const halo_envelope envelope = envelope_of(&vehicle, 1);
    assert_near(halo_envelope_speed(&envelope, DOWN), 0, 0);
    assert_near(halo_envelope_speed(&envelope, ABEAM), 0, 0);
    assert_above(halo_envelope_speed(&envelope, AHEAD), 0.3);
    assert_true(envelope.holds_depth);
    assert_false(envelope_of(&vehicle, 1.01).holds_depth);
}

/* The pitch, after a minute, of a hull that is towed level at a speed from a tilt of 0.01 rad. */
static double pitch_when_towed(const halo_vehicle *vehicle, double speed) {
    trial t = trial_of(vehicle, 0.01);
    t.motion.attitude = normalised((quaternion){1, {0, 0.005, 0}});
    for (int step = 0; step < 6000; step++) {
        const rotation r = rotation_of(t.motion.attitude);
        t.motion.nu.linear = to_body(&r, (vec3){speed, 0, 0});
        fly(&t, 1);
    }
    return fabs(euler_angles(&t).y);
}

TEST(a_hull_with_free_pitch_is_limited_to_the_speed_at_which_it_rears) {
    halo_vehicle vehicle = six_thruster_rov();
    const halo_envelope envelope = envelope_of(&vehicle, 1);
    for (int axis = 0; axis < 6; axis++)
        assert_int_equal(envelope.controlled[axis], axis != 4);
    const double top = halo_envelope_rearing_speed(&envelope, AHEAD);
    assert_below(pitch_when_towed(&vehicle, 0.9 * top), 0.01);
    assert_above(pitch_when_towed(&vehicle, 1.1 * top), 0.3);

    vehicle.locked[4] = true;
    const halo_envelope locked = envelope_of(&vehicle, 1);
    assert_true(isinf(halo_envelope_rearing_speed(&locked, AHEAD)));
}

TEST(thrust_below_the_drag_may_tilt_a_free_hull_by_thirty_degrees) {
    halo_vehicle vehicle = six_thruster_rov();
    vehicle.added_mass[2][2] = vehicle.added_mass[0][0];
    for (int t = 0; t < 4; t++)
        vehicle.thrusters[t].position[2] = 0.1;
    const halo_envelope envelope = envelope_of(&vehicle, 1);
    const double righting = 11.5 * 9.81 * 0.01;
    assert_near(halo_envelope_speed(&envelope, AHEAD), terminal_speed(&vehicle, 0, 0.5 * righting / 0.1), 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_speeds_balance_full_thrust_against_drag),
        cmocka_unit_test(weight_slows_a_climb_until_depth_cannot_be_held),
        cmocka_unit_test(an_axis_without_thrust_or_locked_has_no_speed),
        cmocka_unit_test(a_hull_with_free_pitch_is_limited_to_the_speed_at_which_it_rears),
        cmocka_unit_test(thrust_below_the_drag_may_tilt_a_free_hull_by_thirty_degrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
