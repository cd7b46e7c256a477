/* The MPC's keys in a scenario. */
#ifndef HALO_CONTROL_MPC_SETTINGS_H
#define HALO_CONTROL_MPC_SETTINGS_H

typedef struct {
    int steps_per_decision;
} halo_mpc_settings;

#endif
