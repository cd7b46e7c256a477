/* What the planner's files share. A drawn route goes from points to legs, to pieces, to samples. */
#ifndef HALO_SIM_PLANNER_PLANNER_PARTS_H
#define HALO_SIM_PLANNER_PLANNER_PARTS_H

#include "sim/planner/planner.h"
#include "sim/planner/planner_pace.h"

#define HALO_PLAN_REACH 32000.0 /* m from the start, within which samples fit their fixed point */
#define HALO_PLAN_DETAIL 0.02   /* m: wiggles and gaps smaller than this are taken for noise */
#define HALO_PLAN_CRAWL 0.1     /* m/s: no route moves slower, unless its cruise speed does */
#define HALO_DEGREE (HALO_PI / 180)

enum { HALO_PLAN_MAX_SAMPLES = 20000000 };

static inline vec3 waypoint_position(const halo_waypoint *point) {
    return (vec3){point->north, point->east, point->down};
}

static inline double waypoint_distance(const halo_waypoint *a, const halo_waypoint *b) {
    return norm3(sub3(waypoint_position(a), waypoint_position(b)));
}

/* The unit vector on a bearing, climbing at an angle. */
static inline vec3 direction_of(double bearing, double climb) {
    return (vec3){cos(climb) * cos(bearing), cos(climb) * sin(bearing), -sin(climb)};
}

/* `position` is from the route's origin. */
static inline void write_sample(halo_route_sample sample, vec3 position, double heading) {
    sample[0] = (int32_t)lrint(position.x * HALO_ROUTE_METRE);
    sample[1] = (int32_t)lrint(position.y * HALO_ROUTE_METRE);
    sample[2] = (int32_t)lrint(position.z * HALO_ROUTE_METRE);
    sample[3] = (int32_t)(uint32_t)llrint(heading * HALO_ROUTE_RADIAN);
}

/* A line, an arc or a stop. The heading changes evenly along it. */
typedef struct {
    vec3 start;           /* from the route's origin */
    vec3 tangent, inward; /* unit vectors at the start */
    double curvature;     /* 1/m */
    double length;        /* m; 0 at a stop */
    double heading, turn; /* rad at the start, and gained by the end */
    double limit;         /* m/s; at a stop, that of arriving and leaving */
    double duration;      /* s; given at a stop, else found with the speeds */
    double entry, peak, exit;
} halo_piece;

typedef struct {
    int count;
    halo_piece *pieces;
    double crawl, acceleration; /* m/s into the goal; m/s^2 */
} halo_path;

/* halo_plan_drawn with its choices spelt out. `notes`, if any, is told of waypoints' speeds that were changed. */
halo_status halo_plan_through(const halo_scenario *scenario, const halo_waypoint *points, int count, bool smooth,
                              halo_notes *notes, halo_arena *memory, halo_route *route, halo_message *message);

/* Points close together along the QPMI spline through `points`. Changes `count`; NULL if memory runs out. */
halo_waypoint *halo_plan_spline(const halo_waypoint *points, int *count, halo_arena *memory);

/* Keeps the points that matter, and returns their number. Each leg left is HALO_PLAN_DETAIL long at least, or has no
 * length at all and a heading or a dwell. */
int halo_plan_thin(const halo_waypoint *points, int count, halo_waypoint *kept);

/* Lines, arcs and stops through thinned points, each with its speed limit. `path->pieces` has room for 3 x count. */
void halo_plan_pieces(const halo_scenario *scenario, const halo_waypoint *points, int count, double tolerance,
                      halo_notes *notes, halo_path *path);

/* Finds the speeds along a path and samples it. `route` comes with its period and origin. */
halo_status halo_plan_sample(halo_path *path, halo_arena *memory, halo_route *route, halo_message *message);

#endif
