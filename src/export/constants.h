/* Writes structs as C definitions, member by member and by name, so that any compiler lays them out for its own target.
 * What a struct points to is defined before it. */
#ifndef HALO_EXPORT_CONSTANTS_H
#define HALO_EXPORT_CONSTANTS_H

#include "base/text.h"

/* Starts as {.message = message}. Check `status` after the last call, and free both texts. */
typedef struct {
    halo_text includes, definitions;
    size_t bytes; /* of the objects defined, as this machine lays them out */
    int objects;
    struct {
        const void *address;
        char name[64];
    } last; /* the last lone struct pointed to, which the next pointer may share */
    halo_status status;
    halo_message *message;
} halo_constants;

/* Defines `const type name`, or `static const type name[]` if `count` is above 0. */
void halo_constants_define(halo_constants *constants, const char *type, const char *name, const void *values,
                           long count);

/* A string literal, in printable ASCII whatever the string holds. */
void halo_write_c_string(halo_text *text, const char *string);

#endif
