/* Growing text, and numbers to and from text. All of it uses a decimal point, whatever the host's locale. */
#ifndef HALO_BASE_TEXT_H
#define HALO_BASE_TEXT_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. Append freely: running out of memory is reported once, by halo_text_finish. */
typedef struct {
    char *data; /* NUL-terminated, or NULL while empty */
    size_t size, capacity;
    bool failed;
} halo_text;

void halo_text_append(halo_text *text, const void *bytes, size_t size);
void halo_text_add(halo_text *text, const char *string);
void halo_text_printf(halo_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Hands the string to the caller, to free(), and leaves `text` empty. */
halo_status halo_text_finish(halo_text *text, char **string, halo_message *message);
void halo_text_free(halo_text *text);

/* In place, for ASCII letters only. */
void halo_lower_case(char *text);
/* Copies what fits of text in an unknown encoding, with _ for each byte that is not ASCII. */
void halo_copy_ascii(char *to, size_t size, const char *from);

typedef struct {
    char text[32];
} halo_digits;

/* The fewest digits that read back as the same float64: `halo_digits_of(0.1).text` is "0.1". */
halo_digits halo_digits_of(double value);
/* False unless all of the string is one finite decimal number. */
bool halo_parse_number(const char *string, double *value);

#endif
