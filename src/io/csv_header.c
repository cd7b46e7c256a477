#include "io/csv_header.h"

#include "io/csv_coordinate.h"
#include "io/suggest.h"

#include <stdio.h>
#include <string.h>

/* Columns that are for people, between spaces. */
static const char labels[] =
    "  name id index label note notes remark remarks comment comments description waypoint wp point no ";

typedef struct {
    char name[HALO_CSV_CELL], unit[HALO_CSV_CELL];
} title;

/* "North (m)", "north [m]", "north_m" and "north/m" all give "north" and "m". */
static title split_title(const halo_csv_format *format, const char *written) {
    static const char marks[] = " _([/,";
    title split;
    char lowered[HALO_CSV_CELL];
    snprintf(lowered, sizeof lowered, "%s", written);
    halo_lower_case(lowered);
    if (format->respell)
        format->respell(lowered);
    const char *cell = lowered + strspn(lowered, "# _");
    const size_t length = strcspn(cell, marks);
    const char *unit = cell + length + strspn(cell + length, marks);
    snprintf(split.name, sizeof split.name, "%.*s", (int)length, cell);
    snprintf(split.unit, sizeof split.unit, "%.*s", (int)strcspn(unit, "([)]"), unit);
    for (size_t end = strlen(split.unit); end > 0 && split.unit[end - 1] == ' ';)
        split.unit[--end] = '\0';
    return split;
}

static bool is_among(const char *words, const char *name) {
    const size_t length = strcspn(words, " ");
    return (strncmp(words, name, length) == 0 && !name[length]) ||
           (words[length] && is_among(words + length + 1, name));
}

static int column_named(const halo_csv_format *format, const char *name) {
    for (int i = 0; i < format->column_count; i++) {
        const halo_column *column = &format->columns[i];
        if (strcmp(column->name, name) == 0 || (column->alias && is_among(column->alias, name)))
            return i;
    }
    return -1;
}

/* How many required columns the row names, and the first that it lacks. */
static int count_required(const halo_csv_format *format, const halo_csv_rows *rows, const char **missing) {
    bool named[HALO_CSV_MAX_COLUMNS] = {false};
    for (int i = 0; i < rows->count; i++) {
        const int column = column_named(format, split_title(format, rows->cells[i]).name);
        if (column >= 0)
            named[column] = true;
    }
    int count = 0;
    *missing = NULL;
    for (int i = format->column_count - 1; i >= 0; i--) {
        count += named[i] && !format->columns[i].optional;
        if (!named[i] && !format->columns[i].optional)
            *missing = format->columns[i].name;
    }
    return count;
}

typedef struct {
    int rank;
    const char *missing;
} candidate;

/* Makes the best row so far the header. One that names every required column ranks highest, unless it is a comment:
 * NumPy writes its header as one, but a comment may also just describe the header below. */
static halo_status consider_rows(halo_csv_rows *rows, char delimiter, const halo_csv_format *format, candidate *best,
                                 halo_csv_header *header, halo_message *message) {
    for (int row = 0; row <= HALO_CSV_MAX_TITLE_ROWS; row++) {
        HALO_TRY(halo_csv_rows_next(rows, message));
        candidate here = {0};
        here.rank = 2 * count_required(format, rows, &here.missing);
        if (here.rank > 0 && (here.rank += !rows->commented) > best->rank) {
            *best = here;
            *header = (halo_csv_header){.delimiter = delimiter, .line = rows->line, .count = rows->count};
            memcpy(header->title, rows->cells, sizeof header->title);
        }
    }
    return HALO_OK;
}

static halo_status skip_column(const char *path, const halo_csv_format *format, const halo_csv_header *header,
                               int index, halo_message *message) {
    const title split = split_title(format, header->title[index]);
    if (format->series && split.name[0] == format->series && split.name[1] >= '0' && split.name[1] <= '9')
        return halo_refuse(message, "%s:%d: the column \"%s\" is not known; remove it, or name it as in %s", path,
                           header->line, header->title[index], format->example);
    if (!format->notes || !*split.name || header->is_label[index])
        return HALO_OK;
    halo_suggestion suggestion = {.typed = split.name};
    for (int i = 0; i < format->column_count; i++)
        halo_suggest(&suggestion, format->columns[i].name);
    /* Notes go into JSON, and the file's encoding is not known. */
    char name[HALO_CSV_CELL];
    halo_copy_ascii(name, sizeof name, header->title[index]);
    halo_note(format->notes, "The file's column \"%s\" is not known, and was not read. The nearest known one is %s.",
              name, suggestion.nearest);
    return HALO_OK;
}

/* Whether the column holds the minutes of the latitude or longitude before it. */
static bool continues_coordinate(const halo_csv_format *format, const halo_csv_header *header, int index) {
    const int before = index > 0 ? header->column[index - 1] : -1;
    if (before < 0 || !halo_is_coordinate(format->columns[before].quantity))
        return false;
    const title split = split_title(format, header->title[index]);
    const char *word = column_named(format, split.name) == before ? split.unit : split.name;
    return halo_is_listed(" ' m mm min mins minute minutes latmin lonmin longmin ", word);
}

static halo_status read_title(const char *path, const halo_csv_format *format, halo_csv_header *header, int index,
                              halo_message *message) {
    const title split = split_title(format, header->title[index]);
    int column = column_named(format, split.name);
    for (int i = 0; i < index && column >= 0 && column + 1 < format->column_count; i++)
        column +=
            header->column[i] == column && strcmp(format->columns[column].name, format->columns[column + 1].name) == 0;
    header->column[index] = column;
    header->is_label[index] = *split.name && halo_is_listed(labels, split.name);
    if (continues_coordinate(format, header, index))
        return halo_refuse(
            message,
            "%s:%d: the column \"%s\" seems to hold the minutes of \"%s\"; put both in one cell, as in 63 26.4 N", path,
            header->line, header->title[index], header->title[index - 1]);
    if (column < 0)
        return skip_column(path, format, header, index, message);
    for (int i = 0; i < index; i++)
        if (header->column[i] == column)
            return halo_refuse(message, "%s:%d: the columns \"%s\" and \"%s\" give the same thing; keep one", path,
                               header->line, header->title[i], header->title[index]);
    header->has_unit[index] = *split.unit;
    header->scale[index] = halo_unit_scale(format->columns[column].quantity, split.unit);
    if (header->scale[index] != 0)
        return HALO_OK;
    return halo_refuse(message, "%s:%d: the unit \"%s\" of the column \"%s\" is not known; use %s and name it %s", path,
                       header->line, split.unit, header->title[index],
                       halo_is_coordinate(format->columns[column].quantity) ? "degrees" : "SI units", split.name);
}

static halo_status find_best(const char *path, const halo_text *text, const halo_csv_format *format, candidate *best,
                             halo_csv_header *header, halo_message *message) {
    halo_status status = HALO_OK;
    for (const char *delimiter = "|\t;,"; *delimiter; delimiter++) {
        halo_csv_rows rows;
        halo_csv_rows_open(&rows, path, text->data, strlen(text->data), *delimiter);
        /* A wrong delimiter may fail where the right one does not. */
        status = consider_rows(&rows, *delimiter, format, best, header, message);
        halo_csv_rows_close(&rows);
    }
    return status;
}

int halo_csv_header_rank(const halo_text *text, const halo_csv_format *format) {
    candidate best = {0};
    find_best("", text, format, &best, &(halo_csv_header){0}, &(halo_message){0});
    return best.rank;
}

halo_status halo_csv_header_find(const char *path, const halo_text *text, const halo_csv_format *format,
                                 halo_csv_header *header, halo_message *message) {
    candidate best = {0};
    const halo_status status = find_best(path, text, format, &best, header, message);
    if (best.rank == 0 && status != HALO_OK)
        return status;
    if (best.rank == 0)
        return halo_refuse(message, "%s:1: no header is found; start with a row of column names, such as %s", path,
                           format->example);
    if (best.missing)
        return halo_refuse(
            message,
            "%s:%d: the header lacks the column %s; give one such as %s, with commas, semicolons or tabs "
            "between columns",
            path, header->line, best.missing, format->example);
    for (int i = 0; i < header->count; i++)
        HALO_TRY(read_title(path, format, header, i, message));
    return HALO_OK;
}
