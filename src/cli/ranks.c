#include "ranks.h"

#include <string.h>

static halo_ranks *joined;

halo_status cli_ranks_join(int count, char **words, halo_message *message) {
    halo_status status = halo_ranks_join(&joined, message);
    if (status != HALO_OK || !joined)
        return status;
    char own[8192] = "", first[sizeof own];
    for (size_t i = 1, length = 0; i < (size_t)count && length < sizeof own; i++)
        length += snprintf(own + length, sizeof own - length, "%s ", words[i]);
    status = halo_ranks_share(joined, memcpy(first, own, sizeof own), sizeof own, message);
    if (status == HALO_OK && strcmp(own, first) != 0)
        status =
            cli_refuse(message, "its arguments differ from rank 0's; for copies that work apart, set HALOCLINE_MPI=0");
    return halo_ranks_agree(joined, status, message);
}

bool cli_is_rank_zero(void) { return halo_ranks_own(joined) == 0; }

halo_ranks *cli_ranks_for(const cli_arguments *arguments) { return arguments->resumable ? joined : NULL; }

halo_status cli_ranks_finish(halo_status status, halo_message *message) {
    return halo_ranks_agree(joined, status, message);
}

void cli_ranks_leave(void) { halo_ranks_leave(joined); }
