#include "control/pid.h"

#include "control/mpc/prediction.h"

/* A bandwidth that the delay of the thrusters and of the held command leaves stable: always under 0.7 / delay. */
static double attainable(const halo_plant *plant, double bandwidth) {
    return 1 / hypot(1 / bandwidth, (plant->lag + plant->period / 2) / 0.7);
}

void halo_pid_init(halo_pid *pid, const halo_plant *plant, const halo_pid_settings *settings, double cruise) {
    const double velocity = attainable(plant, settings->velocity_bandwidth);
    const double attitude = attainable(plant, settings->attitude_bandwidth);
    *pid = (halo_pid){.plant = *plant,
                      .cruise = cruise,
                      .lookahead = settings->lookahead + 1 / velocity,
                      .velocity_gain = velocity,
                      .rate_gain = 1.4 * attitude,
                      .attitude_gain = square(attitude),
                      .velocity_reset = settings->integral_share * velocity,
                      .angle_reset = settings->integral_share * attitude};
}

/* The route's velocity one response time ahead, which also feeds its acceleration forward; the part that comes of
 * turning is left to the Coriolis term. Half of the present speed is kept, so that the vehicle does not come to rest
 * just short of a stop. */
static vec3 planned_velocity(const halo_pid *pid, const halo_measurement *measurement, const halo_reference *nearest) {
    const halo_reference ahead = halo_route_at(measurement->route, measurement->route_time + 1 / pid->velocity_gain);
    const rotation turn = rotation_of(halo_level_attitude(ahead.heading - nearest->heading));
    const vec3 now = splat3(nearest->velocity), soon = to_body(&turn, splat3(ahead.velocity));
    const double kept = dot3(soon, now) / greater(dot3(now, now), 1e-12);
    return add_scaled3(soon, greater(0, 0.5 - kept), now);
}

/* The velocity towards a point ahead on the route's tangent (world axes). At a stop it closes on the stop. */
static vec3 line_of_sight(const halo_pid *pid, const halo_reference *nearest, vec3 velocity, vec3 position) {
    const vec3 sight = add_scaled3(velocity, 1 / pid->lookahead, sub3(splat3(nearest->position), position));
    const double limit = greater(norm3(velocity), pid->cruise / 2);
    return scale3(limit / greater(limit, norm3(sight)), sight);
}

/* Back-calculation: whatever the thrusters could not give is taken off the integrator, so it cannot wind up. */
static vec3 integrate(vec3 integral, double share, vec3 proportional, vec3 shortfall) {
    const vec3 next = add_scaled3(integral, share, sub3(proportional, shortfall));
    return isfinite(dot3(next, next)) ? next : integral;
}

void halo_pid_decide(const halo_pid *pid, halo_pid_state *state, const halo_measurement *measurement,
                     double *commands) {
    const halo_plant *plant = &pid->plant;
    const halo_hull *hull = &plant->hull;
    const bool coupled = plant->frame.coupled;
    const halo_motion x = halo_measured_motion(measurement);
    const rotation r = rotation_of(x.attitude);
    const halo_reference nearest = halo_route_at(measurement->route, measurement->route_time);
    const vec3 sight = line_of_sight(pid, &nearest, planned_velocity(pid, measurement, &nearest), x.position);
    const bool must_steer = !plant->allocator.controlled[1] && horizontal_norm(sight) > 0.1 * pid->cruise;
    const double heading = must_steer ? atan2(sight.y, sight.x) : nearest.heading;

    const vec6 wanted = {.linear = to_body(&r, sight), .angular = scale3(nearest.turn_rate, r.down)};
    const vec3 turn = halo_attitude_minus(halo_level_attitude(heading), x.attitude);
    const vec6 pull = {.linear = scale3(pid->velocity_gain, sub3(wanted.linear, x.nu.linear)),
                       .angular = scale3(pid->attitude_gain, turn)};
    const vec6 damp = {.angular = scale3(pid->rate_gain, sub3(wanted.angular, x.nu.angular))};
    const vec6 proportional = times6(hull->mass_diagonal, hull->mass, coupled, pull);
    const vec6 derivative = times6(hull->mass_diagonal, hull->mass, coupled, damp);
    const vec6 integral = {.linear = to_body(&r, state->force), .angular = state->moment};
    vec6 load = resistance(hull, coupled, wanted, r.down);
    for (int i = 0; i < 6; i++)
        load.at[i] += proportional.at[i] + integral.at[i] + derivative.at[i];

    double shares[HALO_MAX_THRUSTERS];
    halo_allocate(&plant->allocator, load, shares);
    halo_commands_for(&plant->allocator, shares, commands);

    const vec6 given = halo_load_of(&plant->allocator, shares);
    state->force = integrate(state->force, pid->velocity_reset * plant->period, to_world(&r, proportional.linear),
                             to_world(&r, sub3(load.linear, given.linear)));
    state->moment = integrate(state->moment, pid->angle_reset * plant->period, proportional.angular,
                              sub3(load.angular, given.angular));
}

void halo_pid_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                  double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_pid_decide(context, states[i], &measurements[i], commands[i]);
}
