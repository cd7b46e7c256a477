#include "base/ranks.h"

#include "base/mpi/transport.h"
#include "base/status.h"
#include "math/isa.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef HALO_LIBRARY_FOLDER
#define HALO_LIBRARY_FOLDER "../lib" /* seen from the installed program */
#endif

struct halo_ranks {
    const halo_transport *transport;
    int own, count;
    int neighbours; /* the ranks on this machine, itself included */
    struct {
        halo_status status;
        halo_message message;
    } failure; /* once there is one, nothing more is exchanged */
};

static long number_in(const char *variable, long otherwise) {
    const char *text = getenv(variable);
    return text && *text ? strtol(text, NULL, 10) : otherwise;
}

/* By the variables of Open MPI's mpirun, of MPICH's, and of srun --mpi=pmix. */
static long ranks_launched(void) {
    const long slurm = getenv("PMIX_RANK") ? number_in("SLURM_STEP_NUM_TASKS", 1) : 1;
    return number_in("HALOCLINE_MPI", 1) ? number_in("OMPI_COMM_WORLD_SIZE", number_in("PMI_SIZE", slurm)) : 1;
}

static halo_status load_transport(const halo_transport **transport, halo_message *message) {
    static const char *const places[] = {"$ORIGIN/halocline-mpi.so",
                                         "$ORIGIN/" HALO_LIBRARY_FOLDER "/halocline-mpi.so"};
    halo_message cause;
    for (int i = 0; i < HALO_COUNT(places); i++) {
        void *module = dlopen(places[i], RTLD_NOW | RTLD_GLOBAL);
        if (module && (*transport = dlsym(module, HALO_TRANSPORT_SYMBOL)))
            return HALO_OK;
        const char *error = dlerror();
        if (i == 0 || !strstr(error, "halocline-mpi.so"))
            halo_message_set(&cause, "%s", error);
    }
    return halo_refuse(
        message,
        "this is one of %ld ranks, but this build has no MPI (%.400s). Install Open MPI and build again, "
        "or run it without mpirun; for copies that work apart, set HALOCLINE_MPI=0",
        ranks_launched(), cause.text);
}

static halo_status count_neighbours(halo_ranks *ranks, halo_message *message) {
    char(*hosts)[256] = calloc(ranks->count, sizeof *hosts);
    if (!hosts)
        return halo_out_of_memory(message);
    gethostname(hosts[ranks->own], sizeof *hosts - 1);
    halo_ranks_gather(ranks, hosts, sizeof *hosts);
    for (int i = 0; i < ranks->count; i++)
        ranks->neighbours += strcmp(hosts[i], hosts[ranks->own]) == 0;
    free(hosts);
    return HALO_OK;
}

halo_status halo_ranks_join(halo_ranks **ranks, halo_message *message) {
    *ranks = NULL;
    const halo_transport *transport;
    if (ranks_launched() < 2)
        return HALO_OK;
    HALO_TRY(load_transport(&transport, message));
    halo_ranks *joined = *ranks = calloc(1, sizeof *joined);
    if (!joined)
        return halo_out_of_memory(message);
    joined->transport = transport;
    transport->start(&joined->own, &joined->count);
    if (joined->count < 2)
        return halo_refuse(message, "the launcher is not of the MPI that this was built with; use that MPI's mpirun");
    /* Results differ in their last bits between instruction sets, so all take the narrowest. */
    halo_isa_limit((halo_isa)-transport->meet(-(int)halo_isa_active()));
    return halo_ranks_agree(joined, count_neighbours(joined, message), message);
}

int halo_ranks_own(const halo_ranks *ranks) { return ranks ? ranks->own : 0; }

int halo_ranks_count(const halo_ranks *ranks) { return ranks ? ranks->count : 1; }

int halo_ranks_threads(const halo_ranks *ranks, int most) {
    const long share = ranks ? sysconf(_SC_NPROCESSORS_ONLN) / ranks->neighbours : most;
    return share < 1 ? 1 : share < most ? (int)share : most;
}

/* An error outweighs a stop, and a lower rank a higher one. */
static void find_failure(halo_ranks *ranks, halo_status status, const halo_message *message) {
    const int gravity = status == HALO_OK ? 0 : status == HALO_INTERRUPTED ? 1 : 2;
    const int gravest = ranks->transport->meet(gravity * ranks->count + ranks->count - 1 - ranks->own);
    if (gravest < ranks->count)
        return;
    const int from = ranks->count - 1 - gravest % ranks->count;
    ranks->failure.status = status;
    if (from == ranks->own && from > 0 && *message->text)
        halo_message_set(&ranks->failure.message, "rank %d: %s", from, message->text);
    else if (from == ranks->own)
        ranks->failure.message = *message;
    ranks->transport->share(&ranks->failure, sizeof ranks->failure, from);
}

halo_status halo_ranks_agree(halo_ranks *ranks, halo_status status, halo_message *message) {
    if (!ranks)
        return status;
    if (ranks->failure.status == HALO_OK)
        find_failure(ranks, status, message);
    if (ranks->failure.status != HALO_OK)
        *message = ranks->failure.message;
    return ranks->failure.status;
}

halo_status halo_ranks_share(halo_ranks *ranks, void *bytes, size_t size, halo_message *message) {
    HALO_TRY(halo_ranks_agree(ranks, HALO_OK, message));
    if (ranks)
        ranks->transport->share(bytes, (int)size, 0);
    return HALO_OK;
}

bool halo_ranks_gather(halo_ranks *ranks, void *all, size_t size) {
    if (!ranks || halo_ranks_agree(ranks, HALO_OK, &(halo_message){""}) != HALO_OK)
        return !ranks;
    ranks->transport->gather(all, (int)size);
    return true;
}

bool halo_ranks_average(halo_ranks *ranks, float *values, size_t count) {
    if (!ranks || halo_ranks_agree(ranks, HALO_OK, &(halo_message){""}) != HALO_OK)
        return !ranks;
    ranks->transport->add(values, (int)count);
    const float share = 1.0F / (float)ranks->count;
    for (size_t i = 0; i < count; i++)
        values[i] *= share;
    return true;
}

void halo_ranks_leave(halo_ranks *ranks) {
    if (ranks)
        ranks->transport->stop();
    free(ranks);
}
