/* The route, bent round the obstacles in view. A penalty alone would leave a local optimiser stalled before a sphere
 * that lies dead ahead; this chooses the side to pass on. */
#ifndef HALO_CONTROL_DETOUR_H
#define HALO_CONTROL_DETOUR_H

#include "halocline/controller.h"
#include "math/vector.h"

/* The route moves by `shift` at the point where it comes nearest to a sphere, and not at all beyond `reach` of it. */
typedef struct {
    vec3 at, shift;
    double reach;
} halo_bend;

typedef struct {
    const halo_measurement *measurement;
    double radius; /* m to keep between the vehicle's centre and any obstacle's surface */
    bool gentle;   /* longer bends that pass beside a sphere, not over it: for a follower that plans nothing */
    int bend_count;
    halo_bend bends[HALO_MAX_SPHERES];
} halo_detour;

/* For the next `horizon` seconds of the route. Keeps a pointer to the measurement. */
void halo_detour_plan(halo_detour *detour, const halo_measurement *measurement, double radius, bool gentle,
                      double horizon);

/* As halo_route_at, with the position and velocity of the detour, and with rates that are continuous. */
halo_reference halo_detour_at(const halo_detour *detour, double time);

/* The same for a follower, which faces as the route does at `route_time`, and turns with the detour's course. */
halo_reference halo_detour_facing(const halo_detour *detour, double time, double route_time, double cruise);

/* How far a point is outside the detour's radius from an obstacle, and the direction in which that grows. */
typedef struct {
    double distance;
    vec3 outward;
} halo_gap;

/* Obstacles are numbered through the measurement's spheres, then its planes. */
int halo_obstacle_count(const halo_detour *detour);
halo_gap halo_gap_to(const halo_detour *detour, int obstacle, vec3 point);

#endif
