/* sim/belief.h over `real`: the sensors of sim/sensor_lanes.h with a compass's bias and dead reckoning, and the route's
 * nearest point as a vehicle would find it from them. Positions are relative to that point's cursor. */
#ifndef HALO_SIM_BELIEF_LANES_H
#define HALO_SIM_BELIEF_LANES_H

#include "control/cursor.h"
#include "sim/sensor_lanes.h"

#include <string.h>

typedef struct {
    halo_sensor_lanes sensors;
    real bias_cosine, bias_sine; /* of half the heading's bias */
    struct {
        vec3 position, velocity; /* world axes; only north and east are used */
        vec3 drift;              /* from the true position, when it was last moved on */
        whole step;
    } reckoned;
    /* As last read. */
    halo_cursor cursor;
    halo_motion measured;
    mask fresh[HALO_SENSOR_COUNT];
    real furthest; /* the largest horizontal distance from the route so far, m */
} halo_belief_lanes;

HALO_INLINE quaternion belief_biased(const halo_belief_lanes *belief, quaternion q) {
    const real c = belief->bias_cosine, s = belief->bias_sine;
    return (quaternion){c * q.w - s * q.v.z, {c * q.v.x - s * q.v.y, c * q.v.y + s * q.v.x, c * q.v.z + s * q.w}};
}

/* Where velocity was `sampled`, integrates up to it by the trapezoidal rule, which also bridges a dropout. */
static inline void belief_reckon(halo_belief_lanes *belief, const halo_scenario *scenario, whole step, mask sampled,
                                 vec3 position) {
    vec3 turn;
    const halo_motion measured = sensors_peek(&belief->sensors, scenario, &turn);
    const rotation r = rotation_of(belief_biased(belief, measured.attitude));
    const vec3 velocity = to_world(&r, measured.nu.linear);
    const real half_time = to_real(step - belief->reckoned.step) * splat(scenario->step / 2);
    const vec3 reckoned = add_scaled3(belief->reckoned.position, half_time, add3(belief->reckoned.velocity, velocity));
    const vec3 drift = {reckoned.x - position.x, reckoned.y - position.y, splat(0)};
    belief->reckoned.position = pick3(sampled, reckoned, belief->reckoned.position);
    belief->reckoned.velocity = pick3(sampled, velocity, belief->reckoned.velocity);
    belief->reckoned.drift = pick3(sampled, drift, belief->reckoned.drift);
    belief->reckoned.step = pick_whole(sampled, step, belief->reckoned.step);
}

/* Call after every physics step; `step` counts them. The true motion's position is relative to `cursor`. */
HALO_INLINE void belief_sample(halo_belief_lanes *belief, const halo_scenario *scenario, whole step,
                               const halo_cursor *cursor, halo_motion motion) {
    motion.position = add3(motion.position, sample_offset(belief->cursor.sample, cursor->sample));
    mask taken[HALO_SENSOR_COUNT];
    sensors_sample(&belief->sensors, scenario, step, &motion, taken);
    if (!scenario->sensors.dead_reckoning)
        return;
    belief_reckon(belief, scenario, step, taken[HALO_SENSOR_VELOCITY], motion.position);
    vec3 *held = &belief->sensors.held.motion.position;
    held->x = pick(taken[HALO_SENSOR_POSITION], belief->reckoned.position.x, held->x);
    held->y = pick(taken[HALO_SENSOR_POSITION], belief->reckoned.position.y, held->y);
}

/* Reads the sensors, `periods` of the route after the last time, and walks the cursor to the measured position. */
static inline void belief_read(halo_belief_lanes *belief, const halo_scenario *scenario,
                               const halo_route_sample *samples, double periods) {
    memcpy(belief->fresh, belief->sensors.fresh, sizeof belief->fresh);
    vec3 turn;
    belief->measured = sensors_read(&belief->sensors, scenario, &turn);
    belief->measured.attitude = belief_biased(belief, belief->measured.attitude);
    const halo_cursor before = belief->cursor;
    cursor_follow(&belief->cursor, samples, periods, &belief->measured.position);
    const vec3 moved = sample_offset(before.sample, belief->cursor.sample);
    belief->sensors.held.motion.position = sub3(belief->sensors.held.motion.position, moved);
    belief->reckoned.position = sub3(belief->reckoned.position, moved);
    const vec3 offset = cursor_offset(&belief->cursor, belief->measured.position);
    belief->furthest = greater(belief->furthest, horizontal_norm(offset));
}

/* Begins one lane, at a motion that is relative to `cursor`, and reads it. `heading_bias` is in rad. */
static inline void belief_start(halo_belief_lanes *belief, int lane, const halo_scenario *scenario,
                                const halo_route_sample *samples, const halo_cursor *cursor, const halo_motion *motion,
                                int32_t key, double heading_bias) {
    halo_belief_lanes begun = {.bias_cosine = splat(cos(heading_bias / 2)),
                               .bias_sine = splat(sin(heading_bias / 2)),
                               .reckoned.position = motion->position,
                               .cursor = *cursor};
    sensors_start(&begun.sensors, lane, key, 0, motion);
    if (scenario->sensors.dead_reckoning)
        belief_reckon(&begun, scenario, splat_whole(0), splat_whole(-1), motion->position);
    belief_read(&begun, scenario, samples, 0);
    /* Every member is a vector of lanes as wide as a scalar, or there is but one lane. */
    for (size_t at = lane * sizeof(scalar); at < sizeof begun; at += sizeof(real))
        memcpy((char *)belief + at, (const char *)&begun + at, sizeof(scalar));
}

#endif
