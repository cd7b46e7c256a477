/* Progress and notes on standard error, and stopping on a signal. */
#ifndef HALO_CLI_PROGRESS_H
#define HALO_CLI_PROGRESS_H

#include <halocline/halocline.h>

typedef struct {
    bool terminal, drawn;
    double drawn_at; /* s */
} cli_progress;

/* Sets the options' callbacks. From here on, SIGINT and SIGTERM stop the run at its next report of progress. */
void cli_progress_attach(cli_progress *line, halo_run_options *options);
void cli_progress_erase(cli_progress *line);

#endif
