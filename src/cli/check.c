#include "command.h"

#include <stdlib.h>

static halo_status check(const cli_arguments *arguments, halo_message *message) {
    char *text = NULL;
    const halo_status status = halo_check(arguments->operands[0], arguments->value[OPTION_JSON], &text, message);
    if (status == HALO_OK)
        fputs(text, stdout);
    free(text);
    return status;
}

const cli_command cli_check = {
    .name = "check",
    .usage = "check VEHICLE [OPTIONS]",
    .summary = "Validate a vehicle, and print what it can do whole and with each thruster dead",
    .details = "VEHICLE is a stock name, or YAML, SDF or URDF. The figures are its net buoyancy, the axes that it "
               "controls, its\n"
               "top speeds, and the current that it can hold against.\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(JSON),
    .run = check,
};
