/* A table of numbers from a CSV file, as people and spreadsheets save them. docs/files.md lists what is accepted. */
#ifndef HALO_IO_CSV_READ_H
#define HALO_IO_CSV_READ_H

#include "base/notes.h"
#include "base/text.h"
#include "io/units.h"

#include <stdbool.h>

enum { HALO_CSV_MAX_BYTES = 256 << 20, HALO_CSV_MAX_ROW_BYTES = 1 << 16, HALO_CSV_MAX_COLUMNS = 64 };

/* One that may occur several times is listed as often, in a row. */
typedef struct {
    const char *name, *alias; /* lower case; the alias may be NULL, or several between spaces */
    halo_quantity quantity;
    bool optional; /* it may be absent, and its cells empty */
} halo_column;

typedef struct {
    const halo_column *columns;
    int column_count, max_rows;
    const char *example;          /* a header, for messages */
    halo_notes *notes;            /* takes a note of each unknown column; may be NULL */
    char series;                  /* an unknown column that is this letter and a number is refused; may be 0 */
    void (*respell)(char *title); /* may edit each title, in lower case, before it is read */
} halo_csv_format;

typedef struct {
    int row_count, header_line;
    double *values; /* [row][column of the format]; NaN where there is none */
    int *lines;     /* of each row in the file */
    bool present[HALO_CSV_MAX_COLUMNS], has_unit[HALO_CSV_MAX_COLUMNS];
} halo_table;

/* The table has at least one row. Free it whether or not this succeeds. */
halo_status halo_csv_read(const char *path, const halo_csv_format *format, halo_table *table, halo_message *message);
/* The same for a file that is in memory. */
halo_status halo_csv_parse(const char *path, const halo_text *text, const halo_csv_format *format, halo_table *table,
                           halo_message *message);
void halo_table_free(halo_table *table);

#endif
