/* Guidance on the vehicle: turns what the sensors say into the measurement that a controller expects, by adding where
 * the vehicle should be and the obstacles that are charted. */
#ifndef HALO_CONTROL_MISSION_H
#define HALO_CONTROL_MISSION_H

#include "control/cursor.h"
#include "control/input_output.h"
#include "model/glide.h"

/* A timed reference at one physics step. Between two knots it is the quintic that meets both. */
typedef struct {
    int step;
    halo_setpoint setpoint;
} halo_knot;

/* Its clock ticks in whole physics steps, since a reference may jump between two.
 * It has one of a route, a timed reference and a glide; the others are zero. */
typedef struct {
    halo_route route;
    double step; /* s in a physics step */
    int knot_count;
    const halo_knot *knots; /* in order, from step 0 */
    halo_glide glide;
    double range; /* m from its centre within which a charted sphere is in view */
    int sphere_count, plane_count;
    halo_sphere spheres[HALO_MAX_SPHERES];
    halo_plane planes[HALO_MAX_PLANES];
} halo_mission;

/* Starts zeroed. The mission's clock starts at the first input. */
typedef struct {
    bool started, finished;
    double began; /* the time of the first input */
    double steps; /* whole physics steps from then to the last */
    halo_cursor cursor;
} halo_mission_state;

/* A cursor that starts on a sample, and never goes back beyond it. */
halo_cursor halo_cursor_at(const halo_route *route, int32_t start);
/* Moves it to the point nearest the measured position, `elapsed` seconds after the last call, and sets `route_time`.
 * Returns the offset from that position to the route. */
vec3 halo_cursor_track(halo_cursor *cursor, double elapsed, halo_measurement *measurement);

/* The reference at a step from `from`'s to `to`'s. */
halo_setpoint halo_knots_between(const halo_knot *from, const halo_knot *to, int at, double step);

/* False if the input has a number that is not finite; the mission then stands still. */
bool halo_guide(const halo_mission *mission, halo_mission_state *state, const halo_input *input,
                halo_measurement *measurement);

#endif
