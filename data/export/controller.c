/* The controller's constants: its vehicle, gains, weights and mission. Export it again to change them. */
#include "controller.h"

@INCLUDES@@DEFINITIONS@
void controller_init(controller_memory *memory) { halo_onboard_init(&controller_data, memory); }

void controller_step(controller_memory *memory, const halo_input *input, halo_output *output) {
    halo_onboard_step(&controller_data, memory, input, output);
}
