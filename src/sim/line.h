/* The task `line`: fly due north from rest, and stay on that line when a thruster fails. */
#ifndef HALO_SIM_LINE_H
#define HALO_SIM_LINE_H

#include "sim/rig.h"
#include "sim/task.h"

enum {
    HALO_LINE_SWAY_SUM,
    HALO_LINE_YAW_SUM,
    HALO_LINE_DISTANCE,
    HALO_LINE_GREATEST_SWAY,
    HALO_LINE_FAULT_THRUSTER,
    HALO_LINE_FAULT_EFFICIENCY,
    HALO_LINE_FAULT_TIME,
    HALO_LINE_METRICS
};

extern const halo_task halo_line_task;

/* Where the scenario names no thruster to fail, names the horizontal ones. */
void halo_line_choose_thrusters(halo_scenario *scenario);

/* The vehicle of a flight of this task. */
const halo_rig *halo_line_rig(const halo_flight *flight);

/* The errors that cost alike: m and rad. */
#define HALO_LINE_SWAY_SCALE 0.75
#define HALO_LINE_YAW_SCALE 3.0

/* The negative of lqr-sac's reward (9), less 1. The constant changes no policy, and spares critics from learning it. */
double halo_line_cost(const halo_motion *motion);

#endif
