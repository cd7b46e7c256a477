#include "run.h"

static halo_status fly(const cli_arguments *arguments, const halo_scenario *scenario, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    halo_controller *controller = NULL;
    halo_status status = halo_controller_load(arguments->value[OPTION_CONTROLLER], scenario, &controller, message);
    if (status == HALO_OK)
        status = halo_simulate(scenario, controller, options, results, message);
    halo_controller_free(controller);
    return status;
}

static halo_status simulate(const cli_arguments *arguments, halo_message *message) {
    return cli_run(arguments, fly, message);
}

const cli_command cli_simulate = {
    .name = "simulate",
    .usage = "simulate SCENARIO --controller C [OPTIONS]",
    .summary = "Fly a controller through a scenario's episodes, and write a report",
    .details = "SCENARIO is a stock name or a YAML file. A glider is flown by ekf-pd unless C is given. Examples:\n"
               "  halocline simulate track-obstacles --controller mpc\n"
               "  halocline simulate track --controller pid --vehicle my-rov.yaml --route survey.csv\n"
               "  halocline simulate glider-field --vehicle my-glider.yaml\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(CONTROLLER) | TAKES(RESUME) | TAKES_RUN_OPTIONS,
    .run = simulate,
};
