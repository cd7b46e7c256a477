#include "base/mpi/transport.h"

#include <mpi.h>
#include <time.h>

static void start(int *rank, int *count) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
}

static void stop(void) { MPI_Finalize(); }

/* MPI's own waits spin, which would take the core from the threads that work. Each nap is a share of the wait so far.
 */
static void await(MPI_Request *request) {
    const double began = MPI_Wtime();
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        const double nap = (MPI_Wtime() - began) / 2;
        if (nap > 1e-5)
            nanosleep(&(struct timespec){.tv_nsec = nap < 2e-3 ? (long)(1e9 * nap) : 2000000}, NULL);
    }
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not see that `await` completes a request */
static int meet(int value) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    await(&request);
    return value;
}

/* A long message moves only while both ends are awake. */
static void gather(void *all, int size) {
    enum { SHORT_BYTES = 1024 };
    if (size > SHORT_BYTES) {
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, size, MPI_BYTE, MPI_COMM_WORLD);
        return;
    }
    MPI_Request request;
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, all, size, MPI_BYTE, MPI_COMM_WORLD, &request);
    await(&request);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void share(void *bytes, int size, int from) { MPI_Bcast(bytes, size, MPI_BYTE, from, MPI_COMM_WORLD); }

static void add(float *values, int count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

__attribute__((visibility("default")))
const halo_transport halo_mpi_transport = {start, stop, meet, share, gather, add};
