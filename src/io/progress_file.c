#include "io/progress_file.h"

#include "base/file.h"
#include "io/csv_rows.h"
#include "io/suggest.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static int column_named(const halo_csv_rows *header, const char *name) {
    for (int i = 0; i < header->count; i++)
        if (strcasecmp(header->cells[i], name) == 0)
            return i;
    return -1;
}

static halo_status require_column(const halo_csv_rows *header, const char *name, int *column, halo_message *message) {
    if ((*column = column_named(header, name)) >= 0)
        return HALO_OK;
    if (header->count < 2)
        return halo_refuse(message, "%s:1: no header is found; start with the columns' names", header->path);
    halo_suggestion suggestion = {.typed = name};
    for (int i = 0; i < header->count; i++)
        halo_suggest(&suggestion, header->cells[i]);
    return halo_refuse(message, "%s:%d: there is no column %.80s; did you mean %s?", header->path, header->line, name,
                       suggestion.nearest);
}

/* NaN where a learner had nothing to log. */
static halo_status read_number(const halo_csv_rows *row, int column, double *value, halo_message *message) {
    const char *cell = column < row->count ? row->cells[column] : "", *word = cell + (*cell == '-');
    if (!*cell || strcasecmp(word, "nan") == 0 || strcasecmp(word, "inf") == 0)
        *value = NAN;
    else if (!halo_parse_number(cell, value))
        return halo_refuse(message, "%s:%d: \"%s\" is not a number; write one as 1234.5, or leave the cell empty",
                           row->path, row->line, cell);
    return HALO_OK;
}

static halo_status read_rows(halo_csv_rows *rows, const char *x, const char *y, int stage, halo_text *pairs,
                             halo_message *message) {
    int columns[2];
    HALO_TRY(halo_csv_rows_next(rows, message));
    HALO_TRY(require_column(rows, x, &columns[0], message));
    HALO_TRY(require_column(rows, y, &columns[1], message));
    const int stages = stage > 0 ? column_named(rows, "stage") : -1;
    for (double start = 0; rows->count > 0;) {
        HALO_TRY(halo_csv_rows_next(rows, message));
        double at, value, own_stage = stage;
        HALO_TRY(read_number(rows, columns[0], &at, message));
        HALO_TRY(read_number(rows, columns[1], &value, message));
        if (stages >= 0)
            HALO_TRY(read_number(rows, stages, &own_stage, message));
        const double pair[2] = {at - start, value};
        if (own_stage < stage && isfinite(at))
            start = at;
        if (own_stage == stage && isfinite(pair[0]) && isfinite(pair[1]))
            halo_text_append(pairs, pair, sizeof pair);
    }
    return pairs->failed ? halo_out_of_memory(message) : HALO_OK;
}

halo_status halo_progress_read(const char *path, const char *x, const char *y, int stage, halo_text *pairs,
                               halo_message *message) {
    halo_text text;
    HALO_TRY(halo_file_read(path, HALO_CSV_MAX_BYTES, &text, message));
    const char *start = text.data + (strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    const char *delimiter = strpbrk(start, ",;\t");
    halo_csv_rows rows;
    halo_csv_rows_open(&rows, path, start, strlen(start), *(delimiter ? delimiter : ","));
    const halo_status status = read_rows(&rows, x, y, stage, pairs, message);
    halo_csv_rows_close(&rows);
    halo_text_free(&text);
    return status;
}
