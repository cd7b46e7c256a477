/* Quadratic polynomial interpolation (QPMI): a parabola through each three points, over the distance along the legs.
 * Two parabolas overlap on a leg, and are blended linearly. */
#include "base/status.h"
#include "sim/planner/planner_parts.h"

/* One leg's curve: start + u (a + u (b + u c)), for u from 0 to 1. */
typedef struct {
    vec3 start, a, b, c;
} cubic;

static vec3 cubic_at(const cubic *curve, double u) {
    return add_scaled3(curve->start, u, add_scaled3(curve->a, u, add_scaled3(curve->b, u, curve->c)));
}

static vec3 cubic_slope(const cubic *curve, double u) {
    return add_scaled3(curve->a, 2 * u, add_scaled3(curve->b, 1.5 * u, curve->c));
}

/* The second divided difference over two legs, which is the square term of their parabola. */
static vec3 bend(vec3 in, vec3 out) {
    const double before = norm3(in), after = norm3(out);
    return scale3(1 / (before + after), sub3(scale3(1 / after, out), scale3(1 / before, in)));
}

/* The legs before and after are zero where there is none. Each parabola is the leg plus u (u - 1) times its bend. */
static cubic blend(vec3 start, vec3 before, vec3 leg, vec3 after) {
    const bool has_before = norm3(before) > 0, has_after = norm3(after) > 0;
    const vec3 first = has_before ? scale3(dot3(leg, leg), bend(before, leg)) : (vec3){0};
    const vec3 second = has_after ? scale3(dot3(leg, leg), bend(leg, after)) : first;
    const vec3 from = has_before ? first : second, change = sub3(second, from);
    return (cubic){start, sub3(leg, from), sub3(from, change), change};
}

/* ---- Through a user's points */

/* The leg between point `at` and the nearest distinct one in the sense `step`. Zero if the route ends or dwells first.
 */
static vec3 neighbouring_leg(const halo_waypoint *points, int count, int at, int step) {
    for (int i = at + step; i >= 0 && i < count && points[i - step].dwell == 0; i += step)
        if (waypoint_distance(&points[i], &points[i - step]) >= HALO_PLAN_DETAIL)
            return scale3(step, sub3(waypoint_position(&points[i]), waypoint_position(&points[i - step])));
    return (vec3){0};
}

/* The curve of the leg that ends at point `end`, and the number of chords that follow it to within 2 mm. */
static int divide_leg(const halo_waypoint *points, int count, int end, cubic *curve) {
    const vec3 start = waypoint_position(&points[end - 1]), leg = sub3(waypoint_position(&points[end]), start);
    if (norm3(leg) < HALO_PLAN_DETAIL)
        return 1;
    *curve = blend(start, neighbouring_leg(points, count, end - 1, -1), leg, neighbouring_leg(points, count, end, 1));
    const double second_derivative = 2 * fmax(norm3(curve->b), norm3(add_scaled3(curve->b, 3, curve->c)));
    return 1 + (int)sqrt(second_derivative / (8 * 0.002));
}

halo_waypoint *halo_plan_spline(const halo_waypoint *points, int *count, halo_arena *memory) {
    cubic curve = {0};
    size_t total = 1;
    for (int end = 1; end < *count; end++)
        total += (size_t)divide_leg(points, *count, end, &curve);
    halo_waypoint *close = HALO_TAKE(memory, halo_waypoint, total), *next = close;
    if (!close)
        return NULL;
    *next++ = points[0];
    for (int end = 1; end < *count; end++) {
        const int chords = divide_leg(points, *count, end, &curve);
        for (int i = 1; i < chords; i++) {
            const vec3 at = cubic_at(&curve, (double)i / chords);
            *next++ = (halo_waypoint){at.x, at.y, at.z, points[end].speed, points[end].heading_deg, 0};
        }
        *next++ = points[end];
    }
    *count = (int)total;
    return close;
}

/* ---- Through random points */

/* Key points are drawn as the curve reaches them. */
typedef struct {
    const halo_route_settings *settings;
    halo_random random;
    double bearing;
    vec3 end, leg, after;
    cubic curve;
    double u;
} random_curve;

static void enter_next_leg(random_curve *walk) {
    const halo_route_settings *settings = walk->settings;
    const vec3 start = walk->end, before = walk->leg;
    walk->bearing += halo_random_uniform(&walk->random, -1, 1) * settings->turn_deg * HALO_DEGREE;
    const double climb = halo_random_uniform(&walk->random, -1, 1) * settings->climb_deg * HALO_DEGREE;
    walk->leg = walk->after;
    walk->after = scale3(settings->leg, direction_of(walk->bearing, climb));
    walk->end = add3(start, walk->leg);
    walk->curve = blend(start, before, walk->leg, walk->after);
}

/* The midpoint rule on du/ds, in steps short enough to pass a cusp. */
static void move_along(random_curve *walk, double distance) {
    const double longest = 0.02;
    while (distance > 0) {
        const double guess = lesser(distance / norm3(cubic_slope(&walk->curve, walk->u)), longest);
        const double slope = norm3(cubic_slope(&walk->curve, walk->u + guess / 2));
        walk->u += lesser(distance / slope, longest);
        distance -= longest * slope;
        if (walk->u >= 1) {
            enter_next_leg(walk);
            walk->u -= 1;
        }
    }
}

halo_status halo_plan_random(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                             halo_message *message) {
    const halo_route_settings *settings = &scenario->route;
    if (!(settings->length <= HALO_PLAN_REACH))
        return halo_refuse(message, "route.length is %g m; give at most %g m", settings->length, HALO_PLAN_REACH);
    const int goal = (int)fmax(1, rint(settings->length / HALO_ROUTE_SPACING));
    halo_route_sample *samples = HALO_TAKE(memory, halo_route_sample, goal + 1 + HALO_ROUTE_TAIL);
    if (!samples)
        return halo_out_of_memory(message);
    random_curve walk = {.settings = settings, .random = random, .after = {settings->leg, 0, 0}};
    enter_next_leg(&walk);
    for (int i = 0; i <= goal + HALO_ROUTE_TAIL; i++) {
        const vec3 slope = cubic_slope(&walk.curve, walk.u);
        write_sample(samples[i], cubic_at(&walk.curve, walk.u), atan2(slope.y, slope.x));
        move_along(&walk, HALO_ROUTE_SPACING);
    }
    *route = (halo_route){.samples = (const halo_route_sample *)samples,
                          .goal = goal,
                          .period = HALO_ROUTE_SPACING / scenario->cruise,
                          .length = goal * HALO_ROUTE_SPACING};
    return HALO_OK;
}
