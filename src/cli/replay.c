#include "command.h"

#include <stdlib.h>

static halo_status replay(const cli_arguments *arguments, halo_message *message) {
    halo_replay_options options = {0};
    char *csv = NULL;
    halo_status status = cli_read_water(arguments, &options, message);
    if (status == HALO_OK)
        status = halo_replay(arguments->operands[0], arguments->operands[1], &options, &csv, message);
    if (status == HALO_OK)
        fputs(csv, stdout);
    free(csv);
    return status;
}

const cli_command cli_replay = {
    .name = "replay",
    .usage = "replay VEHICLE COMMANDS.csv [OPTIONS]",
    .summary = "Fly recorded thruster commands from rest, and print the trajectory as CSV",
    .details =
        "VEHICLE is a stock name, or YAML, SDF or URDF. COMMANDS.csv has the columns t,u1,u2,...; each command lies "
        "in\n"
        "[-1, 1] and is held until the next row. The trajectory has a row for each of those rows.\n"
        "A glider's commands are u1 for the pump, positive heavier, and u2 for the moving mass, positive forward.\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = TAKES(CURRENT) | TAKES(DENSITY),
    .run = replay,
};
