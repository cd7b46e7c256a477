/* The LQR family behind the controller interface. Each `build` is as in sim/controllers/classical.h. */
#ifndef HALO_SIM_CONTROLLERS_LQR_CONTROLLERS_H
#define HALO_SIM_CONTROLLERS_LQR_CONTROLLERS_H

#include "control/lqr/lqr_sac.h"
#include "sim/scenario.h"

halo_status halo_build_lqr(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message);
halo_status halo_build_lqr_mit(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                               halo_message *message);
halo_status halo_build_lqi(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message);
halo_status halo_build_lqr_estimate(const halo_scenario *scenario, halo_arena *memory,
                                    halo_controller_callbacks *callbacks, halo_message *message);

/* All of the controller but its actor. */
halo_status halo_lqr_sac_design(const halo_scenario *scenario, const halo_lqr_settings *settings,
                                halo_lqr_sac *controller, halo_message *message);
/* Keeps a pointer to the controller. Its signals live in `memory`. */
halo_status halo_lqr_sac_callbacks(const halo_lqr_sac *controller, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message);

#endif
