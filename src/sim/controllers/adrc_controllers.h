/* The controllers that work axis by axis, behind the controller interface. Each `build` is as in
 * sim/controllers/classical.h. */
#ifndef HALO_SIM_CONTROLLERS_ADRC_CONTROLLERS_H
#define HALO_SIM_CONTROLLERS_ADRC_CONTROLLERS_H

#include "control/adrc/ddpg_ladrc.h"
#include "sim/scenario.h"

halo_status halo_build_pose_pid(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                                halo_message *message);
halo_status halo_build_ladrc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                             halo_message *message);
halo_status halo_build_neso_dsmc(const halo_scenario *scenario, halo_arena *memory,
                                 halo_controller_callbacks *callbacks, halo_message *message);

/* For the scenario's vehicle and step. That of ddpg-ladrc lacks its actor. */
void halo_ladrc_design(const halo_scenario *scenario, const halo_ladrc_settings *settings, halo_ladrc *ladrc);
void halo_ddpg_ladrc_design(const halo_scenario *scenario, const halo_ddpg_ladrc_settings *settings,
                            halo_ddpg_ladrc *controller);

/* These keep a pointer to the controller. */
halo_controller_callbacks halo_ladrc_callbacks(const halo_ladrc *ladrc);
halo_controller_callbacks halo_ddpg_ladrc_callbacks(const halo_ddpg_ladrc *controller);

#endif
