/* The members of the scenario's groups for control/adrc/adrc_settings.h. */
#ifndef HALO_SIM_KEYS_ADRC_KEYS_H
#define HALO_SIM_KEYS_ADRC_KEYS_H

#include "base/keys.h"

extern const halo_key halo_pose_pid_keys[], halo_ladrc_keys[], halo_neso_dsmc_keys[], halo_ddpg_ladrc_keys[];
/* The tables' own defaults suit a timed reference. These are the groups' fallbacks on a route. */
extern const char halo_ladrc_route_defaults[], halo_ddpg_ladrc_route_defaults[];

#endif
