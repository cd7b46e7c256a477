#include "sim/rig.h"

static const double origin[3];

halo_status halo_rig_begin(halo_rig *rig, const halo_scenario *scenario, const halo_conditions *conditions,
                           halo_random random, halo_motion start, halo_arena *memory, halo_message *message) {
    *rig = (halo_rig){.scenario = scenario, .conditions = *conditions, .body.motion = start};
    halo_conditions_frame(scenario, &rig->frame);
    body_init(&rig->body, scenario, memory);
    if (memory->failed)
        return halo_out_of_memory(message);
    halo_hull hull;
    halo_conditions_hull(scenario, &rig->conditions, &hull);
    body_start(&rig->body, 0, scenario, &rig->frame, &rig->conditions, &hull);
    const halo_state state = halo_rig_state(rig);
    halo_sensors_begin(&rig->sensors, &scenario->sensors, scenario->step, scenario->vehicle.locked,
                       halo_random_fork(random, HALO_DRAW_SENSORS), &state);
    return HALO_OK;
}

void halo_rig_step(halo_rig *rig, const double *commands) {
    if (rig->body.disturbance)
        body_disturb(&rig->body, 0, origin);
    body_advance(&rig->body, rig->scenario, &rig->frame, commands, rig->along);
    const halo_state state = halo_rig_state(rig);
    halo_sensors_sample(&rig->sensors, rig->body.steps, &state);
}

void halo_rig_measure(halo_rig *rig, halo_measurement *measurement) {
    halo_sensors_read(&rig->sensors, measurement);
    rig->detected = halo_fault_is_detected(&rig->scenario->fault, rig->detected, halo_rig_is_failing(rig), rig->aside);
    measurement->adapt = rig->detected;
}

halo_state halo_rig_state(const halo_rig *rig) { return state_of(&rig->body.motion, 0, origin); }

bool halo_rig_is_finite(const halo_rig *rig) {
    const halo_motion *motion = &rig->body.motion;
    return isfinite(dot3(motion->position, motion->position) + dot6(motion->nu, motion->nu));
}

bool halo_rig_is_failing(const halo_rig *rig) { return body_is_failing(&rig->body, rig->along); }

vec6 halo_rig_thrust(const halo_rig *rig) {
    vec6 load = {0};
    for (int t = 0; t < rig->scenario->vehicle.thruster_count; t++) {
        const double thrust = body_thrust(&rig->body, &rig->scenario->vehicle, t);
        for (int i = 0; i < 6; i++)
            load.at[i] += rig->frame.allocation[t][i] * thrust;
    }
    return load;
}
