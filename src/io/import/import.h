/* A format that `import` reads. Each has a row in import.c. */
#ifndef HALO_IO_IMPORT_IMPORT_H
#define HALO_IO_IMPORT_IMPORT_H

#include "base/notes.h"
#include "base/text.h"
#include "halocline/import.h"

typedef struct {
    const char *path;
    halo_text contents; /* all of the file */
    halo_import_options options;
} halo_import_file;

typedef struct {
    const char *name; /* as in "give a Gazebo model" */
    bool is_yaml;     /* its output is, and so opens with the notes */
    bool (*recognises)(const halo_import_file *file);
    halo_status (*convert)(const halo_import_file *file, halo_text *output, halo_notes *notes, halo_message *message);
} halo_import_format;

#endif
