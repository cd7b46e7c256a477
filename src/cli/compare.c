#include "run.h"

static halo_status fly_each(const cli_arguments *arguments, const halo_scenario *scenario,
                            const halo_run_options *options, halo_results **results, halo_message *message) {
    const int count = arguments->operand_count - 1;
    halo_controller *controllers[HALO_MAX_COMPARED] = {0};
    halo_status status = HALO_OK;
    for (int i = 0; i < count && status == HALO_OK; i++)
        status = halo_controller_load(arguments->operands[1 + i], scenario, &controllers[i], message);
    if (status == HALO_OK)
        status = halo_compare(scenario, (const halo_controller *const *)controllers, count, options, results, message);
    for (int i = 0; i < count; i++)
        halo_controller_free(controllers[i]);
    return status;
}

static halo_status compare(const cli_arguments *arguments, halo_message *message) {
    return cli_run(arguments, fly_each, message);
}

const cli_command cli_compare = {
    .name = "compare",
    .usage = "compare SCENARIO C1 C2 [C3...] [OPTIONS]",
    .summary = "Fly several controllers through the same episodes, and test each against the first",
    .details = "Each C, up to 16, is a stock controller's name or a trained controller's file. Examples:\n"
               "  halocline compare track pid lqi mpc\n"
               "  halocline compare track pid runs/mine/controller.safetensors --episodes 200\n",
    .least_operands = 3,
    .most_operands = 1 + HALO_MAX_COMPARED,
    .options = TAKES(RESUME) | TAKES_RUN_OPTIONS,
    .run = compare,
};
