/* The start of a simulated episode. Leave this file out of a build that has no room for the self-test. */
#include "controller.h"

@INCLUDES@
extern const halo_onboard controller_data;
@DEFINITIONS@
bool controller_self_test(controller_memory *memory, double *difference) {
    const double largest = halo_onboard_replay(&controller_data, memory, recording, sizeof recording / sizeof *recording);
    if (difference)
        *difference = largest;
    controller_init(memory);
    return largest <= CONTROLLER_TOLERANCE;
}
