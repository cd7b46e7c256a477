#include "command.h"

#include <halocline/import.h>
#include <stdlib.h>

static halo_status import(const cli_arguments *arguments, halo_message *message) {
    const halo_import_options options = {.note = cli_print_note};
    char *text = NULL;
    const halo_status status = halo_import(arguments->operands[0], &options, &text, message);
    if (status == HALO_OK)
        fputs(text, stdout);
    free(text);
    return status;
}

const cli_command cli_import = {
    .name = "import",
    .usage = "import FILE [OPTIONS]",
    .summary = "Print another tool's vehicle, thruster table or route as YAML, or its log as CSV",
    .details = "The format is told from the file's contents. What was assumed or dropped goes to standard error, and\n"
               "into the YAML as comments.\n",
    .least_operands = 1,
    .most_operands = 1,
    .run = import,
};
