/* A controller on its route, which is laid somewhere in the autopilot's frame. Decisions keep the autopilot's time. */
#ifndef HALO_ARDUSUB_PILOT_COURSE_H
#define HALO_ARDUSUB_PILOT_COURSE_H

#include "ardusub/pilot/hazards.h"
#include "control/onboard.h"
#include "halocline/ardusub.h"
#include "sim/scenario.h"

typedef struct {
    const halo_scenario *scenario;
    halo_onboard onboard;
    void *memory; /* the controller's */
    halo_anchor anchor;
    vec3 origin; /* the route's, in the autopilot's frame */

    long decisions;
    double began;   /* on the autopilot's clock */
    long positions; /* the count of that feed at the last decision */
    halo_input input;
    halo_output output;
    halo_reference nearest;
} halo_course;

halo_status halo_course_init(halo_course *course, const halo_scenario *scenario,
                             const halo_controller_callbacks *controller, halo_anchor anchor, halo_arena *memory,
                             halo_message *message);
/* Lays the route, and refuses a vehicle that is not at its start, or not facing its way. */
halo_stop halo_course_lay(halo_course *course, const halo_telemetry *telemetry, halo_message *reason);
/* Takes in the vehicle's state, and makes the decisions that are due, if any. Gives up if they are over `most_late`
 * seconds behind. */
halo_stop halo_course_follow(halo_course *course, const halo_telemetry *telemetry, double most_late,
                             halo_message *reason);
/* Against the scenario's limits. */
halo_stop halo_course_check(const halo_course *course, halo_message *reason);

/* m from the route */
static inline double halo_course_error(const halo_course *course) {
    return norm3(sub3(splat3(course->nearest.position), splat3(course->input.position)));
}
/* The share of the route that is behind. */
double halo_course_done(const halo_course *course);

#endif
