/* A scenario to plan in, and what every planned route must satisfy. */
#ifndef HALO_TESTS_SIM_ROUTES_H
#define HALO_TESTS_SIM_ROUTES_H

#include "base/status.h"
#include "model/vehicles.h"
#include "sim/planner/planner_parts.h"

#define POINT(north_, east_, down_, ...) \
    { .north = (north_), .east = (east_), .down = (down_), .heading_deg = NAN, __VA_ARGS__ }

/* Not yet prepared. The small ROV's top speed is 1.17 m/s. */
static inline halo_scenario planning_scenario(void) {
    return (halo_scenario){.vehicle = small_rov(),
                           .speed = 0.85,
                           .cruise = 0.85,
                           .water_density = 1000,
                           .mass_scale = {1, 1},
                           .current.speed = {0.2, 0.4},
                           .route = {.corner_tolerance = 0.5, .length = 35, .leg = 7, .turn_deg = 60, .climb_deg = 20}};
}

static inline vec3 sample_at(const halo_route *route, int index) {
    const int32_t *sample = route->samples[index];
    return add_scaled3(splat3(route->origin), 1 / HALO_ROUTE_METRE, (vec3){sample[0], sample[1], sample[2]});
}

static inline vec3 chord_at(const halo_route *route, int index) {
    return sub3(sample_at(route, index + 1), sample_at(route, index));
}

static inline double speed_at(const halo_route *route, int index) {
    return norm3(chord_at(route, index)) / route->period;
}

static inline double heading_at(const halo_route *route, int index) {
    return route->samples[index][3] / HALO_ROUTE_RADIAN;
}

/* Of a moving chord. */
static inline vec3 body_direction(const halo_route *route, int index) {
    const double half = heading_at(route, index) / 2;
    const rotation r = rotation_of((quaternion){cos(half), {0, 0, sin(half)}});
    return to_body(&r, scale3(1 / norm3(chord_at(route, index)), chord_at(route, index)));
}

static inline int nearest_index(const halo_route *route, vec3 point) {
    int nearest = 0;
    for (int i = 1; i <= route->goal; i++)
        if (norm3(sub3(sample_at(route, i), point)) < norm3(sub3(sample_at(route, nearest), point)))
            nearest = i;
    return nearest;
}

/* m from a point to the route's nearest chord. */
static inline double distance_to(const halo_route *route, vec3 point) {
    double least = INFINITY;
    for (int i = 0; i < route->goal; i++) {
        const vec3 chord = chord_at(route, i), offset = sub3(point, sample_at(route, i));
        const double share = clamp(dot3(offset, chord) / fmax(dot3(chord, chord), 1e-20), 0, 1);
        least = fmin(least, norm3(add_scaled3(offset, -share, chord)));
    }
    return least;
}

/* A run between stops is fitted to whole chords, which changes the speed of a very short one by up to a half. */
static inline void assert_flyable(const halo_scenario *scenario, const halo_route *route) {
    halo_pace pace;
    halo_pace_init(&pace, scenario);
    assert_near(route->period, HALO_ROUTE_SPACING / scenario->cruise, 0);
    assert_same3(sample_at(route, 0), splat3(route->origin), 0);
    const int stride = 1 + route->goal / 100;
    double length = 0, stopped = 0;
    for (int i = 0; i < route->goal; i++) {
        const double speed = speed_at(route, i), turn = wrap_angle(heading_at(route, i + 1) - heading_at(route, i));
        length += speed * route->period;
        stopped += speed == 0 ? route->period : 0;
        assert_below(fabs(turn), 1.5 * pace.turn_rate * route->period + 0.02);
        if (speed > 0 && i % stride == 0)
            assert_between(speed, 0.07, 1.1 * fmax(0.1, halo_pace_speed(&pace, body_direction(route, i))));
        if (speed > 0 && speed_at(route, i + 1) > 0) {
            const double change = norm3(sub3(chord_at(route, i + 1), chord_at(route, i)));
            assert_below(change, 1.6 * pace.acceleration * square(route->period) + 0.02 * speed * route->period + 1e-4);
        } else {
            assert_below(speed, 0.15 + pace.acceleration * route->period);
        }
    }
    assert_near(route->length, length, 1e-3 * length);
    assert_near(route->stopped, stopped, 1e-6);
    for (int i = 1; i <= HALO_ROUTE_TAIL; i++)
        assert_memory_equal(route->samples[route->goal + i], route->samples[route->goal], sizeof *route->samples);
}

#endif
