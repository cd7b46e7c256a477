#include "export/sources.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 128 };

static const halo_source_file *find(const char *name) {
    for (const halo_source_file *file = halo_source_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

/* The simulator builds each kernel for several instruction sets and chooses as it runs. An export builds one, so it has
 * a math/isa.h of its own, and its kernels take their width from the compiler's flags. */
static void adapt(const halo_source_file *file, halo_text *text) {
    const bool product = strcmp(file->name, "layers/matrix_simd.c") == 0;
    if (product)
        halo_text_add(text, "#if defined(__SSE2__) || defined(__ARM_NEON) /* else see matrix_scalar.c */\n");
    if (strstr(file->name, "_simd.c"))
        halo_text_add(text, "#if defined(__AVX2__) && defined(__FMA__)\n#define HALO_LANES 8\n#else\n"
                            "#define HALO_LANES 4\n#endif\n\n");
    halo_text_add(text, file->text);
    if (product)
        halo_text_add(text, "#endif\n");
}

static halo_status write_once(const halo_staging *folder, const char *name, halo_message *message) {
    char own[NAME_SIZE + 16];
    snprintf(own, sizeof own, "export/src/%s", name);
    const halo_source_file *file = find(own) ? find(own) : find(name);
    char path[NAME_SIZE + 4];
    snprintf(path, sizeof path, "src/%s", name);
    if (!file || strcmp(name, "math/isa.c") == 0 || halo_staging_holds(folder, path))
        return HALO_OK;
    halo_text text = {0};
    adapt(file, &text);
    HALO_TRY(halo_staging_write(folder, path, &text, message));
    return halo_sources_write(folder, file->text, message);
}

halo_status halo_sources_write(const halo_staging *folder, const char *text, halo_message *message) {
    static const char directive[] = "#include \"", *const endings[] = {".h", ".c", "_simd.c", "_scalar.c"};
    while ((text = strstr(text, directive))) {
        text += strlen(directive);
        for (int i = 0; i < HALO_COUNT(endings); i++) {
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "%.*s%s", (int)strcspn(text, "."), text, endings[i]);
            HALO_TRY(write_once(folder, name, message));
        }
    }
    return HALO_OK;
}

/* The blank whose @KEY@ starts the text, or NULL. */
static const halo_blank *blank_at(const char *text, const halo_blank *blanks, int count) {
    for (const halo_blank *blank = blanks; *text == '@' && blank < blanks + count; blank++)
        if (strncmp(text + 1, blank->key, strlen(blank->key)) == 0 && text[1 + strlen(blank->key)] == '@')
            return blank;
    return NULL;
}

halo_status halo_template_write(const halo_staging *folder, const char *name, const halo_blank *blanks, int count,
                                halo_message *message) {
    char source[NAME_SIZE];
    snprintf(source, sizeof source, "export/%s", name);
    halo_text text = {0};
    for (const char *at = find(source)->text; *at;) {
        const halo_blank *blank = blank_at(at, blanks, count);
        halo_text_append(&text, blank ? blank->value : at, blank ? strlen(blank->value) : 1);
        at += blank ? strlen(blank->key) + 2 : 1;
    }
    return halo_staging_write(folder, name, &text, message);
}
