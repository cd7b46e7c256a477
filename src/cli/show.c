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
    .summary = "Print a stock vehicle or scenario as commented YAML, ready to edit",
    .details = "Example:\n  halocline show track > my-track.yaml\n",
    .least_operands = 1,
    .most_operands = 1,
    .run = show,
};
