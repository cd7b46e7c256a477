/* One thruster-driven vehicle in float64, with its conditions and sensors, for tasks that have no route. */
#ifndef HALO_SIM_RIG_H
#define HALO_SIM_RIG_H

#include "sim/body.h"
#include "sim/sensors.h"

typedef struct {
    const halo_scenario *scenario;
    halo_conditions conditions;
    halo_frame frame;
    halo_body body;
    halo_sensors sensors;
    double along, aside; /* m on its way and beside it, which the task keeps: they start a fault and its detection */
    bool detected;
} halo_rig;

/* `conditions` come from halo_conditions_draw, with the same `random`; a learner may change them first. */
halo_status halo_rig_begin(halo_rig *rig, const halo_scenario *scenario, const halo_conditions *conditions,
                           halo_random random, halo_motion start, halo_arena *memory, halo_message *message);
/* One physics step under commands in [-1, 1]. */
void halo_rig_step(halo_rig *rig, const double *commands);
/* Fills the position, attitude, velocity, `fresh` and `adapt`. */
void halo_rig_measure(halo_rig *rig, halo_measurement *measurement);

halo_state halo_rig_state(const halo_rig *rig);
bool halo_rig_is_finite(const halo_rig *rig);
/* Whether the fault acts from the coming step on. */
bool halo_rig_is_failing(const halo_rig *rig);
/* What the thrusters give now, in body axes. */
vec6 halo_rig_thrust(const halo_rig *rig);

#endif
