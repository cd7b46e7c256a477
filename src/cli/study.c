#include "run.h"

static halo_status carry_out(const cli_arguments *arguments, const halo_scenario *none, const halo_run_options *options,
                             halo_results **results, halo_message *message) {
    (void)none;
    cli_changes given;
    cli_read_changes(arguments, &given);
    return halo_study(arguments->operands[0], &given.changes, arguments->value[OPTION_RESUME], options, results,
                      message);
}

static halo_status study(const cli_arguments *arguments, halo_message *message) {
    return cli_run_with(arguments, carry_out, NULL, message);
}

const cli_command cli_study = {
    .name = "study",
    .usage = "study STUDY [OPTIONS]",
    .summary = "Train and fly all that a paper's tables need, and print our figures beside theirs",
    .details = "STUDY is a stock name or a YAML file. The options change every scenario in it. Finished trainings and\n"
               "runs are kept, so --resume redoes only what is missing or has changed. Examples:\n"
               "  halocline study thruster-fault\n"
               "  halocline show study/adrc > mine.yaml && halocline study mine.yaml --episodes 5\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(RESUME) | TAKES_RUN_OPTIONS,
    .run = study,
};
