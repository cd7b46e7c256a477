#include "run.h"

static halo_status learn(const cli_arguments *arguments, const halo_scenario *scenario, const halo_run_options *options,
                         halo_results **results, halo_message *message) {
    return halo_train(scenario, arguments->value[OPTION_METHOD], arguments->value[OPTION_RESUME], options, results,
                      message);
}

static halo_status train(const cli_arguments *arguments, halo_message *message) {
    cli_arguments given = *arguments;
    char controller[256];
    if (given.value[OPTION_CONTROLLER]) {
        if (given.setting_count == CLI_MAX_SETTINGS)
            return cli_refuse(message, "too many --set options; put them in a scenario file");
        snprintf(controller, sizeof controller, "tune.controller=%s", given.value[OPTION_CONTROLLER]);
        given.settings[given.setting_count++] = controller;
    }
    return cli_run(&given, learn, message);
}

const cli_command cli_train = {
    .name = "train",
    .usage = "train SCENARIO [OPTIONS]",
    .summary = "Train a controller, evaluate it beside the classical ones, and write a report",
    .details =
        "SCENARIO is a stock name or a YAML file. The controller is saved as controller.safetensors in the run's\n"
        "folder. Ctrl-C stops training and prints the command that resumes it. Examples:\n"
        "  halocline train field-obstacles\n"
        "  halocline train track-obstacles --method odarrl\n"
        "  halocline train track --vehicle my-rov.yaml --seed 2\n"
        "  halocline train track --method tune --controller pid\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(METHOD) | TAKES(CONTROLLER) | TAKES(RESUME) | TAKES(DEVICE) | TAKES_RUN_OPTIONS,
    .run = train,
};
