#include "io/csv_read.h"

#include "base/file.h"
#include "io/csv_coordinate.h"
#include "io/csv_header.h"
#include "io/csv_number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const halo_csv_format *format;
    halo_csv_header header;
    halo_csv_rows rows;
    halo_csv_marks marks;
    int capacity;
    halo_table *table;
    halo_message *message;
} reader;

#define refuse_row(r, format, ...) \
    halo_refuse((r)->message, "%s:%d: " format, (r)->rows.path, (r)->rows.line, __VA_ARGS__)

static halo_status grow(reader *r) {
    halo_table *table = r->table;
    if (table->row_count == r->format->max_rows)
        return refuse_row(r, "more than %d rows, which is the limit; thin the file out or split it", table->row_count);
    if (table->row_count < r->capacity)
        return HALO_OK;
    r->capacity = 2 * r->capacity + 64;
    double *values = realloc(table->values, (size_t)r->capacity * r->format->column_count * sizeof *values);
    table->values = values ? values : table->values;
    int *lines = realloc(table->lines, r->capacity * sizeof *lines);
    table->lines = lines ? lines : table->lines;
    return values && lines ? HALO_OK : halo_out_of_memory(r->message);
}

/* In the unit of the file's column. */
static bool parse_cell(const reader *r, int index, double *value) {
    const halo_quantity quantity = r->format->columns[r->header.column[index]].quantity;
    const char *cell = index < r->rows.count ? r->rows.cells[index] : "";
    if (!halo_is_coordinate(quantity))
        return halo_csv_parse_number(cell, value);
    const double scale = r->header.scale[index];
    if (scale < 0 && strpbrk(cell, "-NnSsEeWw"))
        return false;
    return halo_csv_parse_number(cell, value) || (fabs(scale) == 1 && halo_csv_parse_coordinate(cell, quantity, value));
}

static const char *advice_for(const reader *r, int index) {
    const halo_quantity quantity = r->format->columns[r->header.column[index]].quantity;
    if (r->header.scale[index] < 0)
        return "degrees with no sign or letter, since the header names the hemisphere";
    return quantity == HALO_LATITUDE    ? "degrees, as in -33.85, 33.85 S or 33 51 00 S"
           : quantity == HALO_LONGITUDE ? "degrees, as in -70.2, 70.2 W or 70 12 00 W"
                                        : "a finite number, with no unit or thousands separator";
}

/* Left unread, such a cell would mirror a route. */
static bool is_hemisphere(const reader *r, int index, const char *cell) {
    return halo_is_coordinate(r->format->columns->quantity) && !r->header.is_label[index] &&
           halo_is_listed(" S s W w South south SOUTH West west WEST ", cell);
}

static halo_status read_cell(reader *r, int index, double *values) {
    const int column = r->header.column[index];
    const char *cell = index < r->rows.count ? r->rows.cells[index] : "", *title = r->header.title[index];
    if (column < 0 && *cell && !*title && index > 0)
        return refuse_row(r, "\"%s\" is in column %d, which has no name; name it or remove it", cell, index + 1);
    if (column < 0 && halo_is_listed(" Total total TOTAL Totals Sum sum SUM ", cell))
        return refuse_row(r, "the row \"%s\" adds up the others; remove it", cell);
    if (column < 0 && is_hemisphere(r, index, cell))
        return refuse_row(r,
                          "\"%s\" in column %d seems to be a hemisphere; put it in its number's cell, as in 33.85 S, "
                          "or remove the column",
                          cell, index + 1);
    if (column < 0 || (!*cell && r->format->columns[column].optional))
        return HALO_OK;
    if (!*cell)
        return refuse_row(r, "%s is empty; give a number", title);
    double value = 0;
    if (!parse_cell(r, index, &value) || !isfinite(value * r->header.scale[index]))
        return refuse_row(r, "%s is \"%s\"; give %s", title, cell, advice_for(r, index));
    halo_csv_marks_note(&r->marks, cell, r->rows.line);
    values[column] = value == 0 ? 0 : value * r->header.scale[index];
    return HALO_OK;
}

static bool has_number(const halo_csv_rows *rows) {
    for (int i = 0; i < rows->count; i++)
        if (halo_csv_parse_number(rows->cells[i], &(double){0}))
            return true;
    return false;
}

static halo_status read_row(reader *r) {
    if (!has_number(&r->rows))
        return refuse_row(r,
                          "the row that starts \"%s\" has no numbers; remove it, or start it with #. Units go in the "
                          "header, as in \"depth (m)\"",
                          r->rows.cells[0]);
    if (r->rows.count > r->header.count)
        return refuse_row(r, "%d cells, but the header has %d; %s", r->rows.count, r->header.count,
                          r->header.delimiter == ',' ? "with commas between columns, write decimals with a point"
                                                     : "name each column");
    HALO_TRY(grow(r));
    halo_table *table = r->table;
    double *values = table->values + (size_t)table->row_count * r->format->column_count;
    for (int i = 0; i < r->format->column_count; i++)
        values[i] = NAN;
    for (int i = 0; i < r->header.count; i++)
        HALO_TRY(read_cell(r, i, values));
    table->lines[table->row_count++] = r->rows.line;
    return HALO_OK;
}

/* Whether the row has numbers in all of the required columns. */
static bool is_data(const reader *r) {
    for (int i = 0; i < r->header.count; i++) {
        const int column = r->header.column[i];
        if (column >= 0 && !r->format->columns[column].optional && !parse_cell(r, i, &(double){0}))
            return false;
    }
    return true;
}

static halo_status read_rows(reader *r) {
    const halo_csv_rows *rows = &r->rows;
    HALO_TRY(halo_csv_rows_next(&r->rows, r->message));
    while (rows->count > 0) {
        if (rows->line > r->header.line && !rows->commented)
            HALO_TRY(read_row(r));
        else if (!rows->commented && is_data(r))
            return refuse_row(r, "numbers come before the header on line %d; put the header first", r->header.line);
        else if (is_data(r))
            return refuse_row(r, "\"%s\" could be a label or start a comment; remove the # or the row", rows->cells[0]);
        HALO_TRY(halo_csv_rows_next(&r->rows, r->message));
    }
    if (r->table->row_count == 0)
        return halo_refuse(r->message, "%s:%d: no rows follow the header; add some", rows->path, r->header.line);
    return halo_csv_marks_check(&r->marks, rows->path, r->header.delimiter, r->message);
}

static halo_status read_text(reader *r, const char *path, const halo_text *text) {
    if (strlen(text->data) < text->size)
        return halo_refuse(r->message, "%s:1: this is a spreadsheet, UTF-16 or binary file; save it as CSV in UTF-8",
                           path);
    HALO_TRY(halo_csv_header_find(path, text, r->format, &r->header, r->message));
    r->table->header_line = r->header.line;
    for (int i = 0; i < r->header.count; i++)
        if (r->header.column[i] >= 0) {
            r->table->present[r->header.column[i]] = true;
            r->table->has_unit[r->header.column[i]] = r->header.has_unit[i];
        }
    halo_csv_rows_open(&r->rows, path, text->data, text->size, r->header.delimiter);
    const halo_status status = read_rows(r);
    halo_csv_rows_close(&r->rows);
    return status;
}

halo_status halo_csv_parse(const char *path, const halo_text *text, const halo_csv_format *format, halo_table *table,
                           halo_message *message) {
    *table = (halo_table){0};
    return read_text(&(reader){.format = format, .table = table, .message = message}, path, text);
}

halo_status halo_csv_read(const char *path, const halo_csv_format *format, halo_table *table, halo_message *message) {
    *table = (halo_table){0};
    halo_text text;
    HALO_TRY(halo_file_read(path, HALO_CSV_MAX_BYTES, &text, message));
    const halo_status status = halo_csv_parse(path, &text, format, table, message);
    halo_text_free(&text);
    return status;
}

void halo_table_free(halo_table *table) {
    free(table->values);
    free(table->lines);
    *table = (halo_table){0};
}
