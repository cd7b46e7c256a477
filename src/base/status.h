/* Failing, inside the library. */
#ifndef HALO_BASE_STATUS_H
#define HALO_BASE_STATUS_H

#include "halocline/status.h"

void halo_message_set(halo_message *message, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each fills the message and has the value of its status: `return halo_refuse(message, "%s: ...", path);` */
#define halo_refuse(message, ...) (halo_message_set(message, __VA_ARGS__), HALO_BAD_INPUT)
#define halo_fail(message, ...) (halo_message_set(message, __VA_ARGS__), HALO_FAILED)
#define halo_out_of_memory(message) halo_fail(message, "out of memory")

#define HALO_TRY(call)                    \
    do {                                  \
        const halo_status tried = (call); \
        if (tried != HALO_OK)             \
            return tried;                 \
    } while (0)

#define HALO_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
