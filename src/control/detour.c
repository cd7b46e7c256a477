#include "control/detour.h"

#include "model/route_place.h"

int halo_obstacle_count(const halo_detour *detour) {
    return detour->measurement->sphere_count + detour->measurement->plane_count;
}

halo_gap halo_gap_to(const halo_detour *detour, int obstacle, vec3 point) {
    const halo_measurement *seen = detour->measurement;
    if (obstacle >= seen->sphere_count) {
        const halo_plane *plane = &seen->planes[obstacle - seen->sphere_count];
        const vec3 normal = splat3(plane->normal);
        return (halo_gap){dot3(sub3(point, splat3(plane->point)), normal) - detour->radius, normal};
    }
    const vec3 away = sub3(point, splat3(seen->spheres[obstacle].center));
    const double distance = norm3(away);
    return (halo_gap){distance - seen->spheres[obstacle].radius - detour->radius,
                      distance > 0 ? scale3(1 / distance, away) : (vec3){0, 0, -1}};
}

static double gap_at(const halo_detour *detour, int sphere, double time) {
    return halo_gap_to(detour, sphere, route_point(detour->measurement->route, time)).distance;
}

/* The time at which the route next comes nearest to a sphere, or last did so if the vehicle is still within `reach`.
 * Times are whole strides, so that the answer does not change as the vehicle moves. False if it stays out of reach. */
static bool find_approach(const halo_detour *detour, int sphere, double reach, double horizon, double *time) {
    const halo_route *route = detour->measurement->route;
    const double stride = 2 * route->period, now = detour->measurement->route_time;
    const int most = 500; /* strides: 50 m at the cruise speed */
    int index = (int)(now / stride);
    const int first = index;
    double gap = gap_at(detour, sphere, index * stride);
    while (gap > reach) {
        if (++index * stride > now + horizon || index - first > most)
            return false;
        gap = gap_at(detour, sphere, index * stride);
    }
    for (int direction = 1; direction >= -1; direction -= 2) {
        for (int probe = index + direction, count = 0; count < most; probe += direction, count++) {
            const double next = gap_at(detour, sphere, probe * stride);
            if (next > gap)
                break;
            if (next < gap)
                index = probe;
            gap = next;
        }
    }
    *time = index * stride;
    return true;
}

/* How far a point is within the radius of all obstacles but one, summed. */
static double intrusion(const halo_detour *detour, int ignored, vec3 point) {
    double sum = 0;
    for (int i = 0; i < halo_obstacle_count(detour); i++)
        sum += i == ignored ? 0 : greater(0, -halo_gap_to(detour, i, point).distance);
    return sum;
}

static vec3 across(vec3 v, vec3 tangent) { return add_scaled3(v, -dot3(v, tangent), tangent); }

/* A unit vector across the tangent: along `preferred` if it can be, else level, else north. */
static vec3 side_of(vec3 tangent, vec3 preferred) {
    vec3 side = across(preferred, tangent);
    if (norm3(side) < 1e-3)
        side = cross((vec3){0, 0, 1}, tangent);
    return norm3(side) < 1e-3 ? (vec3){1, 0, 0} : scale3(1 / norm3(side), side);
}

/* The route's first point that is `distance` from the one at `time`, going forward (1) or back (-1). */
static vec3 point_beyond(const halo_route *route, double time, int direction, double distance) {
    const vec3 from = route_point(route, time);
    vec3 point = from;
    for (int i = 1; i <= 200 && norm3(sub3(point, from)) < distance; i++)
        point = route_point(route, time + direction * i * 4 * route->period);
    return point;
}

/* Towards the side that a gentle detour takes: level with the sphere, and round the outside of a corner. Cutting one
 * would make the route's nearest point, and its heading, jump. */
static vec3 gentle_side(const halo_route *route, double time, double rim, vec3 tangent, vec3 offset) {
    const vec3 level = cross((vec3){0, 0, 1}, tangent);
    if (norm3(level) < 0.5)
        return offset;
    const vec3 ends = add3(point_beyond(route, time, -1, 2 * rim), point_beyond(route, time, 1, 2 * rim));
    const double outward = dot3(level, add_scaled3(route_point(route, time), -0.5, ends));
    return scale3(fabs(outward) > 0.6 * rim ? outward : dot3(level, offset), level);
}

/* The shortest move across the route to the sphere's rim that no other obstacle blocks. */
static vec3 choose_shift(const halo_detour *detour, int sphere, double rim, double time) {
    enum { SIDES = 16 };
    const halo_route *route = detour->measurement->route;
    const vec3 at = route_point(route, time), center = splat3(detour->measurement->spheres[sphere].center);
    const vec3 chord = sub3(route_point(route, time + 4 * route->period), route_point(route, time - 4 * route->period));
    const vec3 tangent = scale3(1 / greater(norm3(chord), 1e-9), chord), offset = across(sub3(at, center), tangent);
    const vec3 side = side_of(tangent, detour->gentle ? gentle_side(route, time, rim, tangent, offset) : offset),
               other = cross(tangent, side);
    vec3 best = {0, 0, 0};
    double least = INFINITY;
    for (int i = 0; i < SIDES; i++) {
        const double angle = 2 * HALO_PI * i / SIDES;
        const vec3 shift = sub3(add_scaled3(scale3(rim * cos(angle), side), rim * sin(angle), other), offset);
        const double blocked = intrusion(detour, sphere, add3(at, shift)), cost = norm3(shift) + 100 * blocked;
        if (cost < least - 1e-6) {
            least = cost;
            best = shift;
        }
        if (i == 0 && blocked == 0)
            break;
    }
    return best;
}

void halo_detour_plan(halo_detour *detour, const halo_measurement *measurement, double radius, bool gentle,
                      double horizon) {
    *detour = (halo_detour){.measurement = measurement, .radius = radius, .gentle = gentle};
    for (int i = 0; i < measurement->sphere_count; i++) {
        const double rim = measurement->spheres[i].radius + radius;
        double time;
        if (!find_approach(detour, i, 2 * rim, horizon, &time) || gap_at(detour, i, time) >= 0)
            continue;
        /* At 2 the bend's top is curved as the rim is. Where it is tighter, bent() makes it follow the rim. */
        const double stretch = gentle ? 2.5 : 1.6;
        const vec3 shift = choose_shift(detour, i, rim, time);
        detour->bends[detour->bend_count++] =
            (halo_bend){route_point(measurement->route, time), shift, stretch * sqrt(norm3(shift) * rim)};
    }
}

/* Bends that overlap do not add up: each supplies only what those before it have left of its shift. */
static vec3 bent(const halo_detour *detour, vec3 point) {
    vec3 moved = {0, 0, 0};
    for (int i = 0; i < detour->bend_count; i++) {
        const halo_bend *bend = &detour->bends[i];
        const double distance = norm3(sub3(point, bend->at));
        if (distance >= bend->reach)
            continue;
        const double supplied = greater(0, dot3(moved, bend->shift)) / dot3(bend->shift, bend->shift);
        moved = add_scaled3(moved, greater(0, square(1 - square(distance / bend->reach)) - supplied), bend->shift);
    }
    point = add3(point, moved);
    for (int i = 0; i < halo_obstacle_count(detour); i++) {
        const halo_gap gap = halo_gap_to(detour, i, point);
        point = add_scaled3(point, greater(0, -gap.distance), gap.outward);
    }
    return point;
}

/* The route's own rates jump at each sample. Their means over one period are continuous, and can be differenced. */
static halo_reference smooth_route_at(const halo_route *route, double time) {
    const double from = greater(0, time - route->period / 2);
    const halo_reference before = halo_route_at(route, from), after = halo_route_at(route, from + route->period);
    halo_reference reference = halo_route_at(route, time);
    for (int i = 0; i < 3; i++)
        reference.velocity[i] = (after.position[i] - before.position[i]) / route->period;
    reference.turn_rate = wrap_angle(after.heading - before.heading) / route->period;
    return reference;
}

halo_reference halo_detour_at(const halo_detour *detour, double time) {
    const double moment = 0.01; /* s */
    halo_reference reference = smooth_route_at(detour->measurement->route, time);
    if (halo_obstacle_count(detour) == 0)
        return reference;
    const vec3 point = splat3(reference.position), here = bent(detour, point);
    const vec3 next = bent(detour, add_scaled3(point, moment, splat3(reference.velocity)));
    get_lane3(here, 0, reference.position);
    get_lane3(scale3(1 / moment, sub3(next, here)), 0, reference.velocity);
    return reference;
}

/* How far the heading turns with the detour's course: less on slow or steep stretches, and never far. */
static double detour_turn(const halo_reference *plain, const halo_reference *bent, double cruise) {
    const double most = 0.45; /* rad */
    const vec3 from = splat3(plain->velocity), to = splat3(bent->velocity);
    return clamp(angle_of(cross(from, to).z, greater(dot3(from, to), 0.5 * cruise * cruise)), -most, most);
}

halo_reference halo_detour_facing(const halo_detour *detour, double time, double route_time, double cruise) {
    const halo_reference plain = halo_route_at(detour->measurement->route, route_time);
    if (halo_obstacle_count(detour) == 0)
        return plain;
    halo_reference at = halo_detour_at(detour, time);
    at.heading = plain.heading + detour_turn(&plain, &at, cruise);
    return at;
}
