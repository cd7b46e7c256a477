/* The sensors of sim/sensors.h over `real`, with a reverse pass, for training through them. They have the same rates,
 * noise and dropouts, from other random numbers. A dead-reckoned position falls silent with the velocity, but neither
 * drifts nor has a heading bias: no controller could see those. */
#ifndef HALO_SIM_SENSOR_LANES_H
#define HALO_SIM_SENSOR_LANES_H

#include "math/noise.h"
#include "math/vector_reverse.h"
#include "model/dynamics.h"
#include "sim/scenario.h"

/* A motion as a row of numbers, and where each sensor's begin in it. */
typedef union {
    halo_motion motion;
    real at[13];
} halo_motion_row;
static const int sensor_columns[HALO_SENSOR_COUNT + 1] = {0, 2, 3, 7, 10, 13};

typedef struct {
    halo_motion_row held; /* without noise */
    whole key;
    whole step[HALO_SENSOR_COUNT];  /* of the sample that is held */
    real ticks[HALO_SENSOR_COUNT];  /* since one was last due */
    real silent[HALO_SENSOR_COUNT]; /* s left of a dropout */
    mask fresh[HALO_SENSOR_COUNT];
} halo_sensor_lanes;

static inline void sensors_start(halo_sensor_lanes *sensors, int lane, int32_t key, int32_t step,
                                 const halo_motion *motion) {
    const halo_motion_row row = {*motion};
    for (int k = 0; k < sensor_columns[HALO_SENSOR_COUNT]; k++)
        LANE(sensors->held.at[k], lane) = LANE(row.at[k], lane);
    LANE(sensors->key, lane) = key;
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        LANE(sensors->step[i], lane) = step;
        LANE(sensors->ticks[i], lane) = LANE(sensors->silent[i], lane) = 0;
        LANE(sensors->fresh[i], lane) = -1;
    }
}

/* A sample that falls due waits until the sensor is `able` to take it. */
HALO_INLINE mask sensor_is_due(halo_sensor_lanes *sensors, const halo_scenario *scenario, int i, whole step,
                               mask able) {
    const halo_sensor_settings *settings = &scenario->sensors.of[i];
    sensors->ticks[i] += splat(settings->rate > 0 ? fmin(1, settings->rate * scenario->step) : 1);
    const mask due = able & (sensors->ticks[i] >= splat(0.9999));
    sensors->ticks[i] -= pick(due, greater(splat(1), to_real(to_whole(sensors->ticks[i] + splat(1e-4)))), splat(0));
    if (settings->dropout_rate == 0)
        return due;
    const whole key = sensors->key ^ (HALO_SENSOR_COUNT + i);
    const real left = sensors->silent[i] - splat(scenario->step);
    const mask begins = (left <= 0) & (uniform_noise(key, 2 * step) < splat(settings->dropout_rate * scenario->step));
    const double *time = settings->dropout_time;
    sensors->silent[i] =
        pick(begins, splat(time[0]) + splat(time[1] - time[0]) * uniform_noise(key, 2 * step + 1), left);
    return due & (sensors->silent[i] <= 0);
}

/* Call after every physics step; `step` counts them. `taken` gets which sensors took a sample. */
HALO_INLINE void sensors_sample(halo_sensor_lanes *sensors, const halo_scenario *scenario, whole step,
                                const halo_motion *motion, mask taken[HALO_SENSOR_COUNT]) {
    const halo_motion_row row = {*motion};
    for (int i = HALO_SENSOR_COUNT - 1; i >= 0; i--) {
        const bool reckoned = i == HALO_SENSOR_POSITION && scenario->sensors.dead_reckoning;
        taken[i] = sensor_is_due(sensors, scenario, i, step, reckoned ? taken[HALO_SENSOR_VELOCITY] : splat_whole(-1));
    }
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        sensors->fresh[i] |= taken[i];
        sensors->step[i] = pick_whole(taken[i], step, sensors->step[i]);
        for (int k = sensor_columns[i]; k < sensor_columns[i + 1]; k++)
            sensors->held.at[k] = pick(taken[i], row.at[k], sensors->held.at[k]);
    }
}

/* Moves d_held to d_motion where a sample was taken. */
HALO_INLINE void sensors_sample_reverse(const mask taken[HALO_SENSOR_COUNT], halo_motion_row *d_held,
                                        halo_motion_row *d_motion) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        for (int k = sensor_columns[i]; k < sensor_columns[i + 1]; k++) {
            d_motion->at[k] += pick(taken[i], d_held->at[k], splat(0));
            d_held->at[k] = pick(taken[i], splat(0), d_held->at[k]);
        }
}

/* Of a sensor's held sample, along (0) or about (3) the three axes. */
HALO_INLINE vec3 sensor_noise(const halo_sensor_lanes *sensors, const halo_scenario *scenario, int i, int axis) {
    const double size = scenario->sensors.of[i].noise;
    const bool *locked = scenario->vehicle.locked + axis;
    const vec3 noise = white_noise3(sensors->key ^ i, 3 * sensors->step[i]);
    return (vec3){splat(locked[0] ? 0 : size) * noise.x, splat(locked[1] ? 0 : size) * noise.y,
                  splat(locked[2] ? 0 : size) * noise.z};
}

/* The measured motion. `turn` gets the attitude's noise, for turned_reverse. */
HALO_INLINE halo_motion sensors_peek(const halo_sensor_lanes *sensors, const halo_scenario *scenario, vec3 *turn) {
    const halo_motion *held = &sensors->held.motion;
    vec3 displaced = sensor_noise(sensors, scenario, HALO_SENSOR_POSITION, 0);
    displaced.z = sensor_noise(sensors, scenario, HALO_SENSOR_DEPTH, 0).z;
    *turn = sensor_noise(sensors, scenario, HALO_SENSOR_ATTITUDE, 3);
    return (halo_motion){
        .position = add3(held->position, displaced),
        .attitude = turned(held->attitude, *turn),
        .nu = {.linear = add3(held->nu.linear, sensor_noise(sensors, scenario, HALO_SENSOR_VELOCITY, 0)),
               .angular = add3(held->nu.angular, sensor_noise(sensors, scenario, HALO_SENSOR_TURN_RATE, 3))},
    };
}

/* The same, after which it is no longer fresh. */
HALO_INLINE halo_motion sensors_read(halo_sensor_lanes *sensors, const halo_scenario *scenario, vec3 *turn) {
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        sensors->fresh[i] = splat_whole(0);
    return sensors_peek(sensors, scenario, turn);
}

#endif
