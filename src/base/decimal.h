/* Numbers of ordinary sizes as plain decimals, by way of scaled integers. This is several times faster than printf and
 * strtod, which base/text.h uses for the rest. */
#ifndef HALO_BASE_DECIMAL_H
#define HALO_BASE_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* units / 10^places */
typedef struct {
    uint64_t units;
    int places;
    bool negative;
} halo_decimal;

enum { HALO_DECIMAL_ROOM = 32 };

/* Rounded to `digits` significant digits, at most 15. The value is 0, or from 10^(digits - 19) to below 10^digits in
 * size. */
halo_decimal halo_decimal_of(double value, int digits);
/* The nearest float64. */
double halo_decimal_value(halo_decimal decimal);
/* Without trailing zeros or a NUL. `text` needs HALO_DECIMAL_ROOM bytes; returns the end of what was written. */
char *halo_decimal_write(halo_decimal decimal, char *text);
/* False unless all of the string is such a number, of at most 15 digits after its leading zeros. */
bool halo_decimal_read(const char *string, halo_decimal *decimal);

#endif
