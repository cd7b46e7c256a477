/* The six-degree-of-freedom equations of motion, in Fossen's notation:
 *
 *     M d(nu_r)/dt + C(nu_r) nu_r + D(nu_r) nu_r + g(eta) = tau,    nu_r = nu - nu_c
 *
 * with M the rigid-body and added mass together, and nu_c an irrotational current seen from the body. This is the only
 * copy of the physics; math/real.h decides whether it is float64 or float32 vectors. */
#ifndef HALO_MODEL_DYNAMICS_H
#define HALO_MODEL_DYNAMICS_H

#include "model/hull.h"
#include "model/thruster.h"

#include <stddef.h>

typedef struct {
    vec3 position; /* world, m */
    quaternion attitude;
    vec6 nu; /* body axes, over ground */
} halo_motion;

/* What acts from outside, constant over a step. */
typedef struct {
    vec3 current;          /* world, m/s */
    const vec6 *load;      /* body axes; NULL for none */
    const real *health;    /* the share of its thrust that each thruster gives; NULL for all of it */
    const real *lag_decay; /* of every thruster, in place of the frame's; NULL for those */
} halo_surroundings;

HALO_INLINE vec6 times6(const real diagonal[6], const real matrix[6][6], bool coupled, vec6 v) {
    vec6 out;
    for (int i = 0; i < 6; i++) {
        out.at[i] = coupled ? matrix[i][0] * v.at[0] : diagonal[i] * v.at[i];
        for (int j = 1; coupled && j < 6; j++)
            out.at[i] += matrix[i][j] * v.at[j];
    }
    return out;
}

/* Of a force at a point; body axes. */
HALO_INLINE vec6 load_at(vec3 point, vec3 force) { return (vec6){.linear = force, .angular = cross(point, force)}; }

/* C(nu) nu without forming C, from the momentum M nu. Body axes; v x p is the Munk moment. */
HALO_INLINE vec6 coriolis(vec6 momentum, vec6 nu) {
    return (vec6){.linear = cross(nu.angular, momentum.linear),
                  .angular = add3(cross(nu.angular, momentum.angular), cross(nu.linear, momentum.linear))};
}

/* C(nu_r) nu_r + D(nu_r) nu_r + g(eta): the load that holds nu_r steady. `down` is the world's, in body axes. */
HALO_INLINE vec6 resistance(const halo_hull *hull, bool coupled, vec6 nu_r, vec3 down) {
    const vec6 turning = coriolis(times6(hull->mass_diagonal, hull->mass, coupled, nu_r), nu_r);
    const vec6 restoring = {.linear = scale3(hull->net_weight, down), .angular = cross(hull->righting, down)};
    vec6 load = times6(hull->drag_diagonal, hull->drag, coupled, nu_r);
    for (int i = 0; i < 6; i++)
        load.at[i] += hull->quadratic_drag[i] * absolute(nu_r.at[i]) * nu_r.at[i] + turning.at[i] - restoring.at[i];
    return load;
}

/* d(nu)/dt under the load `tau` (body axes), in the current `flow` (body axes). */
HALO_INLINE vec6 acceleration(const halo_frame *frame, const halo_hull *hull, vec6 nu, vec3 down, vec3 flow, vec6 tau) {
    const vec6 nu_r = {.linear = sub3(nu.linear, flow), .angular = nu.angular};
    vec6 load = resistance(hull, frame->coupled, nu_r, down);
    for (int i = 0; i < 6; i++)
        load.at[i] = tau.at[i] - load.at[i];
    vec6 rate = times6(hull->inverse_diagonal, hull->inverse, frame->coupled, load);
    /* A steady current turns as seen from a turning body. */
    const vec6 flow_rate = {.linear = cross(flow, nu.angular)};
    for (int i = 0; i < 3; i++)
        if (!frame->vehicle->locked[i])
            rate.at[i] += flow_rate.at[i];
    return rate;
}

HALO_INLINE halo_motion motion_rate(const halo_frame *frame, const halo_hull *hull, const halo_motion *x, vec6 tau,
                                    const halo_surroundings *outside) {
    const rotation r = rotation_of(x->attitude);
    const vec3 half_turn = scale3(splat(0.5), x->nu.angular);
    return (halo_motion){
        .position = to_world(&r, x->nu.linear),
        .attitude = {-dot3(x->attitude.v, half_turn),
                     add_scaled3(cross(x->attitude.v, half_turn), x->attitude.w, half_turn)},
        .nu = acceleration(frame, hull, x->nu, r.down, to_body(&r, outside->current), tau),
    };
}

/* x + h rate */
HALO_INLINE halo_motion motion_after(const halo_motion *x, real h, const halo_motion *rate) {
    return (halo_motion){
        .position = add_scaled3(x->position, h, rate->position),
        .attitude = {x->attitude.w + h * rate->attitude.w, add_scaled3(x->attitude.v, h, rate->attitude.v)},
        .nu = {.linear = add_scaled3(x->nu.linear, h, rate->nu.linear),
               .angular = add_scaled3(x->nu.angular, h, rate->nu.angular)},
    };
}

/* The share of a throttle's distance from its command that is left after half a substep. */
HALO_INLINE real lag_decay_of(const halo_frame *frame, const halo_surroundings *outside, int thruster) {
    return outside->lag_decay ? *outside->lag_decay : splat(frame->lag_decay[thruster]);
}

/* The load at the start, middle and end of a substep, over which each throttle follows its command exactly. */
HALO_INLINE void drive_thrusters(const halo_frame *frame, const halo_surroundings *outside, const real *command,
                                 real *throttle, vec6 tau[3]) {
    const int count = frame->vehicle->thruster_count;
    real thrust[HALO_MAX_THRUSTERS][3];
    for (int t = 0; t < count; t++) {
        const real decay = lag_decay_of(frame, outside, t), wanted = command[t];
        real now = frame->lag_decay[t] == 0 ? wanted + decay * (throttle[t] - wanted) : throttle[t];
        HALO_UNROLLED
        for (int moment = 0; moment < 3; moment++) {
            if (moment > 0)
                now = wanted + decay * (now - wanted);
            thrust[t][moment] = thrust_of(&frame->vehicle->thrusters[t], now);
            if (outside->health)
                thrust[t][moment] *= outside->health[t];
        }
        throttle[t] = now;
    }
    /* Forces, then moments: the sums of all six would not fit in the registers. */
    for (int first = 0; first < 6; first += 3) {
        vec3 start = {splat(0), splat(0), splat(0)};
        if (outside->load)
            start = first ? outside->load->angular : outside->load->linear;
        vec3 middle = start, end = start;
        for (int t = 0; t < count; t++) {
            const vec3 effect = splat3(&frame->allocation[t][first]);
            start = add_scaled3(start, thrust[t][0], effect);
            middle = add_scaled3(middle, thrust[t][1], effect);
            end = add_scaled3(end, thrust[t][2], effect);
        }
        *(first ? &tau[0].angular : &tau[0].linear) = start;
        *(first ? &tau[1].angular : &tau[1].linear) = middle;
        *(first ? &tau[2].angular : &tau[2].linear) = end;
    }
}

/* Classical Runge-Kutta: how far ahead each stage probes for the next, and its weight. */
static const double runge_kutta_lead[4] = {0.5, 0.5, 1, 0}, runge_kutta_weight[4] = {1. / 6, 1. / 3, 1. / 3, 1. / 6};

/* The motion a substep later, before its attitude is normalised. Unless NULL, `probes` gets each stage's motion. */
HALO_INLINE halo_motion runge_kutta(const halo_frame *frame, const halo_hull *hull, const halo_surroundings *outside,
                                    const vec6 tau[3], const halo_motion *x, halo_motion probes[4]) {
    halo_motion probe = *x, sum = *x;
    HALO_UNROLLED
    for (int stage = 0; stage < 4; stage++) {
        if (probes)
            probes[stage] = probe;
        const halo_motion rate = motion_rate(frame, hull, &probe, tau[(stage + 1) / 2], outside);
        sum = motion_after(&sum, splat(runge_kutta_weight[stage] * frame->substep), &rate);
        probe = motion_after(x, splat(runge_kutta_lead[stage] * frame->substep), &rate);
    }
    return sum;
}

/* What model/dynamics_reverse.h needs to know of a substep. */
typedef struct {
    halo_motion probes[4];
    quaternion attitude;               /* at its end, before normalising */
    real throttle[HALO_MAX_THRUSTERS]; /* at its start */
} halo_substep;

/* One step of the frame. Commands are in [-1, 1]. Unless NULL, `record` gets each substep. */
HALO_INLINE void advance_recording(const halo_frame *frame, const halo_hull *hull, const halo_surroundings *outside,
                                   const real *command, real *throttle, halo_motion *x, halo_substep *record) {
    for (int substep = 0; substep < frame->substeps; substep++) {
        for (int t = 0; record && t < frame->vehicle->thruster_count; t++)
            record[substep].throttle[t] = throttle[t];
        vec6 tau[3];
        drive_thrusters(frame, outside, command, throttle, tau);
        *x = runge_kutta(frame, hull, outside, tau, x, record ? record[substep].probes : NULL);
        if (record)
            record[substep].attitude = x->attitude;
        x->attitude = normalised(x->attitude);
    }
}

HALO_INLINE void advance(const halo_frame *frame, const halo_hull *hull, const halo_surroundings *outside,
                         const real *command, real *throttle, halo_motion *x) {
    advance_recording(frame, hull, outside, command, throttle, x, NULL);
}

#endif
