/* Stands in for ardusub/pilot in a build that has no MAVLink headers. */
#include "base/status.h"
#include "halocline/ardusub.h"

#ifndef HALO_MAVLINK
halo_status halo_pilot_fly(const halo_scenario *scenario, const halo_controller *controller,
                           const halo_pilot_request *request, const halo_run_options *options, halo_results **results,
                           halo_message *message) {
    (void)scenario, (void)controller, (void)request, (void)options;
    *results = NULL;
    return halo_fail(message, "this build lacks MAVLink, and so pilot; `pip install pymavlink`, then run cmake and "
                              "build again");
}
#endif
