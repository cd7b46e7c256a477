#include "io/csv_write.h"

#include <math.h>
#include <stdint.h>

/* Ordinary sizes are written as a scaled integer, which is many times faster than printf. */
static void write_number(halo_text *csv, double value) {
    const double size = fabs(value);
    if (size >= 1e10 || (size < 1e-9 && size > 0)) {
        halo_text_printf(csv, "%.10g", value);
        return;
    }
    int decimals = 0;
    double scale = 1;
    for (; size > 0 && size * scale < 1e9; decimals++)
        scale *= 10;
    uint64_t units = (uint64_t)llrint(size * scale);
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    char digits[32], *end = digits + sizeof digits, *start = end;
    for (int place = 0; place <= decimals || units > 0; place++, units /= 10) {
        if (place == decimals && place > 0)
            *--start = '.';
        *--start = (char)('0' + units % 10);
    }
    if (value < 0)
        *--start = '-';
    halo_text_append(csv, start, (size_t)(end - start));
}

void halo_csv_write_row(halo_text *csv, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        if (isfinite(values[i]))
            write_number(csv, values[i]);
        halo_text_append(csv, i + 1 < count ? "," : "\n", 1);
    }
}
