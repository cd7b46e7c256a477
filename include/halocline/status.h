/* How calls report failure. The library never prints and never exits. */
#ifndef HALOCLINE_STATUS_H
#define HALOCLINE_STATUS_H

typedef enum {
    HALO_OK = 0,
    HALO_FAILED = 1,
    HALO_BAD_INPUT = 2,  /* an argument or a file is at fault */
    HALO_INTERRUPTED = 3 /* the progress callback asked to stop */
} halo_status;

/* Filled when a call fails: where, what was found and what to do. */
typedef struct {
    char text[1024];
} halo_message;

#endif
