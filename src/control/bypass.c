#include "control/bypass.h"

static const double CLOSING_TIME = 1.2; /* s: the time constant of closing on the detour, or on an obstacle's berth */

static vec3 safe_velocity(const halo_detour *detour, const halo_reference *wanted, double cruise) {
    const vec3 position = splat3(detour->measurement->position), planned = splat3(wanted->velocity);
    vec3 velocity = add_scaled3(planned, 1 / CLOSING_TIME, sub3(splat3(wanted->position), position));
    const double limit = clamp(norm3(planned), cruise / 2, cruise);
    velocity = scale3(limit / greater(limit, norm3(velocity)), velocity);
    for (int i = 0; i < halo_obstacle_count(detour); i++) {
        const halo_gap gap = halo_gap_to(detour, i, position);
        const double excess = -dot3(velocity, gap.outward) - gap.distance / CLOSING_TIME;
        velocity = add_scaled3(velocity, greater(0, excess), gap.outward);
    }
    return velocity;
}

void halo_bypass_plan(halo_bypass *bypass, const halo_detour *detour) {
    const halo_measurement *seen = detour->measurement;
    const double period = seen->route->period, cruise = HALO_ROUTE_SPACING / period;
    const halo_reference wanted = halo_detour_facing(detour, seen->route_time, seen->route_time, cruise);
    double chord[3];
    get_lane3(scale3(period * HALO_ROUTE_METRE, safe_velocity(detour, &wanted, cruise)), 0, chord);
    for (int k = 0; k <= HALO_ROUTE_TAIL; k++) {
        for (int i = 0; i < 3; i++)
            bypass->samples[k][i] = (int32_t)lrint(k * chord[i]);
        bypass->samples[k][3] = (int32_t)(uint32_t)llrint(wanted.heading * HALO_ROUTE_RADIAN);
    }
    const double *position = seen->position;
    bypass->route = (halo_route){.samples = (const halo_route_sample *)bypass->samples,
                                 .period = period,
                                 .origin = {position[0], position[1], position[2]}};
    bypass->measurement = *seen;
    bypass->measurement.route = &bypass->route;
    bypass->measurement.route_time = 0;
}
