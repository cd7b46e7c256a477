/* The reverse pass of control/follower_step.h. The way is a constant. */
#ifndef HALO_SIM_FOLLOWER_REVERSE_H
#define HALO_SIM_FOLLOWER_REVERSE_H

#include "control/follower_step.h"
#include "math/vector_reverse.h"

HALO_INLINE vec3 scaled_from(real scale, const real *values) {
    return scale3(scale, (vec3){values[0], values[1], values[2]});
}

/* Adds to the token's part of d_inputs what reached the cost through the filters. */
HALO_INLINE void filters_reverse(const halo_follower_tuning *tuning, halo_follower_memory *d_memory, real *d_inputs) {
    const int token = halo_follower_token(tuning);
    for (int filter = 0; filter < HALO_FOLLOWER_FILTERS; filter++) {
        const real gain = filter_gain(tuning, filter);
        for (int i = 0; i < token; i++) {
            const real d_filtered = d_memory->filtered[filter][i] + d_inputs[(1 + filter) * token + i];
            d_inputs[i] += gain * d_filtered;
            d_memory->filtered[filter][i] = (1 - gain) * d_filtered;
        }
    }
}

/* `estimate` is the position that the forward pass left in the memory. Takes d_memory back to before that pass, spends
 * d_inputs, and returns d_measured. */
HALO_INLINE halo_motion follower_observe_reverse(const halo_follower_tuning *tuning, const halo_way *way,
                                                 const halo_motion *measured, vec3 fix, vec3 estimate, real *d_inputs,
                                                 halo_follower_memory *d_memory) {
    filters_reverse(tuning, d_memory, d_inputs);
    for (int t = 0; t < tuning->thrusters; t++)
        d_memory->action[t] = d_inputs[HALO_FOLLOWER_ERRORS + t];

    const rotation r = rotation_of(measured->attitude);
    const halo_target target = target_of(tuning, way);
    const real *d_guidance = d_inputs + halo_follower_inputs(tuning) - HALO_FOLLOWER_GUIDANCE;
    const vec3 d_slip = scaled_from(splat(FOLLOWER_VELOCITY_SCALE), d_inputs + 3);
    const vec3 d_angles = scaled_from(splat(FOLLOWER_ANGLE_SCALE), d_inputs + 9);
    rotation d_r = {.down = {d_angles.x, d_angles.y, splat(0)}};
    add_outer(&d_r, target.facing, (vec3){splat(0), d_angles.z, splat(0)});
    add_outer(&d_r, target.velocity, add3(d_slip, scaled_from(splat(1 / tuning->speed), d_guidance)));
    add_outer(&d_r, target.velocity_change, scaled_from(splat(FOLLOWER_VELOCITY_SCALE), d_guidance + 3));

    const vec3 away = sub3(way->position[0], estimate), offset = to_body(&r, away);
    const real near = nearness(offset);
    const vec3 d_scaled = scaled_from(FOLLOWER_POSITION_SCALE * near, d_inputs);
    const vec3 d_offset =
        add_scaled3(d_scaled, -FOLLOWER_POSITION_BEND * square(near) * dot3(offset, d_scaled), offset);
    const vec3 d_estimate = sub3(d_memory->position, to_body_reverse(&r, away, d_offset, &d_r));

    halo_motion d_measured = {.position = times3(fix, d_estimate)};
    d_memory->position = sub3(d_estimate, d_measured.position);
    const vec3 d_velocity = scale3(splat(tuning->period), d_memory->position);
    d_measured.nu.linear = sub3(to_world_reverse(&r, measured->nu.linear, d_velocity, &d_r), d_slip);
    d_measured.nu.angular = scaled_from(splat(-FOLLOWER_TURNING_SCALE), d_inputs + 6);
    d_measured.attitude = rotation_of_reverse(measured->attitude, &d_r);
    return d_measured;
}

HALO_INLINE void follower_command_reverse(const halo_follower_tuning *tuning, const real *outputs,
                                          const real *d_commands, const halo_follower_memory *d_memory,
                                          real *d_outputs) {
    for (int t = 0; t < tuning->thrusters; t++) {
        const real squeezed = squeeze(splat(tuning->range) * outputs[t]);
        const real width = square(outputs[t] * squeezed) + FOLLOWER_RAMP;
        const real slope = splat(tuning->dead_band[t] * FOLLOWER_RAMP) / (width * root(width)) +
                           splat((tuning->limit - tuning->dead_band[t]) * tuning->range);
        d_outputs[t] = (d_memory->action[t] + slope * d_commands[t]) * square(square(squeezed)) * squeezed;
    }
}

#endif
