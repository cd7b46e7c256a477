/* The scenario keys of the classical controllers. */
#ifndef HALO_SIM_CLASSICAL_KEYS_H
#define HALO_SIM_CLASSICAL_KEYS_H

#include "base/keys.h"

extern const halo_key halo_pid_keys[], halo_mpc_keys[];

/* The nominal MPC lacks the first two keys, which are the observer's and the avoidance's, and has its own defaults. */
#define HALO_MPC_NOMINAL_KEYS (halo_mpc_keys + 2)
extern const char halo_mpc_nominal_defaults[];

#endif
