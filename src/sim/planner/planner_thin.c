/* Drops the points that a straight leg passes anyway. Without this, the rounding noise in a densely sampled curve would
 * read as a sharp corner at every point. */
#include "sim/planner/planner_parts.h"

/* Whether the leg that ends at `point` may take the speed and heading of `end`. A short leg may differ a little, as
 * those of a logged track do. */
static bool is_alike(const halo_waypoint *point, const halo_waypoint *end) {
    const double length = waypoint_distance(point - 1, point), slack = length < 0.25 ? 0.1 : 0;
    if (isnan(point->heading_deg) != isnan(end->heading_deg))
        return false;
    const double turn = isnan(end->heading_deg) ? 0 : wrap_angle((point->heading_deg - end->heading_deg) * HALO_DEGREE);
    return fabs(turn) <= slack && fabs(point->speed - end->speed) <= slack * end->speed;
}

/* Whether one leg from `from` to `to` passes every point between them, in their order. */
static bool spans(const halo_waypoint *from, const halo_waypoint *to) {
    const vec3 start = waypoint_position(from), leg = sub3(waypoint_position(to), start);
    const double length = norm3(leg);
    const vec3 along = scale3(length > 0 ? 1 / length : 0, leg);
    double reached = 0;
    for (const halo_waypoint *point = from + 1; point < to; point++) {
        const vec3 offset = sub3(waypoint_position(point), start);
        reached = clamp(dot3(offset, along), reached, length);
        if (point->dwell > 0 || !is_alike(point, to) || norm3(add_scaled3(offset, -reached, along)) > HALO_PLAN_DETAIL)
            return false;
    }
    return true;
}

/* A far point that one leg from `from` can end at. Doubling and then halving the stride keeps a long leg cheap. */
static int leg_end(const halo_waypoint *points, int count, int from) {
    int end = from + 1, stride = 1;
    for (; stride < count - end && spans(&points[from], &points[end + stride]); stride *= 2)
        end += stride;
    for (stride /= 2; stride > 0; stride /= 2)
        if (stride < count - end && spans(&points[from], &points[end + stride]))
            end += stride;
    return end;
}

int halo_plan_thin(const halo_waypoint *points, int count, halo_waypoint *kept) {
    halo_waypoint *last = kept;
    *last = points[0];
    for (int at = 0; at < count - 1;) {
        at = leg_end(points, count, at);
        const halo_waypoint *point = &points[at];
        if (waypoint_distance(point, last) >= HALO_PLAN_DETAIL) {
            *++last = *point;
        } else if (point->dwell > 0 || (!isnan(point->heading_deg) && point->heading_deg != last->heading_deg)) {
            last[1] = (halo_waypoint){last->north, last->east, last->down, 0, point->heading_deg, point->dwell};
            last++;
        }
    }
    return (int)(last - kept) + 1;
}
