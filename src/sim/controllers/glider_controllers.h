/* Builds the stock controllers of gliders, for the rows of sim/controllers/classical.c. */
#ifndef HALO_SIM_CONTROLLERS_GLIDER_CONTROLLERS_H
#define HALO_SIM_CONTROLLERS_GLIDER_CONTROLLERS_H

#include "sim/scenario.h"

typedef halo_status halo_glider_builder(const halo_scenario *scenario, halo_arena *memory,
                                        halo_controller_callbacks *callbacks, halo_message *message);

halo_glider_builder halo_build_ekf_pd, halo_build_smc, halo_build_rlsmc, halo_build_sd_rlsmc;

#endif
