#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void halo_note(halo_notes *notes, const char *format, ...) {
    if (notes->count == HALO_MAX_NOTES)
        return;
    char *text = notes->text[notes->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof *notes->text, format, arguments);
    va_end(arguments);
    for (int i = 0; i < notes->count; i++)
        if (strcmp(notes->text[i], text) == 0)
            return;
    notes->count++;
}

void halo_note_file(halo_notes *notes, const char *path, const char *format, ...) {
    if (!notes)
        return;
    char text[sizeof *notes->text];
    const char *slash = strrchr(path, '/');
    const int length = snprintf(text, sizeof text, "%.60s: ", slash ? slash + 1 : path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - (size_t)length, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '_';
    halo_note(notes, "%s", text);
}
