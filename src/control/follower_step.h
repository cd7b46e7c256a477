/* What a follower does before and after its network. Training computes it in vectors and a deployed follower in
 * float64, from this one source; sim/follower_reverse.h is its reverse pass. */
#ifndef HALO_CONTROL_FOLLOWER_STEP_H
#define HALO_CONTROL_FOLLOWER_STEP_H

#include "control/follower_tuning.h"
#include "model/dynamics.h"
#include "model/route.h"

/* Inputs are scaled so that the errors of good flight are a few tenths. */
#define FOLLOWER_POSITION_SCALE 20.0F /* 1/m */
#define FOLLOWER_POSITION_BEND 25.0F  /* 1/m^2: that input levels off beyond 0.2 m */
#define FOLLOWER_VELOCITY_SCALE 6.0F  /* s/m */
#define FOLLOWER_TURNING_SCALE 2.0F   /* s/rad */
#define FOLLOWER_ANGLE_SCALE 5.0F     /* 1/rad */
#define FOLLOWER_RAMP 0.0016F         /* the square of the action over which a command crosses the dead band */

/* The target, and where it is headed: points HALO_WAY_STRIDE samples apart. */
typedef struct {
    vec3 position[HALO_WAY_POINTS];
    real heading[HALO_WAY_POINTS];
} halo_way;

/* It starts zeroed, but for the position. */
typedef struct {
    vec3 position; /* estimated */
    real action[HALO_MAX_THRUSTERS];
    real filtered[HALO_FOLLOWER_FILTERS][HALO_FOLLOWER_MAX_TOKEN];
} halo_follower_memory;

/* The target's motion, in world axes. */
typedef struct {
    vec3 velocity, velocity_change, facing;
    real turn_rate, turn_rate_change;
} halo_target;

HALO_INLINE halo_target target_of(const halo_follower_tuning *tuning, const halo_way *way) {
    const real rate = splat(tuning->speed / (HALO_WAY_STRIDE * HALO_ROUTE_SPACING));
    const vec3 velocity = scale3(rate, sub3(way->position[1], way->position[0]));
    const real turn_rate = rate * wrap_angle(way->heading[1] - way->heading[0]);
    return (halo_target){
        .velocity = velocity,
        .velocity_change = sub3(scale3(rate, sub3(way->position[2], way->position[1])), velocity),
        .facing = {cosine(way->heading[0]), sine(way->heading[0]), splat(0)},
        .turn_rate = turn_rate,
        .turn_rate_change = rate * wrap_angle(way->heading[2] - way->heading[1]) - turn_rate,
    };
}

/* A unit vector along the way, which shrinks to nothing at a stop. */
HALO_INLINE vec3 way_tangent(const halo_way *way) {
    const vec3 chord = sub3(way->position[1], way->position[0]);
    return scale3(1 / root(dot3(chord, chord) + splat(1e-6)), chord);
}

/* The target's pace, over that planned. It waits for a vehicle that falls behind, and hurries for one that is ahead. */
HALO_INLINE real target_pace(const halo_way *way, vec3 position) {
    const double slack = 0.04, leash = 0.1; /* m */
    const real lead = dot3(sub3(way->position[0], position), way_tangent(way));
    return clamp(1 - (lead - clamp(lead, -slack, slack)) * splat(1 / leash), 0, 1.5);
}

/* For north, east and down: zero where there is no new sample. */
HALO_INLINE vec3 fix_gains(const halo_follower_tuning *tuning, mask fresh_position, mask fresh_depth) {
    const real level = splat(tuning->fix_gain[0]) * indicator(fresh_position);
    return (vec3){level, level, splat(tuning->fix_gain[1]) * indicator(fresh_depth)};
}

HALO_INLINE vec3 times3(vec3 a, vec3 b) { return (vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

HALO_INLINE real filter_gain(const halo_follower_tuning *tuning, int filter) {
    static const double time_constants[HALO_FOLLOWER_FILTERS] = {0.05, 0.3, 1.3}; /* s */
    return splat(tuning->period / (tuning->period + time_constants[filter]));
}

/* 1 near the target, and falling as the inverse of the distance far from it. */
HALO_INLINE real nearness(vec3 offset) { return 1 / root(1 + dot3(offset, offset) * FOLLOWER_POSITION_BEND); }

/* Updates the memory with a measured motion, and writes the network's inputs. */
HALO_INLINE void follower_observe(const halo_follower_tuning *tuning, const halo_way *way, const halo_motion *measured,
                                  vec3 fix, halo_follower_memory *memory, real *inputs) {
    const rotation r = rotation_of(measured->attitude);
    const vec3 reckoned = add_scaled3(memory->position, splat(tuning->period), to_world(&r, measured->nu.linear));
    memory->position = add3(reckoned, times3(fix, sub3(measured->position, reckoned)));

    const halo_target target = target_of(tuning, way);
    const vec3 offset = to_body(&r, sub3(way->position[0], memory->position));
    const vec3 wanted = to_body(&r, target.velocity), turning = {splat(0), splat(0), target.turn_rate};
    real *out = put3(inputs, scale3(FOLLOWER_POSITION_SCALE * nearness(offset), offset));
    out = put3(out, scale3(splat(FOLLOWER_VELOCITY_SCALE), sub3(wanted, measured->nu.linear)));
    out = put3(out, scale3(splat(FOLLOWER_TURNING_SCALE), sub3(turning, measured->nu.angular)));
    out = put3(out, scale3(splat(FOLLOWER_ANGLE_SCALE), (vec3){r.down.x, r.down.y, to_body(&r, target.facing).y}));
    for (int t = 0; t < tuning->thrusters; t++)
        *out++ = memory->action[t];

    for (int filter = 0; filter < HALO_FOLLOWER_FILTERS; filter++) {
        const real gain = filter_gain(tuning, filter);
        real *filtered = memory->filtered[filter];
        for (int i = 0; i < halo_follower_token(tuning); i++)
            *out++ = filtered[i] += gain * (inputs[i] - filtered[i]);
    }

    const vec3 ahead = {splat(1), splat(0), splat(0)};
    out = put3(out, sub3(scale3(splat(1 / tuning->speed), wanted), ahead));
    out = put3(out, scale3(splat(FOLLOWER_VELOCITY_SCALE), to_body(&r, target.velocity_change)));
    *out++ = FOLLOWER_TURNING_SCALE * target.turn_rate;
    *out = FOLLOWER_TURNING_SCALE * target.turn_rate_change;
}

/* x times this is nearly x up to 0.7, and levels off at 1. */
HALO_INLINE real squeeze(real x) { return 1 / root(root(1 + square(square(x)))); }

/* Turns the network's outputs into commands. They cross the dead band on a steep ramp, so that thrust answers to every
 * change of an output. */
HALO_INLINE void follower_command(const halo_follower_tuning *tuning, const real *outputs, halo_follower_memory *memory,
                                  real *commands) {
    for (int t = 0; t < tuning->thrusters; t++) {
        const real action = memory->action[t] = outputs[t] * squeeze(splat(tuning->range) * outputs[t]);
        const real ramp = action / root(square(action) + FOLLOWER_RAMP);
        commands[t] =
            splat(tuning->dead_band[t]) * ramp + splat((tuning->limit - tuning->dead_band[t]) * tuning->range) * action;
    }
}

#endif
