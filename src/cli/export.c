#include "folder.h"
#include "run.h"

#include <halocline/export.h>
#include <stdlib.h>

static halo_status export(const cli_arguments *arguments, halo_message *message) {
    const char *controller = arguments->operands[0], *out = arguments->value[OPTION_OUT];
    cli_changes given;
    cli_read_changes(arguments, &given);
    cli_folder folder = {0};
    halo_status status = out ? HALO_OK : cli_folder_make("export", controller, &folder, message);
    const halo_export_options options = {.format = arguments->value[OPTION_FORMAT],
                                         .out = out ? out : folder.path,
                                         .scenario = arguments->value[OPTION_SCENARIO],
                                         .changes = &given.changes,
                                         .json = arguments->value[OPTION_JSON]};
    char *report = NULL;
    if (status == HALO_OK)
        status = halo_export(controller, &options, &report, message);
    if (status == HALO_OK)
        fputs(report, stdout);
    free(report);
    cli_folder_remove_if_empty(&folder);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .usage = "export CONTROLLER --format c|onnx [OPTIONS]",
    .summary = "Write a controller as C for a vehicle's computer, or its network as ONNX",
    .details =
        "CONTROLLER is a stock controller's name, or a trained controller's file or folder. C carries the vehicle,\n"
        "the route, the supervisor and a self-test, and needs no heap and no I/O. Examples:\n"
        "  halocline export pid --format c --vehicle my-rov.yaml --route survey.csv --out pid\n"
        "  halocline export my-run --format c --route survey.csv --out learnt\n"
        "  halocline export my-run --format onnx --out network\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(FORMAT) | TAKES(SCENARIO) | TAKES(VEHICLE) | TAKES(ROUTE) | TAKES(SEED) | TAKES(SET) | TAKES(OUT) |
               TAKES(JSON),
    .run = export,
};
