#include "control/vehicles.h"

#include "control/mpc/observer.h"

typedef struct {
    halo_vehicle vehicle;
    halo_plant plant;
    halo_disturbance_observer observer;
    halo_motion motion;
    double commands[HALO_MAX_THRUSTERS], throttle[HALO_MAX_THRUSTERS];
} trial;

static void begin(trial *c, int which) {
    *c = (trial){.vehicle = load_vehicle(which), .motion = {.attitude = {.w = 1}}};
    halo_plant_init(&c->plant, &c->vehicle, c->vehicle.water_density, 0.05);
}

/* Wanders open loop for five seconds; the estimate must then be the truth. */
static void assert_learns(trial *c, vec3 current, double mass_scale) {
    halo_hull hull;
    halo_frame frame;
    halo_frame_init(&frame, &c->vehicle, 0.01);
    halo_hull_init(&hull, &c->vehicle, c->vehicle.water_density, mass_scale);
    for (int decision = 0; decision < 100; decision++) {
        halo_observe_disturbances(&c->observer, &c->plant, 0.05, &c->motion, c->commands);
        for (int t = 0; t < c->vehicle.thruster_count; t++)
            c->commands[t] = 0.6 * sin(0.1 * decision + t * t);
        for (int i = 0; i < 5; i++)
            advance(&frame, &hull, &(halo_surroundings){.current = current}, c->commands, c->throttle, &c->motion);
    }
    assert_below(norm3(sub3(splat3(c->observer.estimate), current)), 0.01);
    const double weight = c->vehicle.mass * HALO_GRAVITY;
    assert_near(c->observer.hull.net_weight, hull.net_weight, 0.003 * weight);
}

TEST(finds_the_current_and_the_net_weight_and_follows_a_change) {
    for (int which = 0; which < VEHICLES; which++) {
        trial c;
        begin(&c, which);
        assert_learns(&c, (vec3){0.3, -0.2, 0.08}, 1.08);
        assert_learns(&c, (vec3){-0.1, 0.3, 0}, 1.08);
    }
}

TEST(starts_again_after_a_measurement_that_is_not_finite) {
    trial c;
    begin(&c, HEAVY);
    assert_learns(&c, (vec3){0.3, 0, 0}, 0.9);
    halo_observe_disturbances(&c.observer, &c.plant, 0.05, &(halo_motion){.nu = {.at = {NAN}}}, c.commands);
    assert_learns(&c, (vec3){0.3, 0, 0}, 0.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_current_and_the_net_weight_and_follows_a_change),
        cmocka_unit_test(starts_again_after_a_measurement_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
