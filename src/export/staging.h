/* A folder that appears whole or not at all: its files are written beside it, and moved into place together. */
#ifndef HALO_EXPORT_STAGING_H
#define HALO_EXPORT_STAGING_H

#include "base/file.h"

typedef struct {
    halo_path final, partial;
    bool made; /* the final folder was not there before */
} halo_staging;

/* `path` must be new or empty. After HALO_OK, call halo_staging_end. */
halo_status halo_staging_begin(halo_staging *folder, const char *path, halo_message *message);
/* `name` may lie in a subfolder. Frees the text. */
halo_status halo_staging_write(const halo_staging *folder, const char *name, halo_text *text, halo_message *message);
bool halo_staging_holds(const halo_staging *folder, const char *name);
/* Moves the files into place if `status` is HALO_OK, and else removes them. Returns the final status. */
halo_status halo_staging_end(const halo_staging *folder, halo_status status, halo_message *message);

#endif
