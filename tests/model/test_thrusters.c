/* The stock vehicles' thrusters against ArduSub's motor table and Blue Robotics' measurements. */
#include "io/vehicle_file.h"
#include "model/vehicles.h"

#include <stdio.h>
#include <stdlib.h>

static halo_vehicle stock(const char *name) {
    halo_vehicle vehicle;
    halo_message message;
    assert_int_equal(halo_vehicle_load(name, &vehicle, &message), HALO_OK);
    return vehicle;
}

static int sign_of(double x) { return (x > 0) - (x < 0); }

TEST(the_allocation_has_the_signs_of_ardusubs_heavy_frame) {
    static const int forward_lateral_yaw[4][3] = {{-1, 1, 1}, {-1, -1, -1}, {1, 1, -1}, {1, -1, 1}};
    static const int roll_pitch_up[4][3] = {{1, -1, -1}, {-1, -1, -1}, {1, 1, -1}, {-1, 1, -1}};
    const halo_vehicle vehicles[] = {stock("bluerov2-heavy"), stock("bluerov2-heavy-marinegym")};
    for (int v = 0; v < 2; v++) {
        halo_frame frame;
        halo_frame_init(&frame, &vehicles[v], 0.016);
        for (int t = 0; t < 4; t++) {
            const double *level = frame.allocation[t], *vertical = frame.allocation[4 + t];
            const int found[2][3] = {{sign_of(level[0]), sign_of(level[1]), sign_of(level[5])},
                                     {sign_of(vertical[3]), sign_of(vertical[4]), sign_of(-vertical[2])}};
            assert_memory_equal(found[0], forward_lateral_yaw[t], sizeof found[0]);
            assert_memory_equal(found[1], roll_pitch_up[t], sizeof found[1]);
        }
    }
}

TEST(thrust_is_zero_in_the_dead_band_and_rises_to_its_limits) {
    const halo_thruster thruster = {.forward = 50, .reverse = 40, .dead_band = 0.2, .linear_share = 0.6};
    assert_near(thrust_of(&thruster, 0.2), 0, 0);
    assert_near(thrust_of(&thruster, -0.1), 0, 0);
    assert_near(thrust_of(&thruster, 0.6), 50 * (0.6 * 0.5 + 0.4 * 0.25), 1e-12);
    assert_near(thrust_of(&thruster, 1), 50, 1e-12);
    assert_near(thrust_of(&thruster, -1), -40, 1e-12);
}

TEST(a_throttle_lags_its_command_exponentially_at_any_step) {
    halo_vehicle vehicle = small_rov();
    vehicle.thrusters[1].lag = 0;
    vehicle.thrusters[2].lag = 1e-6;
    for (int steps = 1; steps <= 10; steps += 3) {
        trial t = trial_of(&vehicle, 0.08 / steps);
        command_level(&t, 1, 1, 1, 0);
        fly(&t, steps);
        assert_near(t.throttle[0], 1 - exp(-0.08 / 0.04), 1e-12);
        assert_near(t.throttle[1], 1, 0);
        assert_near(t.throttle[2], 1, 0);
    }
}

/* The table's columns are volts, PWM in microseconds, rpm, amperes, watts and kilograms of force. */
TEST(the_stock_t200_matches_its_measured_thrust_and_power_at_16_volts) {
    const char *data = getenv("HALOCLINE_TEST_DATA");
    if (!data) {
        skip();
        return;
    }
    char line[4096];
    snprintf(line, sizeof line, "%s/t200/t200.csv", data);
    FILE *table = fopen(line, "r");
    assert_non_null(table);
    const halo_thruster thruster = stock("bluerov2-heavy").thrusters[0];
    double thrust_squares = 0, power_squares = 0;
    int rows = 0;
    while (fgets(line, sizeof line, table)) {
        if (strncmp(line, "16,", 3) != 0)
            continue;
        double row[6];
        char *next = line;
        for (int column = 0; column < 6; column++)
            row[column] = strtod(next + (column > 0), &next);
        const double thrust = row[5] * HALO_GRAVITY;
        thrust_squares += square(thrust_of(&thruster, (row[1] - 1500) / 400) - thrust);
        power_squares += square(power_of(&thruster, thrust) - row[4]);
        rows++;
    }
    fclose(table);
    assert_int_equal(rows, 201);
    assert_below(sqrt(thrust_squares / rows), 0.8);
    assert_below(sqrt(power_squares / rows), 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_allocation_has_the_signs_of_ardusubs_heavy_frame),
        cmocka_unit_test(thrust_is_zero_in_the_dead_band_and_rises_to_its_limits),
        cmocka_unit_test(a_throttle_lags_its_command_exponentially_at_any_step),
        cmocka_unit_test(the_stock_t200_matches_its_measured_thrust_and_power_at_16_volts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
