/* The statistics of the field's gusts, thrusters and sensors, and how its current suits other vehicles. */
#include "scenarios.h"

#include "model/capability.h"
#include "sim/body.h"
#include "sim/sensor_lanes.h"

static halo_body body_of(const halo_scenario *scenario, uint64_t seed, halo_frame *frame, halo_conditions *conditions,
                         halo_arena *memory) {
    halo_body body = {.motion.attitude.w = 1};
    halo_hull hull;
    halo_conditions_frame(scenario, frame);
    halo_conditions_draw(scenario, halo_random_seed(seed), 0, true, conditions);
    halo_conditions_hull(scenario, conditions, &hull);
    body_init(&body, scenario, memory);
    body_start(&body, 0, scenario, frame, conditions, &hull);
    return body;
}

TEST(gusts_have_their_size_and_time_constant) {
    enum { SAMPLES = 20000, STEPS = 10 };
    halo_scenario *scenario = SCENARIO("field", "current.speed=0", "current.gust_time=0.2");
    halo_arena memory = {0};
    halo_body body = body_of(scenario, 1, &(halo_frame){0}, &(halo_conditions){0}, &memory);
    double north = 0, down = 0, later = 0, crossed = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const vec3 now = body_current(&body, scenario);
        for (int step = 0; step < STEPS; step++)
            body_tick(&body, scenario);
        north += square(now.x) / SAMPLES;
        down += square(now.z) / SAMPLES;
        crossed += now.x * now.y / SAMPLES;
        later += now.x * body_current(&body, scenario).x / SAMPLES;
    }
    assert_near(sqrt(north), 0.05, 0.001);
    assert_near(sqrt(down), 0.015, 0.0003);
    assert_near(later / north, exp(-1), 0.025);
    assert_near(crossed / north, 0, 0.025);
    halo_arena_free(&memory);
    halo_scenario_free(scenario);
}

TEST(each_episode_has_its_lag_and_each_thruster_its_gain) {
    halo_scenario *scenario = SCENARIO("field");
    const double full[HALO_MAX_THRUSTERS] = {1, 1};
    double lags[2];
    for (int episode = 0; episode < 2; episode++) {
        halo_arena memory = {0};
        halo_frame frame;
        halo_conditions drawn;
        halo_body body = body_of(scenario, episode, &frame, &drawn, &memory);
        assert_between(lags[episode] = drawn.lag, 0.04, 0.15);
        for (int step = 0; step < 8; step++)
            body_advance(&body, scenario, &frame, full, 0);
        assert_near(body.throttle[0], 1 - exp(-(0.16 - 0.06) / drawn.lag), 1e-12);
        for (int step = 0; step < 200; step++)
            body_advance(&body, scenario, &frame, full, 0);
        for (int t = 0; t < 2; t++) {
            assert_between(drawn.gain[t], 0.8, 1.1);
            assert_near(body_thrust(&body, &scenario->vehicle, t), 51.4 * drawn.gain[t], 1e-6);
        }
        assert_true(drawn.gain[0] != drawn.gain[1]);
        halo_arena_free(&memory);
    }
    assert_true(lags[0] != lags[1]);
    halo_scenario_free(scenario);
}

TEST(training_sensors_have_the_rates_noise_and_dropouts_asked_for) {
    enum { STEPS = 100000 };
    halo_scenario *scenario = SCENARIO("field", "sensors.depth.rate=7", "sensors.velocity.dropout_rate=2",
                                       "sensors.velocity.dropout_time=[0.3, 0.7]");
    const halo_motion still = {.attitude.w = 1};
    halo_sensor_lanes sensors;
    sensors_start(&sensors, 0, 5, 0, &still);
    double counts[HALO_SENSOR_COUNT] = {0}, squares[13] = {0};
    halo_motion_row before = {sensors_read(&sensors, scenario, &(vec3){0})};
    for (int step = 1; step <= STEPS; step++) {
        mask taken[HALO_SENSOR_COUNT];
        sensors_sample(&sensors, scenario, step, &still, taken);
        const halo_motion_row now = {sensors_read(&sensors, scenario, &(vec3){0})};
        for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
            counts[i] += taken[i] != 0;
            for (int k = sensor_columns[i]; k < sensor_columns[i + 1]; k++) {
                assert_true(taken[i] || now.at[k] == before.at[k]);
                squares[k] += square(now.at[k]) / STEPS;
            }
        }
        before = now;
    }
    const double rates[HALO_SENSOR_COUNT] = {10, 7, 50, 5, 50}; /* velocity is out for half of the time */
    const double noise[HALO_SENSOR_COUNT] = {0.02, 0.02, 0.25 * HALO_PI / 180, 0.02, 0.01};
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        assert_near(counts[i] / (STEPS * 0.02), rates[i], i == HALO_SENSOR_VELOCITY ? 0.25 : 0.001);
        assert_near(sqrt(squares[sensor_columns[i + 1] - 1]) / noise[i], 1, 0.04);
    }
    halo_scenario_free(scenario);
}

TEST(a_stock_current_is_scaled_for_a_weak_vehicle_and_a_users_is_not) {
#define SLUGGISH "field", "vehicle.quadratic_drag=[1000, 1500, 1300, 1, 1, 1]"
    halo_scenario *stock = SCENARIO("field"), *weak = SCENARIO(SLUGGISH),
                  *own = SCENARIO(SLUGGISH, "current.speed=0.3");
    assert_true(stock->current.speed[1] == 0.3 && stock->cruise == 0.4 && own->current.speed[1] == 0.3);
    const double scale = weak->current.speed[1] / 0.3;
    assert_near(weak->current.speed[1], 0.5 * halo_capability_of(&weak->vehicle, -1).top[HALO_ABLE_CURRENT], 0.005);
    assert_near(weak->current.gust, 0.05 * scale, 1e-12);
    assert_below(scale, 0.6);
    halo_scenario_free(stock);
    halo_scenario_free(weak);
    halo_scenario_free(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gusts_have_their_size_and_time_constant),
        cmocka_unit_test(each_episode_has_its_lag_and_each_thruster_its_gain),
        cmocka_unit_test(training_sensors_have_the_rates_noise_and_dropouts_asked_for),
        cmocka_unit_test(a_stock_current_is_scaled_for_a_weak_vehicle_and_a_users_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
