/* The program under mpirun. Rank 0 alone prints, and alone runs the commands that do not spread. */
#ifndef HALO_CLI_RANKS_H
#define HALO_CLI_RANKS_H

#include "command.h"

#include <halocline/ranks.h>

/* Refuses ranks that were given different command lines. */
halo_status cli_ranks_join(int count, char **words, halo_message *message);
bool cli_is_rank_zero(void);
/* NULL for a process on its own, and for a command that does not spread. Those that can resume do. */
halo_ranks *cli_ranks_for(const cli_arguments *arguments);
/* Waits for the other ranks, and returns the status of them all. */
halo_status cli_ranks_finish(halo_status status, halo_message *message);
void cli_ranks_leave(void);

#endif
