/* The task `track`: follow a route, at its speed and heading. */
#ifndef HALO_SIM_TRACK_H
#define HALO_SIM_TRACK_H

#include "sim/task.h"

/* Its metrics. Errors are over physics steps: ODARRL's (51) to (55), and (57) for progress. */
enum {
    HALO_METRIC_GOAL,
    HALO_METRIC_MEAN_ERROR,
    HALO_METRIC_RMSE,
    HALO_METRIC_MAX_ERROR,
    HALO_METRIC_HORIZONTAL_ERROR,
    HALO_METRIC_VERTICAL_ERROR,
    HALO_METRIC_BELIEVED_ERROR, /* of the measured position, over decisions */
    HALO_METRIC_SPEED,
    HALO_METRIC_PROGRESS,
    HALO_METRIC_ENERGY,
    HALO_METRIC_COMMAND_CHANGE,
    HALO_METRIC_YAW_FAILURE,
    HALO_METRIC_COLLISION,
    HALO_METRIC_OBSTACLE_PASS,
    HALO_METRIC_CLEARANCE, /* infinite without obstacles */
    HALO_METRIC_DURATION,
    HALO_METRIC_CURRENT, /* north, east, down */
    HALO_METRIC_MASS_SCALE = HALO_METRIC_CURRENT + 3,
    HALO_METRIC_FAULT,     /* the thruster, from 1 */
    HALO_METRIC_SATURATED, /* the share of steps with a command at its limit */
    HALO_TRACK_METRICS
};

/* Its columns of a trace. */
enum {
    HALO_TRACE_NEAREST = HALO_TRACE_OWN,        /* the route's nearest point: north, east, down */
    HALO_TRACE_HEADING = HALO_TRACE_NEAREST + 3 /* the route's heading there */
};

extern const halo_task halo_track_task;

#endif
