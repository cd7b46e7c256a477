/* Whole files. */
#ifndef HALO_BASE_FILE_H
#define HALO_BASE_FILE_H

#include "base/text.h"

typedef struct {
    char text[4096];
} halo_path;

/* "folder/name" */
halo_status halo_path_join(const char *folder, const char *name, halo_path *path, halo_message *message);

bool halo_file_exists(const char *path);
/* Fills `contents`, whose data is then never NULL; on failure there is nothing to free. Refuses a file of more than
 * `limit` bytes. Reads pipes too. */
halo_status halo_file_read(const char *path, size_t limit, halo_text *contents, halo_message *message);
/* Atomic: after a crash the path holds the old file or the new one. */
halo_status halo_file_write(const char *path, const void *bytes, size_t size, halo_message *message);
/* Writes the text in the same way, and frees it. */
halo_status halo_file_write_text(const char *path, halo_text *text, halo_message *message);
/* Makes the folder, and those above it, where missing. */
halo_status halo_folder_make(const char *path, halo_message *message);

#endif
