/* How fast a scenario's routes may go: the vehicle's envelope, less a margin for the current and for control. */
#ifndef HALO_SIM_PLANNER_PLANNER_PACE_H
#define HALO_SIM_PLANNER_PLANNER_PACE_H

#include "model/envelope.h"
#include "sim/scenario.h"

typedef struct {
    halo_envelope lightest, heaviest; /* of the scenario's episodes */
    double current;                   /* m/s, the strongest */
    double turn_rate;                 /* rad/s to plan for */
    double acceleration;              /* m/s^2 to plan for, along the route or across it */
} halo_pace;

void halo_pace_init(halo_pace *pace, const halo_scenario *scenario);

/* m/s through the water at full thrust, along a unit vector in body axes. */
double halo_pace_top(const halo_pace *pace, vec3 direction);
/* The least top speed over level directions, m/s. The route sets the heading, so the current may come from any.
 * With `moving`, directions in which the vehicle cannot move at all are left out. */
double halo_pace_weakest(const halo_pace *pace, bool moving);
/* m/s through the water at which a hull that cannot control its tilt rears up, likewise. */
double halo_pace_rearing(const halo_pace *pace, vec3 direction);
/* m/s over ground to plan for, likewise. */
double halo_pace_speed(const halo_pace *pace, vec3 direction);

#endif
