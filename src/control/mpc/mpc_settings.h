/* The MPC's keys in a scenario; sim/keys/classical_keys.c gives their units, ranges, defaults and meanings. */
#ifndef HALO_CONTROL_MPC_MPC_SETTINGS_H
#define HALO_CONTROL_MPC_MPC_SETTINGS_H

enum { HALO_MPC_MAX_STAGES = 32 };

typedef struct {
    int steps_per_decision, stages, iterations;
    double horizon;
    /* Bryson's rule: the error of each kind that costs as much as one thruster at full thrust. */
    double horizontal_error, vertical_error, velocity_error, heading_error, tilt_error, turn_rate_error;
    /* The nominal MPC has none of these. */
    double current_drift, clearance, damping;
} halo_mpc_settings;

#endif
