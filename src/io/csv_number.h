/* Numbers in the cells of csv_rows.h, with a point or a comma as their decimal mark. */
#ifndef HALO_IO_CSV_NUMBER_H
#define HALO_IO_CSV_NUMBER_H

#include "io/csv_rows.h"

/* How the file has used the point, or the comma, in its numbers. */
typedef struct {
    int line; /* of the first use; 0 if none */
    char cell[HALO_CSV_CELL];
    bool decimal; /* some use cannot be a thousands separator */
} halo_csv_mark;

/* Starts as {0}. */
typedef struct {
    halo_csv_mark point, comma;
} halo_csv_marks;

bool halo_csv_parse_number(const char *cell, double *value);
void halo_csv_marks_note(halo_csv_marks *marks, const char *cell, int line);
/* Semicolons go with decimal commas, and other delimiters with decimal points. The other mark is taken as decimal only
 * if some number shows that it is. */
halo_status halo_csv_marks_check(const halo_csv_marks *marks, const char *path, char delimiter, halo_message *message);

#endif
