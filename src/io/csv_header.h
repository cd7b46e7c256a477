/* Finds a CSV file's header and delimiter, and what each of its columns holds. */
#ifndef HALO_IO_CSV_HEADER_H
#define HALO_IO_CSV_HEADER_H

#include "base/text.h"
#include "io/csv_rows.h"

enum { HALO_CSV_MAX_TITLE_ROWS = 200 };

typedef struct {
    char delimiter;
    int line, count;
    /* For each of the file's columns. */
    int column[HALO_CSV_MAX_COLUMNS];   /* in the format, or -1 if it is not read */
    double scale[HALO_CSV_MAX_COLUMNS]; /* from its unit to ours */
    bool has_unit[HALO_CSV_MAX_COLUMNS];
    bool is_label[HALO_CSV_MAX_COLUMNS]; /* it is for people, as a name or a remark is */
    char title[HALO_CSV_MAX_COLUMNS][HALO_CSV_CELL];
} halo_csv_header;

/* How well the text's best row suits the format: two for each required column that it names, and one more if it is no
 * comment. */
int halo_csv_header_rank(const halo_text *text, const halo_csv_format *format);
halo_status halo_csv_header_find(const char *path, const halo_text *text, const halo_csv_format *format,
                                 halo_csv_header *header, halo_message *message);

#endif
