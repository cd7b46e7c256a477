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
    return !settings->dead_reckoning && settings->heading_bias_deg[0] == 0 && settings->heading_bias_deg[1] == 0;
}

bool halo_sensors_are_random(const halo_sensor_suite *settings) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        if (is_random(&settings->of[i]))
            return true;
    return settings->heading_bias_deg[0] < settings->heading_bias_deg[1];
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

/* A sample gets its errors only if it is used. */
static void add_errors(halo_sensors *sensors, int i) {
    if (!sensors->of[i].exact)
        return;
    sensors->of[i].exact = false;
    if (sensors->settings.of[i].noise > 0)
        add_noise(sensors, i);
    if (i != HALO_SENSOR_ATTITUDE || sensors->heading_bias == 0)
        return;
    const double c = cos(sensors->heading_bias / 2), s = sin(sensors->heading_bias / 2), *q = sensors->held.attitude;
    const double biased[4] = {c * q[0] - s * q[3], c * q[1] - s * q[2], c * q[2] + s * q[1], c * q[3] + s * q[0]};
    memcpy(sensors->held.attitude, biased, sizeof biased);
}

/* Integrates up to a new sample of velocity, by the trapezoidal rule, which also bridges a dropout. */
static void reckon(halo_sensors *sensors, int steps, const halo_state *state) {
    add_errors(sensors, HALO_SENSOR_ATTITUDE);
    add_errors(sensors, HALO_SENSOR_VELOCITY);
    const rotation r = rotation_of((quaternion){sensors->held.attitude[0], splat3(sensors->held.attitude + 1)});
    double velocity[3];
    get_lane3(to_world(&r, splat3(sensors->held.velocity)), 0, velocity);
    const double elapsed = (steps - sensors->reckoned.step) * sensors->step;
    for (int k = 0; k < 2; k++) {
        sensors->reckoned.position[k] += elapsed * (sensors->reckoned.velocity[k] + velocity[k]) / 2;
        sensors->reckoned.velocity[k] = velocity[k];
        sensors->reckoned.drift[k] = sensors->reckoned.position[k] - state->position[k];
    }
    sensors->reckoned.step = steps;
}

void halo_sensors_begin(halo_sensors *sensors, const halo_sensor_suite *settings, double step, const bool locked[6],
                        halo_random random, const halo_state *state) {
    *sensors = (halo_sensors){.settings = *settings,
                              .step = step,
                              .random = halo_random_fork(random, 0),
                              .held = *state,
                              .reckoned.position = {state->position[0], state->position[1]}};
    memcpy(sensors->locked, locked, sizeof sensors->locked);
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        sensors->of[i].fresh = sensors->of[i].exact = true;
        sensors->of[i].dropouts = halo_random_fork(random, 1 + i);
        plan_dropout(sensors, i);
    }
    halo_random compass = halo_random_fork(random, 1 + HALO_SENSOR_COUNT);
    const double *bias = settings->heading_bias_deg;
    sensors->heading_bias = halo_random_uniform(&compass, bias[0], bias[1]) * HALO_PI / 180;
    if (settings->dead_reckoning)
        reckon(sensors, 0, state);
}

/* Holds the values, if a sample is due and no dropout hides it. */
static void sample(halo_sensors *sensors, int i, int steps, const void *values) {
    const double time = steps * sensors->step, rate = sensors->settings.of[i].rate, ticks = time * rate + 1e-6;
    if (rate > 0) {
        if (ticks < sensors->of[i].ticks + 1)
            return;
        sensors->of[i].ticks = floor(ticks);
    }
    while (time >= sensors->of[i].dropout[1])
        plan_dropout(sensors, i);
    if (time >= sensors->of[i].dropout[0])
        return;
    memcpy((char *)&sensors->held + parts[i].offset, values, parts[i].count * sizeof(double));
    sensors->of[i].step = steps;
    sensors->of[i].fresh = sensors->of[i].exact = true;
}

void halo_sensors_sample(halo_sensors *sensors, int steps, const halo_state *state) {
    const bool reckons = sensors->settings.dead_reckoning;
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        if (!reckons || i != HALO_SENSOR_POSITION)
            sample(sensors, i, steps, (const char *)state + parts[i].offset);
    if (reckons && sensors->of[HALO_SENSOR_VELOCITY].step == steps) {
        reckon(sensors, steps, state);
        sample(sensors, HALO_SENSOR_POSITION, steps, sensors->reckoned.position);
    }
}

void halo_sensors_read(halo_sensors *sensors, halo_measurement *measurement) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        add_errors(sensors, i);
        measurement->fresh[i] = sensors->of[i].fresh;
        sensors->of[i].fresh = false;
    }
    memcpy(measurement->position, sensors->held.position, sizeof measurement->position);
    memcpy(measurement->attitude, sensors->held.attitude, sizeof measurement->attitude);
    memcpy(measurement->velocity, sensors->held.velocity, sizeof measurement->velocity);
}
