/* What can be refused before anything is connected. */
#ifndef HALO_ARDUSUB_PILOT_FITNESS_H
#define HALO_ARDUSUB_PILOT_FITNESS_H

#include "halocline/ardusub.h"

/* Checks the scenario, the controller and the request against each other, and fills in the request's defaults. */
halo_status halo_pilot_check_fit(const halo_scenario *scenario, const halo_controller *controller,
                                 halo_pilot_request *request, halo_message *message);

#endif
