#include "control/adrc/axes.h"

#include <string.h>

/* A vehicle that cannot sway heads for a point on the route's tangent, this many seconds ahead. */
static const double steering_lookahead = 0.5;
/* s either side of the nearest point, over which the route is differentiated. */
static const double half_window = 0.1;

static void follow_route(const halo_plant *plant, const halo_measurement *measurement, halo_setpoint *setpoint) {
    const double time = measurement->route_time;
    const halo_reference now = halo_route_at(measurement->route, time);
    const halo_reference before = halo_route_at(measurement->route, time - half_window);
    const halo_reference after = halo_route_at(measurement->route, time + half_window);
    double sight[3];
    for (int i = 0; i < 3; i++) {
        setpoint->pose[i] = now.position[i];
        setpoint->rate[i] = now.velocity[i];
        setpoint->acceleration[i] = (after.velocity[i] - before.velocity[i]) / (2 * half_window);
        sight[i] = now.position[i] + steering_lookahead * now.velocity[i] - measurement->position[i];
    }
    const bool must_steer = !plant->allocator.controlled[1] && horizontal_norm(splat3(sight)) > 0.05;
    setpoint->pose[HALO_AXIS_YAW] = must_steer ? atan2(sight[1], sight[0]) : now.heading;
    setpoint->rate[HALO_AXIS_YAW] = now.turn_rate;
    setpoint->acceleration[HALO_AXIS_YAW] = (after.turn_rate - before.turn_rate) / (2 * half_window);
}

bool halo_axes_measure(const halo_plant *plant, const halo_measurement *measurement, halo_axes *axes) {
    static const halo_sensor sensors[] = {HALO_SENSOR_POSITION, HALO_SENSOR_POSITION, HALO_SENSOR_DEPTH,
                                          HALO_SENSOR_ATTITUDE};
    const halo_motion x = halo_measured_motion(measurement);
    axes->attitude = rotation_of(x.attitude);
    axes->pose = (vec6){.linear = x.position, .angular = euler_of(&axes->attitude)};
    for (int i = 0; i < 6; i++)
        axes->fresh[i] = measurement->fresh[sensors[halo_axis_listed(i)]];
    axes->setpoint = measurement->setpoint;
    if (measurement->route)
        follow_route(plant, measurement, &axes->setpoint);
    return isfinite(dot6(axes->pose, axes->pose));
}

static bool within_limits(const halo_allocator *allocator, const double *shares) {
    for (int t = 0; t < allocator->count; t++)
        if (!(shares[t] > allocator->low[t] && shares[t] < allocator->high[t]))
            return false;
    return true;
}

vec6 halo_axes_load(const halo_plant *plant, vec6 load, double *commands) {
    double shares[HALO_MAX_THRUSTERS];
    halo_allocate_clipped(&plant->allocator, load, shares);
    if (!within_limits(&plant->allocator, shares))
        halo_allocate(&plant->allocator, load, shares);
    halo_commands_for(&plant->allocator, shares, commands);
    return halo_load_of(&plant->allocator, shares);
}

vec6 halo_axes_accelerate(const halo_plant *plant, const rotation *attitude, vec6 wanted, double *commands) {
    const halo_hull *hull = &plant->hull;
    wanted.linear = to_body(attitude, wanted.linear);
    for (int i = 0; i < 6; i++)
        if (!plant->allocator.controlled[i])
            wanted.at[i] = 0;
    const vec6 load = times6(hull->mass_diagonal, hull->mass, plant->frame.coupled, wanted);
    vec6 given =
        times6(hull->inverse_diagonal, hull->inverse, plant->frame.coupled, halo_axes_load(plant, load, commands));
    given.linear = to_world(attitude, given.linear);
    return given;
}

vec6 halo_axes_force(const halo_plant *plant, const rotation *attitude, vec6 acceleration) {
    acceleration.linear = to_body(attitude, acceleration.linear);
    vec6 load = times6(plant->hull.mass_diagonal, plant->hull.mass, plant->frame.coupled, acceleration);
    load.linear = to_world(attitude, load.linear);
    return load;
}

void halo_axes_stop(const halo_plant *plant, double *commands) {
    memset(commands, 0, (size_t)plant->allocator.count * sizeof *commands);
}

void halo_axes_publish(const halo_plant *plant, const rotation *attitude, vec6 disturbance, double *values) {
    const vec6 load = halo_axes_force(plant, attitude, disturbance);
    for (int k = 0; k < HALO_ADRC_AXES; k++)
        values[k] = load.at[halo_listed_axis(k)];
}
