#include "io/csv_rows.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

void halo_csv_rows_open(halo_csv_rows *rows, const char *path, const char *text, size_t size, char delimiter) {
    const size_t byte_order_mark = starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    *rows = (halo_csv_rows){.path = path, .at = text + byte_order_mark, .end = text + size, .next_line = 1};
    csv_init(&rows->parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&rows->parser, (unsigned char)delimiter);
    csv_set_blk_size(&rows->parser, HALO_CSV_MAX_ROW_BYTES);
}

void halo_csv_rows_close(halo_csv_rows *rows) { csv_free(&rows->parser); }

/* Also turns the typeset minus sign and the no-break space into plain ones. */
static void copy_cell(const char *text, char cell[HALO_CSV_CELL]) {
    size_t length = 0;
    while (*text && length < HALO_CSV_CELL - 4) {
        const bool minus = *text == '\xE2' && starts_with(text, "\xE2\x88\x92");
        const bool space = *text == '\xC2' && text[1] == '\xA0';
        cell[length] = minus ? '-' : space || (unsigned char)*text < ' ' ? ' ' : *text;
        length += length > 0 || cell[0] != ' ';
        text += minus ? 3 : space ? 2 : 1;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    memcpy(cell + length, *text ? "..." : "", *text ? 4 : 1);
}

static void visit_cell(halo_csv_rows *rows, const char *text) {
    char *cell = rows->cells[rows->seen > 0];
    copy_cell(text, cell);
    rows->visit(rows->user, rows->seen++, cell);
    if (*cell)
        rows->count = rows->seen;
}

static void take_cell(void *text, size_t size, void *user) {
    halo_csv_rows *rows = user;
    if (rows->visit) {
        visit_cell(rows, text);
        return;
    }
    if (rows->seen == HALO_CSV_MAX_COLUMNS) {
        rows->overfull |= size > 0;
        return;
    }
    copy_cell(text, rows->cells[rows->seen]);
    if (*rows->cells[rows->seen++])
        rows->count = rows->seen;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    ((halo_csv_rows *)user)->complete = true;
}

/* A spreadsheet's errors, such as #N/A, start with # too. */
static bool is_comment(const char *text) {
    static const char *const errors[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"};
    for (int i = 0; *text == '#' && i < HALO_COUNT(errors); i++)
        if (starts_with(text, errors[i]))
            return false;
    return *text == '#';
}

/* Reads lines until a row ends; a quoted cell may span several, unless it is in a comment. */
static halo_status read_row(halo_csv_rows *rows, halo_message *message) {
    const char *start = rows->at + strspn(rows->at, " ");
    rows->line = rows->next_line;
    rows->complete = rows->overfull = false;
    rows->seen = 0;
    rows->commented = is_comment(start);
    do {
        const size_t length = strcspn(rows->at, "\r\n");
        if (rows->at + length - start > HALO_CSV_MAX_ROW_BYTES)
            return halo_refuse(message, "%s:%d: the row is longer than %d bytes; is a quote left open?", rows->path,
                               rows->line, HALO_CSV_MAX_ROW_BYTES);
        if (csv_parse(&rows->parser, rows->at, length, take_cell, end_row, rows) < length ||
            csv_parse(&rows->parser, "\n", 1, take_cell, end_row, rows) < 1)
            return halo_out_of_memory(message);
        rows->at += length;
        rows->at += starts_with(rows->at, "\r\n") ? 2 : rows->at < rows->end;
        rows->next_line++;
    } while (!rows->complete && !rows->commented && rows->at < rows->end);
    if (!rows->complete && !rows->commented)
        return halo_refuse(message, "%s:%d: a quote is never closed; close it or remove it", rows->path, rows->line);
    csv_fini(&rows->parser, take_cell, end_row, rows);
    rows->commented |= rows->count > 0 && is_comment(rows->cells[0]);
    if (rows->overfull && !rows->commented)
        return halo_refuse(message, "%s:%d: more than %d columns; remove those that are not needed", rows->path,
                           rows->line, HALO_CSV_MAX_COLUMNS);
    return HALO_OK;
}

halo_status halo_csv_rows_next(halo_csv_rows *rows, halo_message *message) {
    rows->count = 0;
    while (rows->count == 0 && rows->at < rows->end)
        HALO_TRY(read_row(rows, message));
    return HALO_OK;
}
