/* A controller with its guidance, exported by Halocline @VERSION@. It uses no heap, no I/O and no global state.
 *
 *     static controller_memory memory;
 *     controller_init(&memory);
 *     for (;;) {                                    once every CONTROLLER_PERIOD
 *         halo_input input = read_sensors();
 *         halo_output output;
 *         controller_step(&memory, &input, &output);
 *         drive_thrusters(output.commands);
 *     }
 *
 * src/control/input_output.h describes the input and the output. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

#include "control/input_output.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CONTROLLER_NAME @NAME@
#define CONTROLLER_VEHICLE @VEHICLE@
#define CONTROLLER_SCENARIO @SCENARIO@

/* s between steps. The gains hold for this period only. */
#define CONTROLLER_PERIOD ((double)@PERIOD@)
/* One for each thruster; a glider's are its pump and its moving mass. */
#define CONTROLLER_COMMANDS @COMMANDS@
/* Where the vehicle should be at the first step: north, east and down in m, and heading in rad. */
#define CONTROLLER_START {@START@}

/* Places in halo_output.signals. */
enum {
@SIGNALS@    CONTROLLER_SIGNALS
};

/* All that one vehicle's controller remembers. */
typedef struct {
    unsigned char bytes[@MEMORY@] __attribute__((aligned(64)));
} controller_memory;

/* Starts the mission from its beginning. Its clock starts at the next step. */
void controller_init(controller_memory *memory);
void controller_step(controller_memory *memory, const halo_input *input, halo_output *output);

/* Replays the first steps of a simulated episode, and tells whether every command is within CONTROLLER_TOLERANCE of the
 * recorded one. `difference`, unless NULL, gets the largest miss. It ends with controller_init. */
bool controller_self_test(controller_memory *memory, double *difference);
#define CONTROLLER_TOLERANCE 1e-4

#ifdef __cplusplus
}
#endif

#endif
