/* Rows of numbers as CSV. */
#ifndef HALO_IO_CSV_WRITE_H
#define HALO_IO_CSV_WRITE_H

#include "base/text.h"

/* Appends a row and its line end. Numbers get ten significant digits, without trailing zeros; one that is not finite
 * leaves its cell empty. */
void halo_csv_write_row(halo_text *csv, const double *values, int count);

#endif
