/* Makes routes: a user's as drawn, and random ones. */
#ifndef HALO_SIM_PLANNER_PLANNER_H
#define HALO_SIM_PLANNER_PLANNER_H

#include "math/random.h"
#include "sim/scenario.h"

/* Every route of a scenario has the period HALO_ROUTE_SPACING / scenario->cruise. Samples come from `memory`. */

/* Straight legs between the points, with corners rounded and slowed for; at a corner too tight for that, a stop and a
 * turn on the spot. A spline through them instead if `route.smooth` is set. */
halo_status halo_plan_drawn(const halo_scenario *scenario, const halo_waypoint *points, int count, halo_arena *memory,
                            halo_route *route, halo_message *message);

/* Key points joined by QPMI, at the cruise speed throughout, from the world's origin. */
halo_status halo_plan_random(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                             halo_message *message);

/* A random route of the kind that users draw, to train on: sharp corners, reversals, vertical legs and stops. */
halo_status halo_plan_survey(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                             halo_message *message);

#endif
