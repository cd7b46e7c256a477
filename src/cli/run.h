/* What the commands that fly a scenario share: the scenario, the folder, progress and the printed results. */
#ifndef HALO_CLI_RUN_H
#define HALO_CLI_RUN_H

#include "command.h"

/* A command's own part. `options->out` is set. */
typedef halo_status cli_job(const cli_arguments *arguments, const halo_scenario *scenario,
                            const halo_run_options *options, halo_results **results, halo_message *message);

/* The first operand names the scenario. */
halo_status cli_run(const cli_arguments *arguments, cli_job *job, halo_message *message);
/* The same with a scenario at hand, or with NULL for a job that needs none. The first operand names the folder. */
halo_status cli_run_with(const cli_arguments *arguments, cli_job *job, const halo_scenario *scenario,
                         halo_message *message);

typedef struct {
    halo_scenario_changes changes; /* it points into the rest */
    const char *settings[CLI_MAX_SETTINGS + 2];
    char seed[128], episodes[128];
} cli_changes;

/* What the options change in a scenario. */
void cli_read_changes(const cli_arguments *arguments, cli_changes *given);
/* Prints a space, then the word so that a POSIX shell reads it back unchanged. */
void cli_print_word(FILE *stream, const char *word);

#endif
