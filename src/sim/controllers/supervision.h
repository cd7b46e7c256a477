/* Puts a learnt controller under the supervisor that a scenario describes. */
#ifndef HALO_SIM_CONTROLLERS_SUPERVISION_H
#define HALO_SIM_CONTROLLERS_SUPERVISION_H

#include "base/keys.h"
#include "sim/scenario.h"

extern const halo_key halo_supervisor_keys[];

/* Replaces the callbacks, unless the scenario turns the supervisor off. It lives in `memory`. */
halo_status halo_supervise(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message);

#endif
