/* Readies a controller to fly a real vehicle. */
#ifndef HALO_EXPORT_BOARDING_H
#define HALO_EXPORT_BOARDING_H

#include "control/onboard.h"
#include "sim/scenario.h"

/* The mission is that of the scenario's first episode. It lives in `memory`, and may point into the scenario. */
halo_status halo_onboard_build(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                               halo_arena *memory, halo_onboard *onboard, halo_message *message);

#endif
