/* The scenario keys of the LQR controllers. */
#ifndef HALO_SIM_KEYS_LQR_KEYS_H
#define HALO_SIM_KEYS_LQR_KEYS_H

#include "base/keys.h"

/* Their defaults suit following routes. */
extern const halo_key halo_lqr_keys[];
/* The design in the thruster-fault paper, as a group's fallback. */
extern const char halo_lqr_paper_defaults[];

#endif
