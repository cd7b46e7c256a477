/* All that the library needs of MPI. It is built as a module of its own, which is loaded only under mpirun, so that the
 * program neither starts more slowly nor needs MPI to run. */
#ifndef HALO_BASE_MPI_TRANSPORT_H
#define HALO_BASE_MPI_TRANSPORT_H

/* MPI's own errors end every rank. */
typedef struct {
    void (*start)(int *rank, int *count);
    void (*stop)(void);
    /* Returns the greatest of the ranks' values. It sleeps while it waits, so call it before those below. */
    int (*meet)(int value);
    void (*share)(void *bytes, int size, int from);
    /* `all` has `size` bytes for each rank, and this one's are in place. */
    void (*gather)(void *all, int size);
    void (*add)(float *values, int count);
} halo_transport;

#define HALO_TRANSPORT_SYMBOL "halo_mpi_transport"

#endif
