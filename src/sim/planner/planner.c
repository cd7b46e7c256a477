/* A drawn route, from its points to its samples. */
#include "base/status.h"
#include "sim/planner/planner_parts.h"

/* The spline's chords meet at slight angles, which are always rounded. */
static const double SPLINE_TOLERANCE = 0.5;

static halo_status refuse_no_length(halo_message *message) {
    return halo_refuse(message,
                       "the route has no length; give two or more points, at least %g m apart, or one with a dwell",
                       HALO_PLAN_DETAIL);
}

/* `what` names a point, before its number. */
static halo_status check_extent(const halo_waypoint *points, int count, const char *what, halo_message *message) {
    double length = 0;
    for (int i = 1; i < count; i++) {
        const double distance = waypoint_distance(&points[i], points);
        if (!(distance <= HALO_PLAN_REACH))
            return halo_refuse(message, "%s (%g, %g, %g) is %.4g km from the start; keep the route within %g km of it",
                               what, points[i].north, points[i].east, points[i].down, distance / 1000,
                               HALO_PLAN_REACH / 1000);
        length += waypoint_distance(&points[i], &points[i - 1]);
    }
    const double longest = HALO_PLAN_MAX_SAMPLES * HALO_ROUTE_SPACING;
    if (length > longest)
        return halo_refuse(message, "the route is %.4g km long, and the limit is %g km (%d samples); shorten it",
                           length / 1000, longest / 1000, HALO_PLAN_MAX_SAMPLES);
    return HALO_OK;
}

static bool moves_or_waits(const halo_waypoint *points, int count) {
    for (int i = 0; i < count; i++)
        if (waypoint_distance(&points[i], points) > 0 || points[i].dwell > 0)
            return true;
    return false;
}

static halo_status find_path(const halo_scenario *scenario, const halo_waypoint *points, int count, bool smooth,
                             halo_notes *notes, halo_arena *scratch, halo_path *path, halo_message *message) {
    HALO_TRY(check_extent(points, count, "the route's point", message));
    if (smooth && count > 1) {
        points = halo_plan_spline(points, &count, scratch);
        if (!points)
            return halo_out_of_memory(message);
        HALO_TRY(check_extent(points, count, "with route.smooth, the spline's point", message));
    }
    halo_waypoint *kept = HALO_TAKE(scratch, halo_waypoint, count);
    if (!kept)
        return halo_out_of_memory(message);
    count = halo_plan_thin(points, count, kept);
    if (!moves_or_waits(kept, count))
        return refuse_no_length(message);
    path->pieces = HALO_TAKE(scratch, halo_piece, 3 * (size_t)count);
    if (!path->pieces)
        return halo_out_of_memory(message);
    halo_plan_pieces(scenario, kept, count, smooth ? SPLINE_TOLERANCE : scenario->route.corner_tolerance, notes, path);
    return HALO_OK;
}

halo_status halo_plan_through(const halo_scenario *scenario, const halo_waypoint *points, int count, bool smooth,
                              halo_notes *notes, halo_arena *memory, halo_route *route, halo_message *message) {
    if (count < 1)
        return refuse_no_length(message);
    *route = (halo_route){.period = HALO_ROUTE_SPACING / scenario->cruise,
                          .origin = {points->north, points->east, points->down}};
    halo_arena scratch = {0};
    halo_path path = {0};
    halo_status status = find_path(scenario, points, count, smooth, notes, &scratch, &path, message);
    if (status == HALO_OK)
        status = halo_plan_sample(&path, memory, route, message);
    halo_arena_free(&scratch);
    return status;
}

halo_status halo_plan_drawn(const halo_scenario *scenario, const halo_waypoint *points, int count, halo_arena *memory,
                            halo_route *route, halo_message *message) {
    return halo_plan_through(scenario, points, count, scenario->route.smooth, NULL, memory, route, message);
}
