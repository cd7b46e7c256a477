#include "sim/sensors.h"

#include "math/vector.h"

#include <stddef.h>
#include <string.h>

/* Where each sensor's numbers lie in a state, and the first of the vehicle's six axes that they belong to. */
static const struct {
    size_t offset;
    int count, axis;
} parts[HALO_SENSOR_COUNT] = {
    [HALO_SENSOR_POSITION] = {offsetof(halo_state, position), 2, 0},
    [HALO_SENSOR_DEPTH] = {offsetof(halo_state, position[2]), 1, 2},
    [HALO_SENSOR_ATTITUDE] = {offsetof(halo_state, attitude), 4, 3},
    [HALO_SENSOR_VELOCITY] = {offsetof(halo_state, velocity), 3, 0},
    [HALO_SENSOR_TURN_RATE] = {offsetof(halo_state, velocity[3]), 3, 3},
};

static bool is_random(const halo_sensor_settings *sensor) { return sensor->noise > 0 || sensor->dropout_rate > 0; }

bool halo_sensors_are_exact(const halo_sensor_suite *settings) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        if (is_random(&settings->of[i]) || settings->of[i].rate > 0)
            return false;
    return true;
}

bool halo_sensors_are_random(const halo_sensor_suite *settings) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        if (is_random(&settings->of[i]))
            return true;
    return false;
}

/* The wait between dropouts is exponential. */
static void plan_dropout(halo_sensors *sensors, int i) {
    const halo_sensor_settings *settings = &sensors->settings.of[i];
    halo_random *random = &sensors->of[i].dropouts;
    double *dropout = sensors->of[i].dropout;
    const double wait = -log(1 - halo_random_uniform(random, 0, 1));
    dropout[0] = settings->dropout_rate > 0 ? dropout[1] + wait / settings->dropout_rate : INFINITY;
    dropout[1] = dropout[0] + halo_random_uniform(random, settings->dropout_time[0], settings->dropout_time[1]);
}

void halo_sensors_begin(halo_sensors *sensors, const halo_sensor_suite *settings, double step, const bool locked[6],
                        halo_random random, const halo_state *state) {
    *sensors =
        (halo_sensors){.settings = *settings, .step = step, .random = halo_random_fork(random, 0), .held = *state};
    memcpy(sensors->locked, locked, sizeof sensors->locked);
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        sensors->of[i].fresh = true;
        sensors->of[i].dropouts = halo_random_fork(random, 1 + i);
        plan_dropout(sensors, i);
    }
}

void halo_sensors_sample(halo_sensors *sensors, int steps, const halo_state *state) {
    const double time = steps * sensors->step;
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        const double rate = sensors->settings.of[i].rate, ticks = time * rate + 1e-6;
        if (rate > 0) {
            if (ticks < sensors->of[i].ticks + 1)
                continue;
            sensors->of[i].ticks = floor(ticks);
        }
        while (time >= sensors->of[i].dropout[1])
            plan_dropout(sensors, i);
        if (time >= sensors->of[i].dropout[0])
            continue;
        memcpy((char *)&sensors->held + parts[i].offset, (const char *)state + parts[i].offset,
               parts[i].count * sizeof(double));
        sensors->of[i].step = steps;
        sensors->of[i].fresh = true;
    }
}

/* An attitude's noise is a small turn about the body's axes. */
static void add_noise(halo_sensors *sensors, int i) {
    halo_random random = halo_random_fork(sensors->random, (uint64_t)sensors->of[i].step * HALO_SENSOR_COUNT + i);
    double *values = (double *)(void *)((char *)&sensors->held + parts[i].offset), noise[3] = {0};
    const int axes = parts[i].count < 3 ? parts[i].count : 3;
    for (int k = 0; k < axes; k++)
        if (!sensors->locked[parts[i].axis + k])
            noise[k] = sensors->settings.of[i].noise * halo_random_normal(&random);
    if (i == HALO_SENSOR_ATTITUDE) {
        const quaternion attitude = turned((quaternion){values[0], splat3(values + 1)}, splat3(noise));
        values[0] = attitude.w;
        get_lane3(attitude.v, 0, values + 1);
        return;
    }
    for (int k = 0; k < axes; k++)
        values[k] += noise[k];
}

void halo_sensors_read(halo_sensors *sensors, halo_measurement *measurement) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        if (sensors->of[i].fresh && sensors->settings.of[i].noise > 0)
            add_noise(sensors, i);
        measurement->fresh[i] = sensors->of[i].fresh;
        sensors->of[i].fresh = false;
    }
    memcpy(measurement->position, sensors->held.position, sizeof measurement->position);
    memcpy(measurement->attitude, sensors->held.attitude, sizeof measurement->attitude);
    memcpy(measurement->velocity, sensors->held.velocity, sizeof measurement->velocity);
}
