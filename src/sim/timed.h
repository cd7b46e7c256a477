/* The task `timed`: be at a given position and heading at each moment. Lists of four are x, y, z and yaw. */
#ifndef HALO_SIM_TIMED_H
#define HALO_SIM_TIMED_H

#include "sim/flight.h"

/* Its metrics. Those up to the effort are of the scoring window, and the others of the whole episode. */
enum {
    HALO_TIMED_COST,
    HALO_TIMED_RMSE,
    HALO_TIMED_MAE = HALO_TIMED_RMSE + HALO_TIMED_AXES,
    HALO_TIMED_MAX_ERROR = HALO_TIMED_MAE + HALO_TIMED_AXES,
    HALO_TIMED_EFFORT = HALO_TIMED_MAX_ERROR + HALO_TIMED_AXES,
    HALO_TIMED_SETTLING,
    HALO_TIMED_PEAK_FORCE = HALO_TIMED_SETTLING + HALO_TIMED_AXES,
    HALO_TIMED_PEAK_MOMENT,
    HALO_TIMED_COMMAND_CHANGE,
    HALO_TIMED_DURATION,
    HALO_TIMED_FAULT,
    HALO_TIMED_METRICS
};

/* Its columns of a trace. Loads are in world axes. */
enum {
    HALO_TRACE_REFERENCE = HALO_TRACE_OWN,
    HALO_TRACE_ERROR = HALO_TRACE_REFERENCE + HALO_TIMED_AXES,
    HALO_TRACE_THRUST = HALO_TRACE_ERROR + HALO_TIMED_AXES,
    HALO_TRACE_EXTERNAL = HALO_TRACE_THRUST + HALO_TIMED_AXES, /* the scenario's disturbances */
    /* What an observer is to estimate: the stated mass matrix times the true acceleration, less the commanded load. */
    HALO_TRACE_TOTAL_DISTURBANCE = HALO_TRACE_EXTERNAL + HALO_TIMED_AXES
};

extern const halo_task halo_timed_task;

/* A flight's last step, for learners. */
typedef struct {
    double error[HALO_TIMED_AXES]; /* the truth less the reference */
    double effort;                 /* the norm of the commands */
    double cost;                   /* whose mean is the metric */
} halo_timed_step;

const halo_timed_step *halo_timed_last_step(const halo_flight *flight);

/* A point of the reference, as a controller is shown it. */
halo_setpoint halo_timed_setpoint(const halo_timed_point *point);

#endif
