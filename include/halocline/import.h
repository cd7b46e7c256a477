/* Converts other tools' files to ours. docs/import.md gives the formats. */
#ifndef HALOCLINE_IMPORT_H
#define HALOCLINE_IMPORT_H

#include "halocline/halocline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. */
typedef struct {
    void (*note)(const char *text, void *user); /* each thing that was assumed or dropped */
    void *user;
} halo_import_options;

/* Gives a vehicle, a thruster or a route as YAML, which opens with the notes as comments, and a log as CSV. The format
 * is told from the file's contents. `options` may be NULL. */
HALO_API halo_status halo_import(const char *path, const halo_import_options *options, char **text,
                                 halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
