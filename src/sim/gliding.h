/* The task `glider`: follow a saw-tooth of depth and pitch with a pump and a moving mass. */
#ifndef HALO_SIM_GLIDING_H
#define HALO_SIM_GLIDING_H

#include "sim/task.h"

enum {
    HALO_GLIDING_COMPLETE,
    HALO_GLIDING_DEPTH_RMSE,
    HALO_GLIDING_PITCH_RMSE,
    HALO_GLIDING_SETTLED_PITCH_RMS,
    HALO_GLIDING_DEPTH_OVERSHOOT,
    HALO_GLIDING_PITCH_OVERSHOOT,
    HALO_GLIDING_PUMP_POWER,
    HALO_GLIDING_MASS_POWER,
    HALO_GLIDING_PUMP_TRAVEL,
    HALO_GLIDING_MASS_TRAVEL,
    HALO_GLIDING_DURATION,
    HALO_GLIDING_METRICS
};

/* The trace's own columns. The depth and pitch are the reference's; the disturbance has one for each. */
enum {
    HALO_GLIDING_TRACE_DEPTH = HALO_TRACE_OWN,
    HALO_GLIDING_TRACE_PITCH,
    HALO_GLIDING_TRACE_PUMP,
    HALO_GLIDING_TRACE_MASS,
    HALO_GLIDING_TRACE_DISTURBANCE
};

extern const halo_task halo_gliding_task;

/* The scenario's glider, with actuators of infinite speed if there are no rate limits. */
halo_glider halo_gliding_glider(const halo_scenario *scenario);
/* The scenario's glide, at a rate of descent that the glider can hold. */
halo_glide halo_gliding_glide(const halo_scenario *scenario);

#endif
