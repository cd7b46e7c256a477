#include "control/vehicles.h"

#include "control/plant.h"
#include "math/random.h"
#include "model/mixer.h"

static halo_allocator allocator_for(const halo_vehicle *vehicle) {
    halo_plant plant;
    halo_plant_init(&plant, vehicle, vehicle->water_density, 0.01);
    return plant.allocator;
}

/* The load that commands give, from the vehicle's file alone. */
static vec6 load_under(const halo_vehicle *vehicle, const double *commands) {
    vec6 load = {.at = {0}};
    for (int t = 0; t < vehicle->thruster_count; t++) {
        const halo_thruster *thruster = &vehicle->thrusters[t];
        assert_between(commands[t], -1, 1);
        const vec3 force = scale3(thrust_of(thruster, commands[t]), splat3(thruster->direction));
        load.linear = add3(load.linear, force);
        load.angular = add3(load.angular, cross(splat3(thruster->position), force));
    }
    return load;
}

static vec6 achieved(const halo_vehicle *vehicle, vec6 wanted) {
    const halo_allocator allocator = allocator_for(vehicle);
    double shares[HALO_MAX_THRUSTERS], commands[HALO_MAX_THRUSTERS];
    halo_allocate(&allocator, wanted, shares);
    halo_commands_for(&allocator, shares, commands);
    return load_under(vehicle, commands);
}

TEST(the_inverse_curve_undoes_the_curve_and_has_no_jump) {
    for (int i = 0; i <= 4; i++) {
        const halo_thruster thruster = {.forward = 50, .reverse = 40, .dead_band = 0.07, .linear_share = i / 4.};
        for (int newtons = -40; newtons <= 50; newtons++)
            assert_near(thrust_of(&thruster, halo_command_for(&thruster, newtons)), newtons, 1e-12);
        assert_near(halo_command_for(&thruster, 1e-9), 0, 1e-5);
        assert_near(halo_command_for(&thruster, 80), 1, 1e-15);
        assert_near(halo_command_for(&thruster, -80), -1, 1e-15);
    }
}

/* Commands near their limits give loads that a clipped pseudo-inverse misses. */
TEST(any_load_that_some_commands_give_is_met) {
    halo_random random = halo_random_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        const halo_vehicle vehicle = load_vehicle(trial % VEHICLES);
        double commands[HALO_MAX_THRUSTERS];
        for (int t = 0; t < vehicle.thruster_count; t++)
            commands[t] = clamp(halo_random_normal(&random), -1, 1);
        const vec6 wanted = load_under(&vehicle, commands), given = achieved(&vehicle, wanted);
        for (int i = 0; i < 6; i++)
            assert_near(given.at[i], wanted.at[i], 0.01 * vehicle.thrusters[0].forward);
    }
}

TEST(one_to_sixteen_thrusters_share_a_load_evenly) {
    halo_vehicle vehicle = load_vehicle(HEAVY);
    for (int count = 1; count <= HALO_MAX_THRUSTERS; count++) {
        vehicle.thruster_count = count;
        vehicle.thrusters[count - 1] = (halo_thruster){.direction = {1, 0, 0}, .forward = 50, .reverse = 40};
        const halo_allocator allocator = allocator_for(&vehicle);
        double shares[HALO_MAX_THRUSTERS];
        halo_allocate(&allocator, (vec6){.at = {30, 5, 5, 5, 5, 5}}, shares);
        for (int t = 0; t < count; t++)
            assert_near(shares[t], 30. / 50 / count, 1e-6);
    }
}

TEST(surge_gives_way_to_yaw_and_depth) {
    const halo_vehicle vehicle = load_vehicle(HEAVY);
    const vec6 given = achieved(&vehicle, (vec6){.at = {200, 0, 30, 0, 0, 5}});
    assert_between(given.at[0], 90, 130);
    assert_near(given.at[2], 30, 0.5);
    assert_near(given.at[5], 5, 0.5);
}

TEST(an_axis_that_cannot_be_driven_does_not_disturb_the_rest) {
    const halo_vehicle vehicle = load_vehicle(SIX_THRUSTER);
    const vec6 given = achieved(&vehicle, (vec6){.at = {20, 10, -10, 0.5, 100, 1}});
    const double expected[6] = {20, 10, -10, 0.5, 20 * 0.01, 1};
    for (int i = 0; i < 6; i++)
        assert_near(given.at[i], expected[i], 1e-4);
}

/* The horizontal thrusters hang 0.085 m low. With pitch locked, nothing need cancel their moment. */
TEST(no_thrust_is_spent_on_a_locked_axis) {
    halo_vehicle vehicle = load_vehicle(HEAVY);
    vehicle.locked[4] = true;
    assert_near(achieved(&vehicle, (vec6){.at = {40, 0, 0, 0, -3, 0}}).at[4], 40 * 0.085, 1e-4);
}

TEST(a_load_that_is_not_finite_stops_the_thrusters) {
    const halo_vehicle vehicle = load_vehicle(HEAVY);
    const vec6 given = achieved(&vehicle, (vec6){.at = {10, NAN}});
    assert_near(dot6(given, given), 0, 0);
}

/* Half of the trials have a dead thruster, whose command is then free to satisfy the mixer. */
TEST(behind_a_mixer_commands_fit_it_and_still_give_the_load) {
    halo_random random = halo_random_seed(5);
    for (int trial = 0; trial < 200; trial++) {
        halo_vehicle vehicle = load_vehicle(HEAVY);
        vehicle.mixer = 2;
        for (int t = 0; t < 8; t++)
            vehicle.thrusters[t].dead_band = 0; /* whose ramp is inexact */
        halo_allocator allocator = allocator_for(&vehicle);
        const int dead = trial % 16;
        if (dead < 8)
            halo_allocator_weaken(&allocator, dead, 0);
        vec6 wanted;
        for (int i = 0; i < 6; i++)
            wanted.at[i] = halo_random_uniform(&random, -1, 1) * (i < 3 ? 6 : 0.6);
        double shares[HALO_MAX_THRUSTERS], u[HALO_MAX_THRUSTERS];
        halo_allocate(&allocator, wanted, shares);
        halo_commands_for(&allocator, shares, u);
        assert_near(u[0] + u[1] + u[2] + u[3], 0, 1e-12);
        assert_near(u[4] - u[5] - u[6] + u[7], 0, 1e-12);
        if (dead < 8)
            u[dead] = 0;
        const vec6 given = load_under(&vehicle, u);
        for (int i = 0; i < 6; i++)
            assert_near(given.at[i], wanted.at[i], 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(behind_a_mixer_commands_fit_it_and_still_give_the_load),
        cmocka_unit_test(the_inverse_curve_undoes_the_curve_and_has_no_jump),
        cmocka_unit_test(any_load_that_some_commands_give_is_met),
        cmocka_unit_test(one_to_sixteen_thrusters_share_a_load_evenly),
        cmocka_unit_test(surge_gives_way_to_yaw_and_depth),
        cmocka_unit_test(an_axis_that_cannot_be_driven_does_not_disturb_the_rest),
        cmocka_unit_test(no_thrust_is_spent_on_a_locked_axis),
        cmocka_unit_test(a_load_that_is_not_finite_stops_the_thrusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
