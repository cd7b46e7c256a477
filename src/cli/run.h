/* What the commands that fly a scenario share: the scenario, the folder, progress and the printed results. */
#ifndef HALO_CLI_RUN_H
#define HALO_CLI_RUN_H

#include "command.h"

/* A command's own part. `options->out` is set. */
typedef halo_status cli_job(const cli_arguments *arguments, const halo_scenario *scenario,
                            const halo_run_options *options, halo_results **results, halo_message *message);

/* The first operand names the scenario. */
halo_status cli_run(const cli_arguments *arguments, cli_job *job, halo_message *message);

#endif
