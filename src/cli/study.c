#include "run.h"

#include <halocline/study.h>
#include <limits.h>
#include <math.h>

static halo_status carry_out(const cli_arguments *arguments, const halo_scenario *none, const halo_run_options *options,
                             halo_results **results, halo_message *message) {
    (void)none;
    cli_changes given;
    cli_read_changes(arguments, &given);
    const char *controllers[CLI_MAX_SETTINGS], *text = arguments->value[OPTION_SEEDS];
    for (int i = 0; i < arguments->repeated_count; i++)
        controllers[i] = arguments->repeated[i].value;
    double seeds = 0;
    if (text && !(cli_read_numbers(text, 1, &seeds) && seeds >= 1 && seeds <= INT_MAX && seeds == floor(seeds)))
        return cli_refuse(message, "--seeds is \"%s\"; give a whole number, such as 3", text);
    const halo_study_choices choices = {arguments->value[OPTION_RESUME], arguments->value[OPTION_QUICK], (int)seeds,
                                        controllers, arguments->repeated_count};
    return halo_study_with(arguments->operands[0], &given.changes, &choices, options, results, message);
}

static halo_status study(const cli_arguments *arguments, halo_message *message) {
    return cli_run_with(arguments, carry_out, NULL, message);
}

const cli_command cli_study = {
    .name = "study",
    .usage = "study STUDY [OPTIONS]",
    .summary = "Train and fly all that a paper's tables need, and print our figures beside theirs",
    .details =
        "STUDY is a stock name or a YAML file. The options change every scenario in it. Finished trainings and\n"
        "runs are kept, so --resume redoes only what is missing or has changed. Each --controller joins the tables\n"
        "that list controllers; a quoted pattern gives the training seeds of one method. Examples:\n"
        "  halocline study thruster-fault --controller runs/mine/controller.safetensors\n"
        "  halocline show study/adrc > mine.yaml && halocline study mine.yaml --episodes 5\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(CONTROLLER) | TAKES(RESUME) | TAKES(QUICK) | TAKES(SEEDS) | TAKES_RUN_OPTIONS,
    .run = study,
};
