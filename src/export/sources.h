/* The freestanding sources and the templates of data/export, as the build embeds them. */
#ifndef HALO_EXPORT_SOURCES_H
#define HALO_EXPORT_SOURCES_H

#include "export/staging.h"

typedef struct {
    const char *name, *text; /* as an #include names it; a template is "export/NAME" */
} halo_source_file;

/* Ends with {0}. */
extern const halo_source_file halo_source_files[];

/* Writes into src/ each file that `text` includes, the source behind each such header, and so on. A file in
 * data/export/src takes the place of its namesake. */
halo_status halo_sources_write(const halo_staging *folder, const char *text, halo_message *message);

typedef struct {
    const char *key, *value;
} halo_blank;

/* Writes a template under its own name, with each @KEY@ replaced. Values are not searched for keys. */
halo_status halo_template_write(const halo_staging *folder, const char *name, const halo_blank *blanks, int count,
                                halo_message *message);

#endif
