/* Exchanges among ranks. Each begins with halo_ranks_agree, so a rank that has failed ends it for all. `ranks` may be
 * NULL, for a process on its own. */
#ifndef HALO_BASE_RANKS_H
#define HALO_BASE_RANKS_H

#include "halocline/ranks.h"

int halo_ranks_count(const halo_ranks *ranks);
/* Whether this is rank 0, which alone writes a run's results. */
static inline bool halo_ranks_leads(const halo_ranks *ranks) { return halo_ranks_own(ranks) == 0; }
/* This rank's share of its machine's cores, or `most` if that is less. */
int halo_ranks_threads(const halo_ranks *ranks, int most);

/* These two give false if a rank has failed, and halo_ranks_agree then says why. */
/* `all` has `size` bytes for each rank, and this one's are in place. */
bool halo_ranks_gather(halo_ranks *ranks, void *all, size_t size);
bool halo_ranks_average(halo_ranks *ranks, float *values, size_t count);

#endif
