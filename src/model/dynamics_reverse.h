/* The reverse pass of model/dynamics.h, function by function: derivatives with respect to the motion, the throttles and
 * the commands. The hull and the surroundings are constants. */
#ifndef HALO_MODEL_DYNAMICS_REVERSE_H
#define HALO_MODEL_DYNAMICS_REVERSE_H

#include "math/vector_reverse.h"
#include "model/dynamics.h"

HALO_INLINE vec6 times6_reverse(const real diagonal[6], const real matrix[6][6], bool coupled, vec6 d_out) {
    vec6 d_v;
    for (int i = 0; i < 6; i++) {
        d_v.at[i] = coupled ? matrix[0][i] * d_out.at[0] : diagonal[i] * d_out.at[i];
        for (int j = 1; coupled && j < 6; j++)
            d_v.at[i] += matrix[j][i] * d_out.at[j];
    }
    return d_v;
}

/* Returns d_nu_r. */
HALO_INLINE vec6 resistance_reverse(const halo_hull *hull, bool coupled, vec6 nu_r, vec6 d_load, vec3 *d_down) {
    const vec6 momentum = times6(hull->mass_diagonal, hull->mass, coupled, nu_r);
    const vec6 d_momentum = {.linear = add3(cross(d_load.linear, nu_r.angular), cross(d_load.angular, nu_r.linear)),
                             .angular = cross(d_load.angular, nu_r.angular)};
    const vec6 turning = {.linear = cross(momentum.linear, d_load.angular),
                          .angular =
                              add3(cross(momentum.linear, d_load.linear), cross(momentum.angular, d_load.angular))};
    const vec6 carried = times6_reverse(hull->mass_diagonal, hull->mass, coupled, d_momentum);
    vec6 d_nu_r = times6_reverse(hull->drag_diagonal, hull->drag, coupled, d_load);
    for (int i = 0; i < 6; i++)
        d_nu_r.at[i] +=
            2 * hull->quadratic_drag[i] * absolute(nu_r.at[i]) * d_load.at[i] + turning.at[i] + carried.at[i];
    *d_down = add_scaled3(cross(hull->righting, d_load.angular), -hull->net_weight, d_load.linear);
    return d_nu_r;
}

typedef struct {
    vec6 nu, tau;
    vec3 down, flow;
} halo_acceleration_slopes;

HALO_INLINE halo_acceleration_slopes acceleration_reverse(const halo_frame *frame, const halo_hull *hull, vec6 nu,
                                                          vec3 flow, vec6 d_rate) {
    halo_acceleration_slopes d = {.tau = times6_reverse(hull->inverse_diagonal, hull->inverse, frame->coupled, d_rate)};
    vec6 d_resistance;
    for (int i = 0; i < 6; i++)
        d_resistance.at[i] = -d.tau.at[i];
    const vec6 nu_r = {.linear = sub3(nu.linear, flow), .angular = nu.angular};
    d.nu = resistance_reverse(hull, frame->coupled, nu_r, d_resistance, &d.down);
    for (int i = 0; i < 3; i++)
        if (frame->vehicle->locked[i])
            d_rate.at[i] = splat(0);
    d.flow = sub3(cross(nu.angular, d_rate.linear), d.nu.linear);
    d.nu.angular = add3(d.nu.angular, cross(d_rate.linear, flow));
    return d;
}

/* Returns d_x, and adds to d_tau. */
HALO_INLINE halo_motion motion_rate_reverse(const halo_frame *frame, const halo_hull *hull, const halo_motion *x,
                                            const halo_surroundings *outside, const halo_motion *d_rate, vec6 *d_tau) {
    const rotation r = rotation_of(x->attitude);
    const halo_acceleration_slopes d =
        acceleration_reverse(frame, hull, x->nu, to_body(&r, outside->current), d_rate->nu);
    for (int i = 0; i < 6; i++)
        d_tau->at[i] += d.tau.at[i];

    rotation d_r = {.down = d.down};
    add_outer(&d_r, outside->current, d.flow);
    const vec3 d_velocity = to_world_reverse(&r, x->nu.linear, d_rate->position, &d_r);

    const quaternion q = x->attitude, d_spin = d_rate->attitude;
    const vec3 d_half_turn = add_scaled3(add_scaled3(cross(d_spin.v, q.v), q.w, d_spin.v), -d_spin.w, q.v);
    return (halo_motion){
        .attitude = add_quaternions(rotation_of_reverse(q, &d_r),
                                    times_pure_reverse(scale3(splat(0.5), x->nu.angular), d_spin)),
        .nu = {.linear = add3(d.nu.linear, d_velocity), .angular = add_scaled3(d.nu.angular, splat(0.5), d_half_turn)},
    };
}

/* Turns d_x from that of the result into that of `x`, and adds to d_tau. */
HALO_INLINE void runge_kutta_reverse(const halo_frame *frame, const halo_hull *hull, const halo_surroundings *outside,
                                     const halo_motion probes[4], halo_motion *d_x, vec6 d_tau[3]) {
    const halo_motion d_sum = *d_x, zero = {.position.x = splat(0)};
    halo_motion d_probe = zero;
    for (int stage = 3; stage >= 0; stage--) {
        halo_motion d_rate = motion_after(&zero, splat(runge_kutta_weight[stage] * frame->substep), &d_sum);
        d_rate = motion_after(&d_rate, splat(runge_kutta_lead[stage] * frame->substep), &d_probe);
        d_probe = motion_rate_reverse(frame, hull, &probes[stage], outside, &d_rate, &d_tau[(stage + 1) / 2]);
        *d_x = motion_after(d_x, splat(1), &d_probe);
    }
}

/* N for each unit of throttle. */
HALO_INLINE real thrust_slope(const halo_thruster *thruster, real throttle) {
    const real stretch = splat(1 / (1 - thruster->dead_band));
    const real s = (absolute(throttle) - splat(thruster->dead_band)) * stretch;
    const real full = pick(throttle > 0, splat(thruster->forward), splat(thruster->reverse));
    const real slope = thruster->curve_steps > 0
                           ? curve_slope(thruster, s, throttle > 0)
                           : splat(thruster->linear_share) + splat(2 * (1 - thruster->linear_share)) * s;
    return pick(s >= 0, full * stretch * slope, splat(0));
}

/* `throttle` is that at the start of the substep. Takes d_throttle back to there, and adds to d_command. */
HALO_INLINE void drive_thrusters_reverse(const halo_frame *frame, const halo_surroundings *outside, const real *command,
                                         const real *throttle, const vec6 d_tau[3], real *d_throttle, real *d_command) {
    for (int t = 0; t < frame->vehicle->thruster_count; t++) {
        const real decay = lag_decay_of(frame, outside, t), health = outside->health ? outside->health[t] : splat(1);
        real kept = splat(frame->lag_decay[t] != 0), d_start = splat(0), d_total = splat(0);
        for (int moment = 0; moment < 3; moment++) {
            real d_thrust = splat(0);
            for (int i = 0; i < 6; i++)
                d_thrust += splat(frame->allocation[t][i]) * d_tau[moment].at[i];
            const real now = command[t] + kept * (throttle[t] - command[t]);
            const real d_now = health * thrust_slope(&frame->vehicle->thrusters[t], now) * d_thrust +
                               (moment == 2 ? d_throttle[t] : splat(0));
            d_start += kept * d_now;
            d_total += d_now;
            kept *= decay;
        }
        d_throttle[t] = d_start;
        d_command[t] += d_total - d_start;
    }
}

/* Takes d_x and d_throttle back over a step that advance_recording took, and adds to d_command. */
HALO_INLINE void advance_reverse(const halo_frame *frame, const halo_hull *hull, const halo_surroundings *outside,
                                 const real *command, const halo_substep *record, halo_motion *d_x, real *d_throttle,
                                 real *d_command) {
    for (int substep = frame->substeps - 1; substep >= 0; substep--) {
        vec6 d_tau[3] = {{.at = {splat(0)}}};
        d_x->attitude = normalised_reverse(record[substep].attitude, d_x->attitude);
        runge_kutta_reverse(frame, hull, outside, record[substep].probes, d_x, d_tau);
        drive_thrusters_reverse(frame, outside, command, record[substep].throttle, d_tau, d_throttle, d_command);
    }
}

#endif
