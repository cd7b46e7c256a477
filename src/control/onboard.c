#include "control/onboard.h"

#include "control/callbacks.h"
#include "control/finite.h"

#include <string.h>

/* The memory holds the mission's state, the controller's state and its scratch. */
static size_t state_offset(void) { return halo_padded(sizeof(halo_mission_state)); }

static size_t scratch_offset(const halo_onboard *onboard) {
    return state_offset() + halo_padded(onboard->controller.state_size);
}

size_t halo_onboard_size(const halo_onboard *onboard) {
    return scratch_offset(onboard) + halo_padded(onboard->controller.scratch_size);
}

void halo_onboard_init(const halo_onboard *onboard, void *memory) {
    memset(memory, 0, halo_onboard_size(onboard));
    halo_restart(&onboard->controller, (char *)memory + state_offset());
}

static void clip(double *commands, int count, double limit) {
    for (int t = 0; t < count; t++)
        commands[t] = clamp(commands[t], -limit, limit);
}

/* What the simulator does to commands on their way to the thrusters. */
static void constrain(const halo_onboard *onboard, halo_output *output) {
    clip(output->commands, onboard->command_count, 1);
    if (onboard->mixer)
        mix(onboard->mixer, output->commands, output->commands);
    clip(output->commands, onboard->command_count, onboard->limit);
    if (onboard->mixer)
        mixer_demands(onboard->mixer, output->commands, output->demands);
}

void halo_onboard_step(const halo_onboard *onboard, void *memory, const halo_input *input, halo_output *output) {
    const halo_controller_callbacks *controller = &onboard->controller;
    halo_mission_state *mission = memory;
    void *state = (char *)memory + state_offset();
    halo_measurement measurement;
    const bool sound = halo_guide(&onboard->mission, mission, input, &measurement);
    *output = (halo_output){.fault = !sound, .finished = mission->finished};
    if (sound || onboard->supervised)
        controller->act(controller->context, 1, &state, &measurement, &output->commands,
                        (char *)memory + scratch_offset(onboard));
    if (!halo_are_finite(output->commands, onboard->command_count)) {
        output->fault = true;
        memset(output->commands, 0, sizeof output->commands);
        halo_restart(controller, state);
    }
    constrain(onboard, output);
    if (controller->signal_count > 0)
        controller->publish(controller->context, state, output->signals);
    output->overruled = onboard->supervised && output->signals[onboard->overruled_signal] > 0;
}

double halo_onboard_replay(const halo_onboard *onboard, void *memory, const halo_recorded_step *steps, int count) {
    double largest = 0;
    halo_onboard_init(onboard, memory);
    for (const halo_recorded_step *step = steps; step < steps + count; step++) {
        halo_output output;
        halo_onboard_step(onboard, memory, &step->input, &output);
        for (int t = 0; t < onboard->command_count; t++)
            largest = greater(largest, fabs(output.commands[t] - step->commands[t]));
    }
    return largest;
}
