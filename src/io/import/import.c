#include "io/import/import.h"

#include "base/file.h"
#include "io/dive_log/dive_rows.h"
#include "io/import/vehicles.h"
#include "io/route/route_file.h"

enum { MAX_BYTES = 512 << 20 };

/* The first that recognises a file converts it. */
static const halo_import_format *const formats[] = {
    &halo_dive_log_format, &halo_robot_format, &halo_thrust_table_format, &halo_route_format, NULL,
};

static halo_status refuse_format(const char *path, halo_message *message) {
    halo_text names = {0};
    for (const halo_import_format *const *format = formats; *format; format++)
        halo_text_printf(&names, "%s%s", format == formats ? "" : format[1] ? ", " : " or ", (*format)->name);
    halo_message_set(message, "%.400s is in no format that can be imported; give %s", path,
                     names.data ? names.data : "another");
    halo_text_free(&names);
    return HALO_BAD_INPUT;
}

/* A note quotes the file, so only printable ASCII is kept: nothing in it can end the comment. */
static void write_comment(const char *note, halo_text *yaml) {
    halo_text_add(yaml, "# ");
    for (const char *c = note; *c; c++)
        halo_text_append(yaml, *c >= ' ' && *c <= '~' ? c : "_", 1);
    halo_text_add(yaml, "\n");
}

static halo_status convert(const halo_import_file *file, halo_text *output, halo_message *message) {
    if (file->contents.size == 0)
        return halo_refuse(message, "%.400s is empty", file->path);
    const halo_import_format *const *format = formats;
    while (*format && !(*format)->recognises(file))
        format++;
    if (!*format)
        return refuse_format(file->path, message);
    halo_notes notes = {0};
    HALO_TRY((*format)->convert(file, output, &notes, message));
    for (int i = 0; i < notes.count && file->options.note; i++)
        file->options.note(notes.text[i], file->options.user);
    if (!(*format)->is_yaml)
        return HALO_OK;
    halo_text keys = *output;
    *output = (halo_text){.failed = keys.failed};
    for (int i = 0; i < notes.count; i++)
        write_comment(notes.text[i], output);
    halo_text_add(output, keys.data ? keys.data : "");
    halo_text_free(&keys);
    return HALO_OK;
}

halo_status halo_import(const char *path, const halo_import_options *options, char **text, halo_message *message) {
    *text = NULL;
    halo_import_file file = {.path = path, .options = options ? *options : (halo_import_options){0}};
    HALO_TRY(halo_file_read(path, MAX_BYTES, &file.contents, message));
    halo_text output = {0};
    halo_status status = convert(&file, &output, message);
    if (status == HALO_OK)
        status = halo_text_finish(&output, text, message);
    halo_text_free(&output);
    halo_text_free(&file.contents);
    return status;
}
