/* The scenario keys of the classical controllers. */
#ifndef HALO_SIM_KEYS_CLASSICAL_KEYS_H
#define HALO_SIM_KEYS_CLASSICAL_KEYS_H

#include "base/keys.h"

extern const halo_key halo_pid_keys[], halo_mpc_keys[];

/* The nominal MPC lacks the first three keys (of the observer, the avoidance and the warm start), and has its own
 * defaults. */
#define HALO_MPC_NOMINAL_KEYS (halo_mpc_keys + 3)
extern const char halo_mpc_nominal_defaults[];

#endif
