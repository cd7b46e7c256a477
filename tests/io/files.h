/* A scratch folder for the files that a test writes. Give its two functions to cmocka_run_group_tests. */
#ifndef HALO_TESTS_IO_FILES_H
#define HALO_TESTS_IO_FILES_H

#include "base/file.h"
#include "check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static halo_message message;
static char scratch[] = "/tmp/halocline-test-XXXXXX";

#define assert_ok(call)                   \
    do {                                  \
        if ((call) != HALO_OK)            \
            fail_msg("%s", message.text); \
    } while (0)

#define assert_refused(call, part)              \
    do {                                        \
        assert_int_equal(call, HALO_BAD_INPUT); \
        assert_contains(message.text, part);    \
    } while (0)

static inline int make_scratch(void **state) {
    (void)state;
    return mkdtemp(scratch) ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about, (void)type, (void)walk;
    return remove(path);
}

static inline int remove_scratch(void **state) {
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* The path stays valid until the next call of either function. */
static inline const char *scratch_path(const char *name) {
    static halo_path path;
    assert_ok(halo_path_join(scratch, name, &path, &message));
    return path.text;
}

static inline const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

#endif
