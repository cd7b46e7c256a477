/* The equations of motion against mechanics. Most of these are faults that other simulators have shipped with. */
#include "model/vehicles.h"

static const double STEP = 0.016;

static vec6 momentum_of(const trial *t, vec6 nu) { return times6(t->hull.mass_diagonal, t->hull.mass, true, nu); }
static double kinetic_energy(const trial *t) { return dot6(t->motion.nu, momentum_of(t, t->motion.nu)) / 2; }

static halo_vehicle with_added_mass_ratio(double ratio) {
    halo_vehicle vehicle = small_rov();
    remove_righting(&vehicle);
    for (int i = 0; i < 6; i++)
        vehicle.added_mass[i][i] = ratio * (1 + 0.3 * i) * (i < 3 ? vehicle.mass : vehicle.inertia[i - 3][i - 3]);
    return vehicle;
}

TEST(added_mass_of_any_size_slows_the_start_and_adds_no_energy) {
    static const double ratios[] = {0, 0.5, 1, 2, 10, 100};
    halo_random random = halo_random_seed(1);
    for (size_t i = 0; i < sizeof ratios / sizeof *ratios; i++) {
        const halo_vehicle vehicle = with_added_mass_ratio(ratios[i]);
        trial pushed = trial_of(&vehicle, 1e-6), coasting = trial_of(&vehicle, STEP);
        const vec6 push = {.linear.x = 20};
        pushed.outside.load = &push;
        fly(&pushed, 1);
        assert_near(pushed.motion.nu.linear.x / 1e-6, 20 / (11.5 + ratios[i] * 11.5), 1e-6);

        coasting.motion.nu = random6(&random, 1);
        for (int step = 0; step < 1000; step++) {
            const double before = kinetic_energy(&coasting);
            fly(&coasting, 1);
            assert_below(kinetic_energy(&coasting), before);
        }
    }
}

/* Lengths scale by k, so masses by k^3 and inertias by k^5. Thrust and drag scale as areas. */
static halo_vehicle of_mass(double mass) {
    halo_vehicle vehicle = small_rov();
    const double k = cbrt(mass / vehicle.mass);
    vehicle.mass = mass;
    vehicle.volume = mass / vehicle.water_density;
    vehicle.center_of_buoyancy[2] *= k;
    for (int i = 0; i < 6; i++) {
        vehicle.added_mass[i][i] *= pow(k, i < 3 ? 3 : 5);
        vehicle.linear_drag[i][i] *= pow(k, i < 3 ? 2 : 4);
        vehicle.quadratic_drag[i] *= pow(k, i < 3 ? 2 : 5);
    }
    for (int i = 0; i < 3; i++)
        vehicle.inertia[i][i] *= pow(k, 5);
    for (int t = 0; t < 8; t++) {
        vehicle.thrusters[t].forward *= 4 * k * k;
        vehicle.thrusters[t].reverse *= 4 * k * k;
        get_lane3(scale3(k, splat3(vehicle.thrusters[t].position)), 0, vehicle.thrusters[t].position);
    }
    return vehicle;
}

/* Where half a second of an uneven command leads, with each of the default substeps cut into `parts`. */
static vec3 position_after_manoeuvre(const halo_vehicle *vehicle, int parts) {
    const int cuts = trial_of(vehicle, STEP).frame.substeps * parts;
    trial t = trial_of(vehicle, STEP / cuts);
    assert_int_equal(t.frame.substeps, 1);
    memcpy(t.command, (double[]){-0.4, -0.9, 1, 0.6, 0.5, 0.1, 0.7, 0.3}, 8 * sizeof(double));
    t.motion.nu = (vec6){.at = {0.5, 0.4, 0.3, 0.2, 0.2, 0.2}};
    fly(&t, 32 * cuts);
    return t.motion.position;
}

TEST(one_kilogram_to_five_tonnes_run_at_the_default_step) {
    static const double masses[] = {1, 3, 11.5, 200, 5000};
    halo_random random = halo_random_seed(2);
    for (size_t i = 0; i < sizeof masses / sizeof *masses; i++) {
        const halo_vehicle vehicle = of_mass(masses[i]);
        trial t = trial_of(&vehicle, STEP);
        assert_between(t.frame.substeps, masses[i] == 1 ? 2 : 1, masses[i] >= 200 ? 1 : 10);
        for (int hold = 0; hold < 100; hold++) {
            for (int j = 0; j < 8; j++)
                t.command[j] = halo_random_below(&random, 2) ? 1 : -1;
            fly(&t, 30);
            assert_below(norm3(t.motion.nu.linear), 4);
        }
    }
}

/* Quadratic drag has a kink where a velocity changes sign, which the order of a method says nothing about. */
TEST(halving_the_step_converges_at_fourth_order) {
    static const double masses[] = {1, 11.5, 5000};
    for (size_t i = 0; i < sizeof masses / sizeof *masses; i++) {
        halo_vehicle vehicle = of_mass(masses[i]);
        for (int axis = 0; axis < 6; axis++) {
            vehicle.linear_drag[axis][axis] += vehicle.quadratic_drag[axis];
            vehicle.quadratic_drag[axis] *= axis == 0;
        }
        const vec3 exact = position_after_manoeuvre(&vehicle, 32);
        const double coarse = norm3(sub3(position_after_manoeuvre(&vehicle, 1), exact));
        const double fine = norm3(sub3(position_after_manoeuvre(&vehicle, 2), exact));
        assert_below(coarse, 1e-4);
        assert_between(log2(coarse / fine), 3.6, 4.5);
    }
}

/* Real thrusters on a hull a tenth as hard to turn, and a current that hits it at rest. */
TEST(a_stiff_hull_survives_a_strong_current_and_a_long_step) {
    halo_vehicle vehicle = small_rov();
    for (int i = 0; i < 3; i++)
        vehicle.inertia[i][i] = vehicle.added_mass[3 + i][3 + i] = 0.01;
    trial t = trial_of(&vehicle, 0.1);
    t.outside.current = (vec3){1.5, -1.5, 0.5};
    halo_random random = halo_random_seed(3);
    for (int hold = 0; hold < 100; hold++) {
        command_at_random(&t, &random);
        fly(&t, 5);
        assert_below(norm3(t.motion.nu.linear), 4);
    }
}

TEST(a_million_steps_of_random_thrust_stay_finite_with_a_unit_quaternion) {
    halo_random random = halo_random_seed(4);
    const halo_vehicle vehicle = small_rov();
    trial t = trial_of(&vehicle, STEP);
    for (int hold = 0; hold < 20000; hold++) {
        command_at_random(&t, &random);
        fly(&t, 50);
        assert_below(dot6(t.motion.nu, t.motion.nu), 100);
        assert_near(square(t.motion.attitude.w) + dot3(t.motion.attitude.v, t.motion.attitude.v), 1, 1e-14);
    }
    assert_below(norm3(t.motion.position), 1e6 * STEP);
}

/* Kirchhoff's impulse: linear, and angular about the world's origin. */
static vec6 world_momentum(const trial *t) {
    const rotation r = rotation_of(t->motion.attitude);
    const vec6 body = momentum_of(t, t->motion.nu);
    const vec3 linear = to_world(&r, body.linear);
    return (vec6){.linear = linear, .angular = add3(to_world(&r, body.angular), cross(t->motion.position, linear))};
}

/* Zero work alone would pass with the sign flipped. */
TEST(coriolis_does_no_work_conserves_momentum_and_gives_the_munk_moment) {
    halo_random random = halo_random_seed(5);
    halo_vehicle vehicle = coupled_rov(&random);
    remove_drag(&vehicle);
    remove_righting(&vehicle);
    trial t = trial_of(&vehicle, 0.001);
    t.motion.nu = random6(&random, 1);
    assert_near(dot6(coriolis(momentum_of(&t, t.motion.nu), t.motion.nu), t.motion.nu), 0, 1e-12);
    const vec6 before = world_momentum(&t);
    const double energy = kinetic_energy(&t);
    fly(&t, 5000);
    assert_same3(world_momentum(&t).linear, before.linear, 1e-6);
    assert_same3(world_momentum(&t).angular, before.angular, 1e-6);
    assert_near(kinetic_energy(&t), energy, 1e-6);

    /* Slipping to starboard, the bow swings to port: further off course. */
    const halo_vehicle plain = small_rov();
    t = trial_of(&plain, 1e-6);
    t.motion.nu.linear = (vec3){1.5, 0.2, 0};
    fly(&t, 1);
    assert_near(t.motion.nu.angular.z / 1e-6, -(12.7 - 5.5) * 1.5 * 0.2 / (0.16 + 0.12), 1e-4);
}

TEST(drag_removes_power_forward_and_in_reverse) {
    halo_random random = halo_random_seed(6);
    halo_vehicle vehicle = coupled_rov(&random);
    remove_righting(&vehicle);
    const trial t = trial_of(&vehicle, STEP);
    for (int i = 0; i < 1000; i++) {
        const vec6 nu = random6(&random, 2),
                   back = {.linear = scale3(-1, nu.linear), .angular = scale3(-1, nu.angular)};
        const double lost = dot6(resistance(&t.hull, true, nu, (vec3){0, 0, 1}), nu);
        assert_above(lost, 0.07 * dot6(nu, nu));
        assert_near(dot6(resistance(&t.hull, true, back, (vec3){0, 0, 1}), back), lost, 1e-9);
    }
}

TEST(a_uniform_current_gives_still_water_motion_plus_drift) {
    halo_random random = halo_random_seed(7);
    const halo_vehicle vehicle = coupled_rov(&random);
    const vec3 current = {0.3, -0.2, 0.05};
    trial still = trial_of(&vehicle, 0.002), carried = still;
    carried.outside.current = carried.motion.nu.linear = current;
    for (int second = 1; second <= 8; second++) {
        command_at_random(&still, &random);
        memcpy(carried.command, still.command, sizeof still.command);
        fly(&still, 500);
        fly(&carried, 500);
        assert_same3(carried.motion.position, add_scaled3(still.motion.position, second, current), 1e-7);
        assert_same3(carried.motion.attitude.v, still.motion.attitude.v, 1e-7);
    }
    assert_above(norm3(still.motion.attitude.v), 0.2);
}

TEST(ten_laps_cross_the_heading_seam_without_a_spike) {
    const halo_vehicle vehicle = small_rov();
    trial t = trial_of(&vehicle, STEP);
    command_level(&t, 1, -1, -1, 1);
    fly(&t, 300);
    const double rate = t.motion.nu.angular.z;
    assert_near(rate, terminal_speed(&vehicle, 5, 2 * (11.6 + 9.4) * (0.156 + 0.111) * sqrt(0.5)), 1e-6);
    for (int step = 0; step < 10 * 2 * HALO_PI / (rate * STEP); step++) {
        const double before = euler_angles(&t).z;
        fly(&t, 1);
        assert_near(wrap_angle(euler_angles(&t).z - before), rate * STEP, 1e-7);
    }
}

TEST(pitch_passes_through_ninety_degrees) {
    halo_vehicle vehicle = small_rov();
    remove_drag(&vehicle);
    remove_righting(&vehicle);
    trial t = trial_of(&vehicle, HALO_PI / 200);
    t.motion.nu.angular.y = 1;
    for (int step = 1; step <= 400; step++) {
        fly(&t, 1);
        const double angle = step * HALO_PI / 200;
        const rotation r = rotation_of(t.motion.attitude);
        assert_same3(to_world(&r, (vec3){1, 0, 0}), ((vec3){cos(angle), 0, -sin(angle)}), 1e-9);
        assert_near(euler_of(&r).y, asin(sin(angle)), 1e-7);
    }
}

TEST(full_thrust_and_spare_buoyancy_reach_their_terminal_speeds) {
    halo_vehicle vehicle = small_rov();
    trial t = trial_of(&vehicle, STEP);
    command_level(&t, -1, -1, 1, 1);
    vehicle.locked[4] = vehicle.locked[5] = true; /* unsteered, the Munk moment would turn it */
    assert_true(halo_hull_init(&t.hull, &vehicle, 1000, 1));
    fly(&t, 1000);
    assert_near(t.motion.nu.linear.x, terminal_speed(&vehicle, 0, 2 * (11.6 + 9.4) * sqrt(0.5)), 1e-9);

    t = trial_of(&vehicle, STEP);
    assert_true(halo_hull_init(&t.hull, &vehicle, 1025, 0.9));
    fly(&t, 2000);
    assert_near(t.motion.nu.linear.z, -terminal_speed(&vehicle, 2, 11.5 * (1.025 - 0.9) * 9.81), 1e-9);
}

TEST(a_tilted_hull_swings_at_a_pendulums_period) {
    halo_vehicle vehicle = small_rov();
    remove_drag(&vehicle);
    const double period = 2 * HALO_PI * sqrt((0.16 + 0.12) / (11.5 * 9.81 * 0.01));
    trial t = trial_of(&vehicle, period / 200);
    t.motion.attitude = normalised((quaternion){1, {0.0005, 0, 0}});
    fly(&t, 50);
    assert_near(euler_angles(&t).x, 0, 1e-8);
    fly(&t, 50);
    assert_near(euler_angles(&t).x, -0.001, 1e-8);
}

/* Newton's and Euler's laws about the centre of gravity, against the mass matrix about another point. */
TEST(a_push_through_an_offset_centre_of_gravity_does_not_turn_the_hull) {
    halo_vehicle vehicle = with_added_mass_ratio(0);
    get_lane3((vec3){0.05, -0.02, 0.1}, 0, vehicle.center_of_gravity);
    remove_drag(&vehicle);
    remove_righting(&vehicle);
    trial t = trial_of(&vehicle, 0.01);
    const vec3 force = {3, 4, -5}, center = splat3(vehicle.center_of_gravity);
    const vec6 through = load_at(center, force), ahead = load_at(add3(center, (vec3){0.1, 0, 0}), force);
    t.outside.load = &through;
    fly(&t, 100);
    assert_same3(t.motion.position, scale3(0.5 / 11.5, force), 1e-12);
    const vec6 rate = motion_rate(&t.frame, &t.hull, &t.motion, ahead, &t.outside).nu;
    assert_same3(rate.angular, ((vec3){0, 0.1 * 5 / 0.16, 0.1 * 4 / 0.16}), 1e-9);
}

TEST(a_tether_at_the_stern_tows_the_hull_backwards) {
    const halo_vehicle vehicle = small_rov();
    trial t = trial_of(&vehicle, STEP);
    for (int step = 0; step < 20000; step++) {
        const rotation r = rotation_of(t.motion.attitude);
        const vec6 pull = load_at((vec3){-1, 0, 0}, to_body(&r, (vec3){0, 2, 0}));
        t.outside.load = &pull;
        fly(&t, 1);
    }
    assert_near(euler_angles(&t).z, -HALO_PI / 2, 1e-6);
    assert_same3(t.motion.nu.linear, ((vec3){-terminal_speed(&vehicle, 0, 2), 0, 0}), 1e-6);
}

TEST(locked_axes_stay_still_and_the_rest_keep_their_mass) {
    halo_random random = halo_random_seed(8);
    for (int locks = 1; locks < 63; locks++) {
        halo_vehicle vehicle = coupled_rov(&random);
        for (int i = 0; i < 6; i++)
            vehicle.locked[i] = locks >> i & 1;
        remove_righting(&vehicle);
        trial t = trial_of(&vehicle, STEP);
        const vec6 load = random6(&random, 1);
        const vec6 felt = momentum_of(&t, motion_rate(&t.frame, &t.hull, &t.motion, load, &t.outside).nu);
        t.outside.current = (vec3){0.3, 0.2, 0.1};
        command_at_random(&t, &random);
        fly(&t, 100);
        for (int i = 0; i < 6; i++) {
            if (vehicle.locked[i])
                assert_near(t.motion.nu.at[i], 0, 0);
            else
                assert_near(felt.at[i], load.at[i], 1e-12);
        }
    }
}

TEST(an_indefinite_or_nan_mass_matrix_is_reported) {
    halo_vehicle vehicle = small_rov();
    halo_hull hull;
    vehicle.added_mass[0][1] = vehicle.added_mass[1][0] = 30;
    assert_false(halo_hull_init(&hull, &vehicle, 1000, 1));
    vehicle.added_mass[0][1] = vehicle.added_mass[1][0] = NAN;
    assert_false(halo_hull_init(&hull, &vehicle, 1000, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(added_mass_of_any_size_slows_the_start_and_adds_no_energy),
        cmocka_unit_test(one_kilogram_to_five_tonnes_run_at_the_default_step),
        cmocka_unit_test(halving_the_step_converges_at_fourth_order),
        cmocka_unit_test(a_stiff_hull_survives_a_strong_current_and_a_long_step),
        cmocka_unit_test(a_million_steps_of_random_thrust_stay_finite_with_a_unit_quaternion),
        cmocka_unit_test(coriolis_does_no_work_conserves_momentum_and_gives_the_munk_moment),
        cmocka_unit_test(drag_removes_power_forward_and_in_reverse),
        cmocka_unit_test(a_uniform_current_gives_still_water_motion_plus_drift),
        cmocka_unit_test(ten_laps_cross_the_heading_seam_without_a_spike),
        cmocka_unit_test(pitch_passes_through_ninety_degrees),
        cmocka_unit_test(full_thrust_and_spare_buoyancy_reach_their_terminal_speeds),
        cmocka_unit_test(a_tilted_hull_swings_at_a_pendulums_period),
        cmocka_unit_test(a_push_through_an_offset_centre_of_gravity_does_not_turn_the_hull),
        cmocka_unit_test(a_tether_at_the_stern_tows_the_hull_backwards),
        cmocka_unit_test(locked_axes_stay_still_and_the_rest_keep_their_mass),
        cmocka_unit_test(an_indefinite_or_nan_mass_matrix_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
