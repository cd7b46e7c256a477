#include "base/text.h"

#include "base/decimal.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Puts this thread in the C locale, and returns what leave_c_locale restores. */
static locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }
static void leave_c_locale(locale_t before) { freelocale(uselocale(before)); }

/* Makes room for `extra` bytes and a NUL. */
static bool reserve(halo_text *text, size_t extra) {
    if (!text->failed && text->size + extra >= text->capacity) {
        const size_t capacity = 2 * text->size + extra + 256;
        char *data = realloc(text->data, capacity);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

void halo_text_append(halo_text *text, const void *bytes, size_t size) {
    if (!reserve(text, size))
        return;
    if (size > 0)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void halo_text_add(halo_text *text, const char *string) { halo_text_append(text, string, strlen(string)); }

void halo_text_printf(halo_text *text, const char *format, ...) {
    const locale_t before = enter_c_locale();
    for (size_t size = 0; reserve(text, size);) {
        const size_t room = text->capacity - text->size;
        va_list arguments;
        va_start(arguments, format);
        const int printed = vsnprintf(text->data + text->size, room, format, arguments);
        va_end(arguments);
        text->failed = printed < 0;
        size = (size_t)printed;
        if (size < room) {
            text->size += size;
            break;
        }
    }
    leave_c_locale(before);
}

halo_status halo_text_finish(halo_text *text, char **string, halo_message *message) {
    halo_text_add(text, "");
    if (text->failed) {
        halo_text_free(text);
        *string = NULL;
        return halo_out_of_memory(message);
    }
    *string = text->data;
    *text = (halo_text){0};
    return HALO_OK;
}

void halo_text_free(halo_text *text) {
    free(text->data);
    *text = (halo_text){0};
}

void halo_lower_case(char *text) {
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text += 'a' - 'A';
}

void halo_copy_ascii(char *to, size_t size, const char *from) {
    for (snprintf(to, size, "%s", from); *to; to++)
        if ((unsigned char)*to > '~')
            *to = '_';
}

halo_digits halo_digits_of(double value) {
    halo_digits digits;
    _Static_assert(sizeof digits.text >= HALO_DECIMAL_ROOM, "a decimal fits");
    if ((fabs(value) >= 1e-4 && fabs(value) < 1e14) || (value == 0 && !signbit(value))) { /* where %g has no exponent */
        const halo_decimal decimal = halo_decimal_of(value, 15);
        if (halo_decimal_value(decimal) == value) {
            *halo_decimal_write(decimal, digits.text) = '\0';
            return digits;
        }
    }
    const locale_t before = enter_c_locale();
    for (int count = 15; count <= 17; count++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", count, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    leave_c_locale(before);
    return digits;
}

bool halo_parse_number(const char *string, double *value) {
    halo_decimal decimal;
    if (halo_decimal_read(string, &decimal)) {
        *value = halo_decimal_value(decimal);
        return true;
    }
    if (string[strspn(string, "0123456789+-.eE")] != '\0')
        return false;
    const locale_t before = enter_c_locale();
    char *end = NULL;
    *value = strtod(string, &end);
    leave_c_locale(before);
    return end != string && *end == '\0' && isfinite(*value);
}
