#include "control/vehicles.h"

#include "control/mpc/prediction.h"
#include "control/plant.h"

typedef struct {
    halo_vehicle vehicle;
    halo_plant plant;
    halo_belief belief;
    halo_motion start;
    double shares[HALO_MAX_THRUSTERS], duration;
} trial;

/* A vehicle that tumbles along in a current, with thrusters that have no lag. */
static void begin(trial *c, int which, double duration) {
    *c = (trial){.vehicle = load_vehicle(which),
                 .belief = {&c->plant.frame, &c->plant.hull, {0.2, -0.15, 0.05}},
                 .start = {.position = {1000, -2000, 30},
                           .attitude = normalised((quaternion){0.8, {0.1, -0.15, 0.5}}),
                           .nu = {.at = {0.8, 0.1, -0.15, 0.3, -0.25, 0.4}}},
                 .shares = {-0.2, -0.25, 0.2, 0.15, 0.1, 0.12, 0.08, 0.1},
                 .duration = duration};
    for (int t = 0; t < c->vehicle.thruster_count; t++)
        c->vehicle.thrusters[t].lag = 0;
    halo_plant_init(&c->plant, &c->vehicle, c->vehicle.water_density, duration / 50);
}

/* The simulator's answer, in 50 steps. */
static halo_motion simulate(const trial *c, halo_motion x, const double *shares) {
    double commands[HALO_MAX_THRUSTERS], throttle[HALO_MAX_THRUSTERS] = {0};
    halo_commands_for(&c->plant.allocator, shares, commands);
    for (int i = 0; i < 50; i++)
        advance(&c->plant.frame, &c->plant.hull, &(halo_surroundings){.current = c->belief.current}, commands, throttle,
                &x);
    return x;
}

static halo_motion predict(const trial *c, halo_motion x, const double *shares) {
    return halo_predict(&c->belief, &x, halo_load_of(&c->plant.allocator, shares), c->duration);
}

static double size_of(halo_deviation d) {
    double sum = 0;
    for (int i = 0; i < HALO_DEVIATIONS; i++)
        sum += square(d.at[i]);
    return sqrt(sum);
}

TEST(one_step_is_wrong_by_the_cube_of_its_length) {
    for (int which = 0; which < VEHICLES; which++) {
        double errors[2];
        for (int i = 0; i < 2; i++) {
            trial c;
            begin(&c, which, i ? 0.002 : 0.004);
            const halo_motion predicted = predict(&c, c.start, c.shares), simulated = simulate(&c, c.start, c.shares);
            errors[i] = size_of(halo_motion_minus(&predicted, &simulated));
        }
        assert_between(errors[0] / errors[1], 7, 9);
    }
}

/* The drag's time constant is a fifteenth of the step, where any explicit method blows up. */
TEST(long_steps_settle_at_the_speed_where_drag_equals_thrust) {
    trial c;
    begin(&c, MARINEGYM, 0.5);
    c.belief.current = (vec3){0, 0, 0};
    halo_motion x = {.attitude = {.w = 1}};
    for (int i = 0; i < 20; i++)
        x = halo_predict(&c.belief, &x, (vec6){.at = {[5] = 0.07 * 3 + 1.55 * 9}}, 0.5);
    assert_near(x.nu.angular.z, 3, 1e-3);
}

/* Column j of [A B], by central differences of the simulator. */
static halo_deviation simulated_column(const trial *c, int j) {
    const double nudge = 1e-4;
    halo_motion ends[2];
    for (int side = 0; side < 2; side++) {
        halo_deviation moved = {.at = {0}};
        double shares[HALO_MAX_THRUSTERS];
        memcpy(shares, c->shares, sizeof shares);
        *(j < HALO_DEVIATIONS ? &moved.at[j] : &shares[j - HALO_DEVIATIONS]) += side ? nudge : -nudge;
        ends[side] = simulate(c, halo_motion_plus(&c->start, 1, &moved), shares);
    }
    const halo_deviation change = halo_motion_minus(&ends[1], &ends[0]);
    return halo_combine(1, &change, (double[]){0.5 / nudge});
}

/* The tolerance is a share of what the step changes, so the identity in A earns no credit. */
TEST(the_jacobians_match_central_differences_of_the_simulator) {
    for (int which = 0; which < VEHICLES; which++) {
        trial c;
        halo_linearisation linear;
        begin(&c, which, 0.002);
        const halo_allocator *allocator = &c.plant.allocator;
        halo_linearise(&c.belief, &c.start, halo_load_of(allocator, c.shares), c.duration, &linear);
        const halo_motion predicted = predict(&c, c.start, c.shares);
        assert_below(size_of(halo_motion_minus(&linear.next, &predicted)), 1e-12);
        for (int j = 0; j < HALO_DEVIATIONS + allocator->count; j++) {
            const bool of_motion = j < HALO_DEVIATIONS;
            const halo_deviation expected = simulated_column(&c, j);
            const halo_deviation column = of_motion
                                              ? linear.by_motion[j]
                                              : halo_combine(6, linear.by_load, allocator->effect[j - HALO_DEVIATIONS]);
            halo_deviation change = expected;
            if (of_motion)
                change.at[j] -= 1;
            for (int i = 0; i < HALO_DEVIATIONS; i++)
                assert_near(column.at[i], expected.at[i], 1e-3 * size_of(change) + 1e-7);
        }
    }
}

TEST(attitudes_differ_the_shorter_way_round) {
    const double degree = HALO_PI / 180;
    const vec3 turn = halo_attitude_minus(halo_level_attitude(-179 * degree), halo_level_attitude(179 * degree));
    assert_near(turn.z, 2 * sin(degree), 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_is_wrong_by_the_cube_of_its_length),
        cmocka_unit_test(long_steps_settle_at_the_speed_where_drag_equals_thrust),
        cmocka_unit_test(the_jacobians_match_central_differences_of_the_simulator),
        cmocka_unit_test(attitudes_differ_the_shorter_way_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
