/* The `adjoint` group of a scenario; sim/keys/adjoint_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_ADJOINT_SETTINGS_H
#define HALO_SIM_KEYS_ADJOINT_SETTINGS_H

#include "base/keys.h"

typedef struct {
    double across, along, heading, tilt, turning, command_change, effort;
} halo_adjoint_cost;

typedef struct {
    int updates, environments, window, steps_per_decision, units;
    double learning_rate, survey_share, detour;
    halo_adjoint_cost cost;
    bool bfloat16;
} halo_adjoint_settings;

extern const halo_key halo_adjoint_keys[];

#endif
