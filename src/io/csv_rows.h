/* CSV text as rows of cells, through libcsv, with the line that each row starts on. */
#ifndef HALO_IO_CSV_ROWS_H
#define HALO_IO_CSV_ROWS_H

#include "io/csv_read.h"

#include <csv.h>

enum { HALO_CSV_CELL = 80 };

typedef struct {
    const char *path, *at, *end; /* `at` is the start of the next line */
    int line, next_line;
    struct csv_parser parser;
    bool complete, overfull;
    /* If set, takes every cell of a row, however many there are, and `cells` holds only the first. */
    void (*visit)(void *user, int index, const char *cell);
    void *user;
    /* The row in hand. Cells are trimmed, and a long one is cut short to end in "...". */
    bool commented; /* it starts with # */
    int count;      /* without empty cells at the end */
    int seen;
    char cells[HALO_CSV_MAX_COLUMNS][HALO_CSV_CELL];
} halo_csv_rows;

/* The text ends with a NUL, and holds no other. */
void halo_csv_rows_open(halo_csv_rows *rows, const char *path, const char *text, size_t size, char delimiter);
void halo_csv_rows_close(halo_csv_rows *rows);
/* Moves to the next row that is not blank. At the end of the text, `count` is 0. */
halo_status halo_csv_rows_next(halo_csv_rows *rows, halo_message *message);

#endif
