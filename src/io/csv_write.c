#include "io/csv_write.h"

#include "base/decimal.h"

#include <math.h>

void halo_csv_write_row(halo_text *csv, const double *values, int count) {
    char cells[32 * HALO_DECIMAL_ROOM], *end = cells;
    for (int i = 0; i < count; i++) {
        const double size = fabs(values[i]);
        const bool plain = size == 0 || (size >= 1e-9 && size < 1e10);
        if (!plain || cells + sizeof cells - end <= HALO_DECIMAL_ROOM) {
            halo_text_append(csv, cells, (size_t)(end - cells));
            end = cells;
        }
        if (plain)
            end = halo_decimal_write(halo_decimal_of(values[i], 10), end);
        else if (isfinite(size))
            halo_text_printf(csv, "%.10g", values[i]);
        *end++ = i + 1 < count ? ',' : '\n';
    }
    halo_text_append(csv, cells, (size_t)(end - cells));
}
