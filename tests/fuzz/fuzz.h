/* What the libFuzzer targets share. */
#ifndef HALO_TESTS_FUZZ_H
#define HALO_TESTS_FUZZ_H

#include "halocline/status.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static halo_message message;

/* The path of a nameless temporary file that holds the input. */
static inline const char *as_file(const uint8_t *data, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    if (!file || ftruncate(fileno(file), 0) != 0 || pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

/* Whatever the input, a reader accepts it or blames it. */
static inline int accepted(halo_status status) {
    if (status != HALO_OK && status != HALO_BAD_INPUT)
        abort();
    return status == HALO_OK;
}

#endif
