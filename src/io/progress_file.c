#include "io/progress_file.h"

#include "base/file.h"
#include "io/csv_rows.h"
#include "io/suggest.h"

#include <math.h>
#include <string.h>

static int column_named(const halo_csv_rows *header, const char *name) {
    for (int i = 0; i < header->count; i++)
        if (strcmp(header->cells[i], name) == 0)
            return i;
    return -1;
}

static halo_status require_column(const halo_csv_rows *header, const char *name, int *column, halo_message *message) {
    if ((*column = column_named(header, name)) >= 0)
        return HALO_OK;
    if (header->count < 2)
        return halo_refuse(message, "%s:1: no header is found; start with the columns' names, parted by commas",
                           header->path);
    halo_suggestion suggestion = {.typed = name};
    for (int i = 0; i < header->count; i++)
        halo_suggest(&suggestion, header->cells[i]);
    return halo_refuse(message, "%s:%d: there is no column %.80s; did you mean %s?", header->path, header->line, name,
                       suggestion.nearest);
}

static double number_at(const halo_csv_rows *row, int column) {
    double value;
    return column >= 0 && column < row->count && halo_parse_number(row->cells[column], &value) ? value : NAN;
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
        const double at = number_at(rows, columns[0]), own_stage = stages < 0 ? stage : number_at(rows, stages);
        const double pair[2] = {at - start, number_at(rows, columns[1])};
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
    halo_csv_rows rows;
    halo_csv_rows_open(&rows, path, start, strlen(start), ',');
    const halo_status status = read_rows(&rows, x, y, stage, pairs, message);
    halo_csv_rows_close(&rows);
    halo_text_free(&text);
    return status;
}
