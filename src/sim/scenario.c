#include "sim/scenario.h"

#include "base/status.h"
#include "model/dynamics.h"
#include "sim/conditions.h"
#include "sim/planner/planner_parts.h"

static const vec3 AHEAD = {1, 0, 0};

static void scale_current(halo_scenario *scenario, halo_pace *pace) {
    halo_current_settings *current = &scenario->current;
    const double most = current->most_share * halo_pace_weakest(pace, true);
    if (current->most_share == 0 || pace->current <= 1.001 * most) /* so a saved scenario is not scaled twice */
        return;
    double *speeds[] = {current->speed, current->speed + 1, &current->swing, &current->gust, &current->vertical_gust};
    for (int i = 0; i < HALO_COUNT(speeds); i++)
        *speeds[i] *= most / pace->current;
    halo_note(&scenario->notes, "The strongest current is scaled from %.2f to %.2f m/s, to suit %s.", pace->current,
              most, scenario->vehicle.name);
    pace->current = most;
}

static void note_weaknesses(halo_scenario *scenario, const halo_pace *pace) {
    const char *name = scenario->vehicle.name;
    const double weakest = halo_pace_weakest(pace, false);
    if (pace->current > weakest)
        halo_note(&scenario->notes,
                  "The current reaches %.2f m/s, and from its weakest side %s can hold against %.2f m/s. Expect it to "
                  "be pushed off the route.",
                  pace->current, name, weakest);
    if (halo_envelope_turn_rate(&pace->heaviest) == 0)
        halo_note(&scenario->notes, "%s cannot turn on the spot, so it may not keep to the route's heading.", name);
}

static halo_status choose_cruise(halo_scenario *scenario, const halo_pace *pace, halo_message *message) {
    const char *name = scenario->vehicle.name;
    const double pushed = halo_pace_top(pace, AHEAD), rearing = halo_pace_rearing(pace, AHEAD),
                 top = fmin(pushed, rearing);
    if (!pace->heaviest.controlled[0])
        return halo_refuse(message, "%s cannot move forward; point a thruster along x, and leave surge unlocked", name);
    if (top < 0.01)
        return halo_refuse(message,
                           "%s cannot move forward and stay level (top speed %.2g m/s); check its thrust and drag, and "
                           "that its centre of buoyancy is above that of gravity",
                           name, top);
    scenario->cruise = fmin(scenario->speed, halo_pace_speed(pace, AHEAD));
    if (scenario->cruise < scenario->speed)
        halo_note(&scenario->notes,
                  "Slowed from %.2f to %.2f m/s, which %s can hold: %s %.2f m/s through the water, and the current "
                  "reaches %.2f m/s.",
                  scenario->speed, scenario->cruise, name,
                  rearing < pushed ? "it cannot control its pitch and rears up above" : "its top speed is", top,
                  pace->current);
    return HALO_OK;
}

static halo_status plan(halo_scenario *scenario, halo_message *message) {
    halo_pace pace;
    halo_pace_init(&pace, scenario);
    scale_current(scenario, &pace);
    HALO_TRY(choose_cruise(scenario, &pace, message));
    note_weaknesses(scenario, &pace);
    const halo_route_settings *route = &scenario->route;
    scenario->drawn = (halo_route){0};
    if (route->point_count == 0)
        return HALO_OK;
    return halo_plan_through(scenario, route->points, route->point_count, route->smooth, &scenario->notes,
                             &scenario->memory, &scenario->drawn, message);
}

static void note_blocked_start(halo_scenario *scenario) {
    const halo_obstacle_settings *obstacles = &scenario->obstacles;
    const vec3 start = splat3(scenario->drawn.origin);
    double gap = INFINITY;
    for (const halo_sphere *sphere = obstacles->spheres; sphere < obstacles->spheres + obstacles->sphere_count;
         sphere++)
        gap = fmin(gap, norm3(sub3(start, splat3(sphere->center))) - sphere->radius);
    for (const halo_plane *plane = obstacles->planes; plane < obstacles->planes + obstacles->plane_count; plane++)
        gap = fmin(gap, dot3(sub3(start, splat3(plane->point)), splat3(plane->normal)));
    if (gap < scenario->vehicle.radius)
        halo_note(
            &scenario->notes,
            "The route starts at [%g, %g, %g], where the vehicle's sphere of radius %g m is already in an obstacle, so "
            "each episode collides at once. A plane's normal points into the open water.",
            start.x, start.y, start.z, scenario->vehicle.radius);
}

static void note_early_ends(halo_scenario *scenario) {
    const halo_route *drawn = &scenario->drawn;
    const double length = drawn->samples ? drawn->length : scenario->route.length;
    const double needed = drawn->samples ? drawn->goal * drawn->period : length / scenario->cruise;
    note_blocked_start(scenario);
    halo_note_late_fault(scenario, needed, length);
    if (scenario->limits.time > 0 && halo_scenario_time_limit(scenario, drawn) < needed)
        halo_note(&scenario->notes,
                  "The route takes %.0f s, so limits.time ends each episode early. Set it to 0 to fly all of it.",
                  needed);
}

/* The planner's refusals are about the vehicle until it has a cruising speed, and then about the route. */
halo_status halo_scenario_prepare(halo_scenario *scenario, halo_message *message) {
    const halo_status status = plan(scenario, message);
    if (status == HALO_OK)
        note_early_ends(scenario);
    if (status != HALO_BAD_INPUT)
        return status;
    const halo_message cause = *message;
    const bool drawn = scenario->route.point_count > 0 && scenario->cruise > 0;
    return halo_scenario_refuse(scenario, drawn ? "route.points" : "vehicle", message, "cannot be flown: %s",
                                cause.text);
}

double halo_scenario_time_limit(const halo_scenario *scenario, const halo_route *route) {
    if (scenario->limits.time > 0)
        return scenario->limits.time * scenario->speed / scenario->cruise;
    const double moving = route->goal * route->period - route->stopped;
    return 2 * moving + route->stopped + 30;
}

double halo_range_needed(const halo_scenario *scenario) {
    const double brisk = 0.5; /* m/s^2 */
    halo_hull hull;
    halo_hull_init(&hull, &scenario->vehicle, scenario->water_density, 1);
    const vec6 cruising = {.linear = {scenario->cruise + scenario->current.speed[1] + scenario->current.swing, 0, 0}};
    const double needed = resistance(&hull, true, cruising, (vec3){0, 0, 1}).linear.x + brisk * hull.mass[0][0];
    double available = 0;
    for (int t = 0; t < scenario->vehicle.thruster_count; t++) {
        const halo_thruster *thruster = &scenario->vehicle.thrusters[t];
        available += thruster->direction[0] * thrust_of(thruster, copysign(1, thruster->direction[0]));
    }
    return sqrt(fmin(1, needed / available)); /* thrust goes roughly as the square of the command */
}

/* A large vehicle has to pass closer, to stay within the limit on leaving the route. */
double halo_detour_clearance(const halo_scenario *scenario, double wanted) {
    const double room = scenario->limits.off_route - scenario->vehicle.radius - scenario->obstacles.radius;
    return fmin(wanted, fmax(room / 2, 0.1));
}

const char *halo_needs_obstacles(const void *scenario) {
    return halo_scenario_has_obstacles(scenario) ? NULL : "there are no obstacles";
}
