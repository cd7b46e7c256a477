/* A table of text, for a terminal or a page. */
#ifndef HALO_STUDY_REPORT_TABLE_H
#define HALO_STUDY_REPORT_TABLE_H

#include "base/text.h"

enum { HALO_TABLE_ROWS = 66, HALO_TABLE_COLUMNS = 17 };

typedef struct {
    char value[64], interval[32];
    bool best;
    bool quoted; /* from a paper */
} halo_cell;

/* Row 0 holds the headings. The first `label_columns` are words, and the rest numbers. */
typedef struct {
    int rows, columns, label_columns;
    halo_cell cells[HALO_TABLE_ROWS][HALO_TABLE_COLUMNS];
} halo_table;

/* Copies what fits. */
void halo_cell_set_text(halo_cell *cell, const char *text);

void halo_table_write_text(const halo_table *table, halo_text *text);
void halo_table_write_html(const halo_table *table, halo_text *html);

#endif
