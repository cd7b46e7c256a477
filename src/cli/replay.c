#include "command.h"

#include <stdlib.h>

static halo_status replay(const cli_arguments *arguments, halo_message *message) {
    const char *current = arguments->value[OPTION_CURRENT], *density = arguments->value[OPTION_DENSITY];
    halo_replay_options options = {0};
    if (current && !cli_read_numbers(current, 3, options.current))
        return cli_refuse(message, "--current is \"%s\"; give north, east and down in m/s, such as 0.3,0,0", current);
    if (density && !(cli_read_numbers(density, 1, &options.water_density) && options.water_density > 0))
        return cli_refuse(message, "--density is \"%s\"; give the water's density in kg/m^3, such as 1025", density);
    char *csv = NULL;
    const halo_status status = halo_replay(arguments->operands[0], arguments->operands[1], &options, &csv, message);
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
        "VEHICLE is a stock name or a YAML file. COMMANDS.csv has the columns t,u1,u2,...; each command lies in\n"
        "[-1, 1] and is held until the next row. The trajectory has a row for each of those rows.\n"
        "A glider's commands are u1 for the pump, positive heavier, and u2 for the moving mass, positive forward.\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = TAKES(CURRENT) | TAKES(DENSITY),
    .run = replay,
};
