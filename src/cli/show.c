#include "command.h"

#include <stdlib.h>

static halo_status show(const cli_arguments *arguments, halo_message *message) {
    char *yaml = NULL;
    const halo_status status = halo_stock_show(arguments->operands[0], &yaml, message);
    if (status == HALO_OK)
        fputs(yaml, stdout);
    free(yaml);
    return status;
}

const cli_command cli_show = {
    .name = "show",
    .usage = "show NAME",
    .summary = "Print a stock vehicle, scenario or study as commented YAML, ready to edit",
    .details = "Where a study shares its name with another item, write study/NAME. Examples:\n"
               "  halocline show track > my-track.yaml\n"
               "  halocline show study/glider > my-study.yaml\n",
    .least_operands = 1,
    .most_operands = 1,
    .run = show,
};
