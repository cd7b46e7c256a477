/* The processes that mpirun starts, working on one run. Each rank makes the same calls, from one thread, with the
 * handle in its halo_run_options. They must share the run's folder. Only rank 0 gets notes and results; the others' are
 * NULL. After each call, pass its status through halo_ranks_agree, so that an error on one rank ends all. */
#ifndef HALOCLINE_RANKS_H
#define HALOCLINE_RANKS_H

#include "halocline/halocline.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts MPI if this process is one of several ranks, and otherwise gives NULL, which the calls below take for a
 * process on its own. Call it once, before anything else. Refuses if this build has no MPI. */
HALO_API halo_status halo_ranks_join(halo_ranks **ranks, halo_message *message);
/* From 0. */
HALO_API int halo_ranks_own(const halo_ranks *ranks);
/* Gives every rank the bytes of rank 0. */
HALO_API halo_status halo_ranks_share(halo_ranks *ranks, void *bytes, size_t size, halo_message *message);
/* Waits for all ranks, and returns the first failure that any has had, with its message. A rank that has failed calls
 * this, whichever of these calls the others are in. */
HALO_API halo_status halo_ranks_agree(halo_ranks *ranks, halo_status status, halo_message *message);
/* After a last halo_ranks_agree: ends MPI, and frees the handle. */
HALO_API void halo_ranks_leave(halo_ranks *ranks);

#ifdef __cplusplus
}
#endif

#endif
