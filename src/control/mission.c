#include "control/mission.h"

#include "control/finite.h"

#include <stddef.h>
#include <string.h>

halo_cursor halo_cursor_at(const halo_route *route, int32_t start) {
    halo_cursor cursor = {.index = start, .earliest = start, .last = route->goal + HALO_ROUTE_TAIL / 4};
    cursor_load(&cursor, route->samples);
    return cursor;
}

vec3 halo_cursor_track(halo_cursor *cursor, double elapsed, halo_measurement *measurement) {
    const halo_route *route = measurement->route;
    vec3 position = sub3(sub3(splat3(measurement->position), splat3(route->origin)), cursor_anchor(cursor));
    cursor_follow(cursor, route->samples, elapsed / route->period, &position);
    measurement->route_time = route->period * (cursor->index + cursor->share);
    return cursor_offset(cursor, position);
}

halo_setpoint halo_knots_between(const halo_knot *from, const halo_knot *to, int at, double step) {
    const halo_setpoint *a = &from->setpoint, *b = &to->setpoint;
    const double span = (to->step - from->step) * step, t = (at - from->step) * step, s = t / span;
    halo_setpoint between;
    for (int i = 0; i < 6; i++) {
        /* What the parabola from `a` misses at `b`, as accelerations, sets the coefficients of s^3, s^4 and s^5. */
        const double p = ((b->pose[i] - a->pose[i]) / span - a->rate[i]) / span - a->acceleration[i] / 2;
        const double v = (b->rate[i] - a->rate[i]) / span - a->acceleration[i];
        const double w = b->acceleration[i] - a->acceleration[i];
        const double c3 = 10 * p - 4 * v + w / 2, c4 = 7 * v - 15 * p - w, c5 = 6 * p - 3 * v + w / 2;
        between.pose[i] = a->pose[i] + t * (a->rate[i] + t * (a->acceleration[i] / 2 + s * (c3 + s * (c4 + s * c5))));
        between.rate[i] = a->rate[i] + t * (a->acceleration[i] + s * (3 * c3 + s * (4 * c4 + s * 5 * c5)));
        between.acceleration[i] = a->acceleration[i] + s * (6 * c3 + s * (12 * c4 + s * 20 * c5));
    }
    return between;
}

/* Returns whether the reference is over. */
static bool follow_knots(const halo_mission *mission, double steps, halo_setpoint *setpoint) {
    const halo_knot *low = mission->knots, *high = low + mission->knot_count - 1;
    const int at = (int)lesser(steps, high->step);
    if (at == high->step) {
        memcpy(setpoint->pose, high->setpoint.pose, sizeof setpoint->pose);
        return true;
    }
    while (high - low > 1) {
        const halo_knot *middle = low + (high - low) / 2;
        *(middle->step <= at ? &low : &high) = middle;
    }
    *setpoint = halo_knots_between(low, high, at, mission->step);
    return false;
}

static void add_sphere(halo_measurement *measurement, const halo_sphere *sphere) {
    if (measurement->sphere_count < HALO_MAX_SPHERES)
        measurement->spheres[measurement->sphere_count++] = *sphere;
}

static void measure(const halo_mission *mission, const halo_input *input, halo_measurement *measurement) {
    memset(measurement, 0, offsetof(halo_measurement, spheres));
    measurement->time = input->time;
    memcpy(measurement->position, input->position, sizeof input->position);
    memcpy(measurement->attitude, input->attitude, sizeof input->attitude);
    memcpy(measurement->velocity, input->velocity, sizeof input->velocity);
    memcpy(measurement->fresh, input->fresh, sizeof input->fresh);
    measurement->adapt = input->fault_detected;
    measurement->route = mission->route.samples ? &mission->route : NULL;
    for (int i = 0; i < input->sphere_count; i++)
        add_sphere(measurement, &input->spheres[i]);
    for (int i = 0; i < mission->sphere_count; i++)
        if (norm3(sub3(splat3(mission->spheres[i].center), splat3(input->position))) <= mission->range)
            add_sphere(measurement, &mission->spheres[i]);
    measurement->plane_count = mission->plane_count;
    memcpy(measurement->planes, mission->planes, (size_t)mission->plane_count * sizeof *mission->planes);
}

bool halo_guide(const halo_mission *mission, halo_mission_state *state, const halo_input *input,
                halo_measurement *measurement) {
    measure(mission, input, measurement);
    const bool sound = halo_measurement_is_finite(measurement);
    if (!state->started)
        state->began = input->time;
    measurement->time -= state->began;
    if (!sound)
        return false;
    const double steps = greater(rint(measurement->time / mission->step), state->steps);
    if (measurement->route) {
        if (!state->started)
            state->cursor = halo_cursor_at(&mission->route, 0);
        halo_cursor_track(&state->cursor, (steps - state->steps) * mission->step, measurement);
        state->finished |= state->cursor.index >= mission->route.goal;
    } else if (mission->knots) {
        state->finished = follow_knots(mission, steps, &measurement->setpoint);
    } else {
        measurement->setpoint = halo_glide_setpoint(&mission->glide, steps * mission->step);
        state->finished = measurement->time >= mission->glide.legs * mission->glide.leg_time;
    }
    state->started = true;
    state->steps = steps;
    return true;
}
