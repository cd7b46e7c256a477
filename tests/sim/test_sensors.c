#include "check.h"

#include "math/vector.h"
#include "sim/sensors.h"

static const bool none_locked[6];

/* Moves north at 1 m/s, so a reading tells when it was taken. */
static halo_state state_at(int steps) { return (halo_state){.position = {0.01 * steps}, .attitude = {1}}; }

static halo_sensors begun(halo_sensor_suite settings, const bool locked[6]) {
    halo_sensors sensors;
    const halo_state first = state_at(0);
    halo_sensors_begin(&sensors, &settings, 0.01, locked, halo_random_seed(3), &first);
    return sensors;
}

static halo_measurement read_at(halo_sensors *sensors, int steps) {
    const halo_state now = state_at(steps);
    halo_measurement measurement;
    halo_sensors_sample(sensors, steps, &now);
    halo_sensors_read(sensors, &measurement);
    return measurement;
}

TEST(samples_come_at_their_rate_and_are_held) {
    halo_sensors sensors = begun((halo_sensor_suite){.position.rate = 10, .depth.rate = 30}, none_locked);
    halo_measurement first;
    halo_sensors_read(&sensors, &first);
    assert_true(first.fresh[HALO_SENSOR_POSITION] && first.fresh[HALO_SENSOR_DEPTH]);
    int depths = 0;
    for (int steps = 1; steps <= 10000; steps++) {
        const halo_measurement m = read_at(&sensors, steps);
        assert_int_equal(m.fresh[HALO_SENSOR_POSITION], steps % 10 == 0);
        assert_near(m.position[0], 0.01 * (steps - steps % 10), 1e-12);
        assert_true(m.fresh[HALO_SENSOR_VELOCITY]);
        depths += m.fresh[HALO_SENSOR_DEPTH];
    }
    assert_int_equal(depths, 3000);
}

/* Heading north at 1 m/s, in the belief that it is 30 degrees to the east. */
TEST(dead_reckoning_follows_the_biased_heading_and_bridges_dropouts) {
    const halo_sensor_suite settings = {.velocity = {.rate = 10, .dropout_rate = 0.2, .dropout_time = {1, 2}},
                                        .dead_reckoning = true,
                                        .heading_bias_deg = {30, 30}};
    halo_state now = {.position = {5, 7}, .attitude = {1}, .velocity = {1}};
    halo_sensors sensors;
    halo_sensors_begin(&sensors, &settings, 0.01, none_locked, halo_random_seed(3), &now);
    int fixes = 0;
    for (int steps = 1; steps <= 10000; steps++) {
        now.position[0] = 5 + 0.01 * steps;
        halo_measurement m;
        halo_sensors_sample(&sensors, steps, &now);
        halo_sensors_read(&sensors, &m);
        assert_int_equal(m.fresh[HALO_SENSOR_POSITION], m.fresh[HALO_SENSOR_VELOCITY]);
        assert_near(m.attitude[3], sin(HALO_PI / 12), 1e-12);
        if (steps == 1 || !m.fresh[HALO_SENSOR_POSITION])
            continue;
        fixes++;
        assert_near(m.position[0], 5 + 0.01 * steps * sqrt(0.75), 1e-9);
        assert_near(m.position[1], 7 + 0.01 * steps / 2, 1e-9);
    }
    assert_between(fixes, 600, 900);
}

TEST(noise_has_its_stated_size_and_spares_locked_axes) {
    enum { COUNT = 20000 };
    const bool level[6] = {[3] = true, [4] = true};
    halo_sensors sensors = begun((halo_sensor_suite){.position.noise = 0.05, .attitude.noise = 0.01}, level);
    double east = 0, both = 0, yaw = 0;
    for (int steps = 1; steps <= COUNT; steps++) {
        const halo_measurement m = read_at(&sensors, steps);
        const rotation r = rotation_of((quaternion){m.attitude[0], splat3(m.attitude + 1)});
        east += square(m.position[1]) / COUNT;
        both += m.position[1] * (m.position[0] - 0.01 * steps) / COUNT;
        yaw += square(yaw_of(&r)) / COUNT;
        assert_near(r.down.z, 1, 1e-15);
        assert_near(m.position[2], 0, 0);
    }
    assert_near(sqrt(east), 0.05, 0.001);
    assert_near(both / east, 0, 0.03);
    assert_near(sqrt(yaw), 0.01, 0.0002);
}

TEST(a_sample_is_the_same_however_often_it_is_read) {
    const halo_sensor_suite settings = {.position = {.noise = 0.05, .rate = 10}};
    halo_sensors often = begun(settings, none_locked), seldom = often;
    for (int steps = 1; steps < 200; steps++) {
        const halo_measurement m = read_at(&often, steps);
        const halo_state now = state_at(steps);
        if (steps % 17 == 0)
            assert_near(read_at(&seldom, steps).position[1], m.position[1], 0);
        else
            halo_sensors_sample(&seldom, steps, &now);
    }
}

/* Waits with a mean of 2 s alternate with dropouts with a mean of 1 s. */
TEST(dropouts_take_their_share_of_the_time) {
    enum { COUNT = 300000 };
    halo_sensors sensors =
        begun((halo_sensor_suite){.velocity = {.dropout_rate = 0.5, .dropout_time = {0.5, 1.5}}}, none_locked);
    int missing = 0;
    for (int steps = 1; steps <= COUNT; steps++) {
        const halo_measurement m = read_at(&sensors, steps);
        missing += !m.fresh[HALO_SENSOR_VELOCITY];
        assert_true(m.fresh[HALO_SENSOR_TURN_RATE]);
    }
    assert_near((double)missing / COUNT, 1.0 / 3, 0.025);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_come_at_their_rate_and_are_held),
        cmocka_unit_test(dead_reckoning_follows_the_biased_heading_and_bridges_dropouts),
        cmocka_unit_test(noise_has_its_stated_size_and_spares_locked_axes),
        cmocka_unit_test(a_sample_is_the_same_however_often_it_is_read),
        cmocka_unit_test(dropouts_take_their_share_of_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
