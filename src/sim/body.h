/* A thruster-driven vehicle as it really is: its own hull, late and limited commands, a fault, a current and disturbing
 * loads. The batch and the rig both step this, and each part costs one shared branch where a scenario lacks it. */
#ifndef HALO_SIM_BODY_H
#define HALO_SIM_BODY_H

#include "math/noise.h"
#include "model/dynamics.h"
#include "model/mixer.h"
#include "sim/disturbance.h"

#include <stddef.h>

typedef struct {
    halo_motion motion;
    whole steps;
    vec3 current_direction;
    real current_speed;
    vec3 gust; /* in standard deviations */
    whole gust_key;
    scalar gust_kept, gust_fresh; /* the weights of a gust and of new noise, a step later */
    real lag_decay;               /* where episodes differ in their lag */
    real throttle[HALO_MAX_THRUSTERS];
    halo_hull hull;

    whole fault_thruster, fault_step;
    real fault_distance, efficiency;
    mask faulted;
    real gain[HALO_MAX_THRUSTERS];
    real health[HALO_MAX_THRUSTERS];  /* the share of its thrust that each gives */
    real arrived[HALO_MAX_THRUSTERS]; /* the commands that the thrusters follow, unless they are those given */
    vec6 load;                        /* of the disturbances over the last step, in body axes */
    real *late;                       /* commands on their way, [step][thruster]; NULL without a delay */
    int late_count, late_slot;
    halo_disturbance *disturbance; /* NULL without any */
} halo_body;

/* For a zeroed body. Sets memory->failed if memory runs out. */
static inline void body_init(halo_body *body, const halo_scenario *scenario, halo_arena *memory) {
    if (halo_has_gusts(&scenario->current)) {
        const double kept = exp(-scenario->step / scenario->current.gust_time);
        body->gust_kept = (scalar)kept;
        body->gust_fresh = (scalar)sqrt(1 - kept * kept);
    }
    body->late_count = halo_delay_steps(scenario);
    if (body->late_count > 0)
        body->late = HALO_TAKE(memory, real, body->late_count * scenario->vehicle.thruster_count);
    if (scenario->disturbance_count > 0)
        body->disturbance = halo_disturbance_create(scenario, LANES, memory);
}

/* All of a lane but its motion. `hull` is a float64 halo_hull. */
static inline void body_start(halo_body *body, int lane, const halo_scenario *scenario, const halo_frame *frame,
                              const halo_conditions *conditions, const void *hull) {
    const int thrusters = scenario->vehicle.thruster_count;
    LANE(body->steps, lane) = LANE(body->faulted, lane) = 0;
    set_lane3(&body->current_direction, lane, conditions->current_direction);
    LANE(body->current_speed, lane) = (scalar)conditions->current_speed;
    set_lane3(&body->gust, lane, conditions->gust);
    LANE(body->gust_key, lane) = conditions->gust_key;
    LANE(body->lag_decay, lane) = conditions->lag > 0 ? (scalar)exp(-0.5 * frame->substep / conditions->lag) : 0;
    const size_t used = (frame->coupled ? sizeof(halo_hull) : offsetof(halo_hull, mass)) / sizeof(real);
    for (size_t i = 0; i < used; i++)
        LANE(((real *)&body->hull)[i], lane) = (scalar)((const double *)hull)[i];
    LANE(body->fault_thruster, lane) = conditions->fault_thruster;
    LANE(body->fault_step, lane) = (int32_t)ceil(conditions->fault_time / scenario->step - 1e-6);
    LANE(body->fault_distance, lane) = conditions->fault_distance > 0 ? (scalar)conditions->fault_distance : -INFINITY;
    LANE(body->efficiency, lane) = (scalar)conditions->efficiency;
    for (int t = 0; t < thrusters; t++) {
        LANE(body->throttle[t], lane) = LANE(body->arrived[t], lane) = 0;
        LANE(body->health[t], lane) = LANE(body->gain[t], lane) = (scalar)conditions->gain[t];
    }
    for (int i = 0; i < body->late_count * thrusters; i++)
        LANE(body->late[i], lane) = 0;
    if (body->disturbance)
        halo_disturbance_start(body->disturbance, lane, conditions->parameters);
}

/* Level and not turning, with a velocity in body axes. */
static inline void body_place(halo_body *body, int lane, const double position[3], double heading,
                              const double velocity[3]) {
    set_lane3(&body->motion.position, lane, position);
    LANE(body->motion.attitude.w, lane) = (scalar)cos(heading / 2);
    set_lane3(&body->motion.attitude.v, lane, (double[]){0, 0, sin(heading / 2)});
    set_lane3(&body->motion.nu.linear, lane, velocity);
    set_lane3(&body->motion.nu.angular, lane, (double[3]){0});
}

/* At the middle of the coming step. */
HALO_INLINE vec3 body_current(const halo_body *body, const halo_scenario *scenario) {
    real speed = body->current_speed;
    if (scenario->current.swing != 0) {
        const real turns = (to_real(body->steps) + 0.5F) * splat(scenario->step / scenario->current.period);
        speed += splat(scenario->current.swing) * sine(splat(2 * HALO_PI) * (turns - nearest_whole(turns)));
    }
    const vec3 steady = scale3(speed, body->current_direction);
    if (!halo_has_gusts(&scenario->current))
        return steady;
    const real level = splat(scenario->current.gust), vertical = splat(scenario->current.vertical_gust);
    return add3(steady, (vec3){level * body->gust.x, level * body->gust.y, vertical * body->gust.z});
}

/* Whether the fault acts in the coming step, for a vehicle that is `along` m on its way. */
HALO_INLINE mask body_is_failing(const halo_body *body, real along) {
    return body->faulted |
           ((body->fault_thruster >= 0) & (body->steps >= body->fault_step) & (along >= body->fault_distance));
}

/* Delays and clips the commands into `arrived`, and applies the fault. */
static inline void body_actuate(halo_body *body, const halo_scenario *scenario, const real *given, real along) {
    const int thrusters = scenario->vehicle.thruster_count;
    const halo_fault_settings *fault = &scenario->fault;
    body->faulted = body_is_failing(body, along);
    for (int t = 0; t < thrusters; t++) {
        real command = clamp(given[t], -scenario->actuators.limit, scenario->actuators.limit);
        if (body->late) {
            real *slot = &body->late[body->late_slot * thrusters + t];
            const real newest = command;
            command = *slot;
            *slot = newest;
        }
        const mask failed = body->faulted & (body->fault_thruster == t);
        if (fault->kind == HALO_FAULT_STUCK)
            command = pick(failed, isnan(fault->command) ? body->arrived[t] : splat(fault->command), command);
        body->arrived[t] = command;
        body->health[t] = body->gain[t] * pick(failed, body->efficiency, splat(1));
    }
    if (body->late)
        body->late_slot = (body->late_slot + 1) % body->late_count;
}

/* One lane, whose position is from `origin`. */
static inline halo_state state_of(const halo_motion *motion, int lane, const double origin[3]) {
    halo_state state = {.attitude = {LANE(motion->attitude.w, lane)}};
    get_lane3(motion->position, lane, state.position);
    for (int i = 0; i < 3; i++)
        state.position[i] += origin[i];
    get_lane3(motion->attitude.v, lane, state.attitude + 1);
    get_lane3(motion->nu.linear, lane, state.velocity);
    get_lane3(motion->nu.angular, lane, state.velocity + 3);
    return state;
}

/* Finds a lane's `load` for the coming step. Call it first, if there is a `disturbance`. */
static inline void body_disturb(halo_body *body, int lane, const double origin[3]) {
    const halo_state state = state_of(&body->motion, lane, origin);
    double load[6];
    halo_disturbance_load(body->disturbance, lane, LANE(body->steps, lane), &state, load);
    for (int i = 0; i < 6; i++)
        LANE(body->load.at[i], lane) = (scalar)load[i];
}

/* Whether thrusters get or give anything but what they are asked. */
static inline bool body_has_actuators(const halo_body *body, const halo_scenario *scenario) {
    const halo_actuator_settings *actuators = &scenario->actuators;
    return scenario->fault.thruster_count > 0 || body->late || actuators->limit < 1 || actuators->gain[0] != 1 ||
           actuators->gain[1] != 1;
}

/* Over the coming step, but for the thrusters' health. */
HALO_INLINE halo_surroundings body_surroundings(const halo_body *body, const halo_scenario *scenario) {
    const double *lag = scenario->actuators.lag;
    return (halo_surroundings){.current = body_current(body, scenario),
                               .load = body->disturbance ? &body->load : NULL,
                               .lag_decay = lag[0] < lag[1] ? &body->lag_decay : NULL};
}

/* Counts a step, and moves the gusts on. */
HALO_INLINE void body_tick(halo_body *body, const halo_scenario *scenario) {
    if (halo_has_gusts(&scenario->current))
        body->gust = add_scaled3(scale3(splat(body->gust_kept), body->gust), splat(body->gust_fresh),
                                 white_noise3(body->gust_key, 3 * body->steps));
    body->steps += 1;
}

/* One physics step under commands in [-1, 1]. `along` is the way made so far, m. */
HALO_INLINE void body_advance(halo_body *body, const halo_scenario *scenario, const halo_frame *frame,
                              const real *commands, real along) {
    halo_surroundings outside = body_surroundings(body, scenario);
    real mixed[HALO_MIXER_MAX_MOTORS];
    if (scenario->vehicle.mixer) {
        mix(halo_mixer_of(&scenario->vehicle), commands, mixed);
        commands = mixed;
    }
    if (body_has_actuators(body, scenario)) {
        body_actuate(body, scenario, commands, along);
        commands = body->arrived;
        outside.health = body->health;
    }
    advance(frame, &body->hull, &outside, commands, body->throttle, &body->motion);
    body_tick(body, scenario);
}

/* N, of one thruster now. */
HALO_INLINE real body_thrust(const halo_body *body, const halo_vehicle *vehicle, int thruster) {
    return body->health[thruster] * thrust_of(&vehicle->thrusters[thruster], body->throttle[thruster]);
}

#endif
