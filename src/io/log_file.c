#include "io/log_file.h"

#include "base/file.h"
#include "io/csv_number.h"
#include "io/dive_log/dive_rows.h"
#include "io/log_header.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DAY 86400.0
#define MAX_BACKWARD_SHARE 0.02 /* of rows; a clock that is set at the surface loses a few */

typedef struct {
    halo_log_file *file;
    const halo_log_format *format;
    halo_log *log;

    halo_log_header header;
    halo_csv_rows rows;
    halo_log_cells cells;
    halo_csv_marks marks;
    double latest; /* time */
    int backward_count, backward_line;
    halo_message *message;
} reader;

#define refuse_row(r, format, ...) \
    halo_refuse((r)->message, "%s:%d: " format, (r)->rows.path, (r)->rows.line, __VA_ARGS__)

static halo_status read_timestamp(reader *r, const char *cell, double *time) {
    const char *title = r->header.sources[0].title;
    if (!halo_timestamp_parse(cell, r->header.date_order, time))
        return refuse_row(r,
                          "%s is \"%s\"; give seconds, or a time such as 2019-06-15 17:12:39. For a date that starts "
                          "with its day or its month, add --column 'time=%s:dmy' or :mdy",
                          title, cell, title);
    /* A time of day starts again at midnight. */
    if (cell[strspn(cell, "0123456789")] == ':' && r->file->count > 0)
        *time += DAY * round((r->latest - *time) / DAY);
    return HALO_OK;
}

static halo_status read_cell(reader *r, int index, double *value) {
    const halo_channel *channel = &r->format->channels[index];
    const halo_log_source *source = &r->header.sources[index];
    const char *cell = r->cells.of[index];
    *value = NAN;
    if (!*cell)
        return HALO_OK;
    if (!halo_csv_parse_number(cell, value)) {
        *value = NAN;
        if (halo_is_listed(" NaN nan NAN -nan NA N/A n/a #N/A null NULL None ", cell))
            return HALO_OK;
        if (index == 0)
            return read_timestamp(r, cell, value);
        return refuse_row(r, "%s is \"%s\"; give a finite number, or leave the cell empty", source->title, cell);
    }
    halo_csv_marks_note(&r->marks, cell, r->rows.line);
    *value *= source->scale;
    if (*source->unit == '%' ? fabs(*value) <= 1.1 : *value >= channel->low && *value <= channel->high)
        return HALO_OK;
    return refuse_row(r,
                      "%s is %s, which cannot be a %s in %s; give its unit and sign with --column '%s=%s:UNIT' or "
                      "'%s=-%s', and leave missing values empty",
                      source->title, cell, channel->name, *source->unit ? source->unit : "SI units and radians",
                      channel->name, source->title, channel->name, source->title);
}

static halo_status grow(reader *r) {
    halo_log *log = r->log;
    if (log->row_count == HALO_LOG_MAX_ROWS)
        return halo_refuse(r->message, "%s: the log passes %d rows, which is the limit; give a part of it",
                           r->file->path, HALO_LOG_MAX_ROWS);
    if (log->row_count < log->capacity)
        return HALO_OK;
    log->capacity = 2 * log->capacity + 1024;
    double *values = realloc(log->values, (size_t)log->capacity * log->channel_count * sizeof *values);
    log->values = values ? values : log->values;
    return values ? HALO_OK : halo_out_of_memory(r->message);
}

static halo_status read_row(reader *r) {
    /* Between spaces there are no empty cells, so a short row would shift its columns. */
    if (r->rows.count > r->header.width || (r->header.delimiter == ' ' && r->rows.count < r->header.width))
        return refuse_row(r, "%d cells, but the header has %d; give each column one name and one cell", r->rows.count,
                          r->header.width);
    HALO_TRY(grow(r));
    double *values = halo_log_row(r->log, r->log->row_count);
    for (int i = 0; i < r->log->channel_count; i++)
        HALO_TRY(read_cell(r, i, &values[i]));
    if (r->header.column[0] < 0)
        values[0] = r->file->count;
    if (isnan(values[0]))
        return refuse_row(r, "%s is empty; give every row its time", r->header.sources[0].title);
    if (r->file->count > 0 && values[0] < r->latest) {
        r->backward_line = r->backward_count++ ? r->backward_line : r->rows.line;
        return HALO_OK;
    }
    r->latest = values[0];
    r->log->row_count++;
    r->file->count++;
    return HALO_OK;
}

/* A logger that stops in mid-row leaves a number cut short. */
static bool is_cut_short(const reader *r) {
    return r->rows.at == r->rows.end && !strchr("\r\n", r->rows.end[-1]) && r->rows.seen < r->header.width;
}

static halo_status read_rows(reader *r, halo_notes *notes) {
    const char *path = r->file->path;
    do {
        HALO_TRY(halo_log_cells_next(&r->rows, &r->cells, r->message));
        if (r->rows.count == 0 || r->rows.line <= r->header.last_line || r->rows.commented)
            continue;
        if (is_cut_short(r))
            halo_note(notes, "%.200s:%d: the last row is cut short, and was not read.", path, r->rows.line);
        else
            HALO_TRY(read_row(r));
    } while (r->rows.count > 0);
    if (r->backward_count > MAX_BACKWARD_SHARE * r->file->count)
        return halo_refuse(r->message,
                           "%s:%d: the time goes back, and %d rows are earlier than one before them; sort the rows by "
                           "time, or give each recording a file of its own",
                           path, r->backward_line, r->backward_count);
    if (r->backward_count > 0)
        halo_note(notes, "%.200s:%d: the time goes back; %d such rows were not read.", path, r->backward_line,
                  r->backward_count);
    return halo_csv_marks_check(&r->marks, path, r->header.delimiter, r->message);
}

static halo_status record_sources(reader *r) {
    for (int i = 0; i < r->log->channel_count; i++) {
        const halo_log_source *source = &r->header.sources[i];
        if (r->header.column[i] < 0)
            continue;
        r->file->channels |= 1ULL << i;
        if (!halo_log_has(r->log, i))
            r->log->sources[i] = *source;
        if (halo_log_in_percent(r->log, i) != (*source->unit == '%'))
            return halo_refuse(r->message, "%s:%d: %s is in percent in some files only; give one vehicle's files",
                               r->file->path, r->header.line, source->title);
    }
    if (r->header.column[0] < 0 && !r->format->timeless)
        return halo_refuse(r->message, "%s:%d: no column gives the time; name one t, or map it with --column time=NAME",
                           r->file->path, r->header.line);
    return HALO_OK;
}

static halo_status read_text(reader *r, const halo_text *text, halo_notes *notes) {
    const char *path = r->file->path;
    if (strlen(text->data) < text->size)
        return halo_refuse(r->message,
                           "%s:1: this is a compressed, binary or UTF-16 file; unpack it or save it as CSV in UTF-8. "
                           "examples/slocum_to_csv.py converts a Slocum's binary files",
                           path);
    HALO_TRY(halo_log_header_find(path, text->data, text->size, r->format, &r->header, r->message));
    HALO_TRY(record_sources(r));
    r->cells = (halo_log_cells){.header = &r->header, .channel_count = r->log->channel_count};
    halo_csv_rows_open(&r->rows, path, text->data, text->size, r->header.delimiter);
    const halo_status status = read_rows(r, notes);
    halo_csv_rows_close(&r->rows);
    return status;
}

/* The statuses whose rows are left out. One that holds throughout tells no rows apart. */
static int choose_unusable(reader *r, halo_dive_rows rows, halo_notes *notes) {
    size_t counts[(HALO_DIVE_DISARMED | HALO_DIVE_UNAIDED) + 1] = {0}, total = 0;
    for (; halo_dive_rows_next(&rows); total++)
        counts[rows.status]++;
    const bool armed = counts[0] + counts[HALO_DIVE_UNAIDED] > 0;
    const int usable = armed ? 0 : HALO_DIVE_DISARMED;
    if (counts[usable] == 0) {
        r->log->unaided = r->file->path;
        return 0;
    }
    if (counts[usable] < total)
        halo_note(notes, "%.3g%% of the log was left out: the vehicle was disarmed, or had no DVL or position fix.",
                  100.0 * (total - counts[usable]) / total);
    return HALO_DIVE_UNAIDED | (armed ? HALO_DIVE_DISARMED : 0);
}

static halo_status read_dive_row(reader *r, const double *row) {
    HALO_TRY(grow(r));
    double *values = halo_log_row(r->log, r->log->row_count++);
    r->file->count++;
    for (int i = 0; i < r->log->channel_count; i++) {
        const halo_channel *channel = &r->format->channels[i];
        values[i] = r->header.column[i] < 0 ? NAN : row[r->header.column[i]] * r->header.sources[i].scale;
        if (values[i] < channel->low || values[i] > channel->high || (i == 0 && !(values[0] >= r->latest)))
            return halo_refuse(r->message,
                               "%s: at %.6f s, %s is %g, which it cannot be; import the log and mend the CSV",
                               r->file->path, row[0], channel->name, values[i]);
    }
    r->latest = values[0];
    return HALO_OK;
}

/* Its columns are matched and mapped as those of its CSV would be. */
static halo_status read_dive_rows(reader *r, const halo_dive_log *dive, halo_notes *notes) {
    halo_dive_rows rows;
    halo_dive_rows_open(&rows, dive);
    halo_text titles = {0};
    halo_dive_rows_header(&rows, &titles);
    const halo_status status =
        titles.failed ? halo_out_of_memory(r->message)
                      : halo_log_header_find(dive->path, titles.data, titles.size, r->format, &r->header, r->message);
    halo_text_free(&titles);
    HALO_TRY(status);
    HALO_TRY(record_sources(r));
    const int unusable = choose_unusable(r, rows, notes);
    r->latest = -INFINITY;
    while (halo_dive_rows_next(&rows))
        if (!(rows.status & unusable))
            HALO_TRY(read_dive_row(r, rows.values));
    return HALO_OK;
}

static halo_status read_dive(reader *r, halo_text *bytes, halo_notes *notes) {
    halo_dive_log dive;
    halo_status status = halo_dive_log_read(r->file->path, bytes, &dive, notes, r->message);
    halo_text_free(bytes);
    if (status == HALO_OK)
        status = read_dive_rows(r, &dive, notes);
    halo_dive_log_free(&dive);
    return status;
}

halo_status halo_log_file_read(halo_log_file *file, const halo_log_format *format, halo_log *log, halo_notes *notes,
                               halo_message *message) {
    halo_text text;
    HALO_TRY(halo_file_read(file->path, HALO_CSV_MAX_BYTES, &text, message));
    file->first = log->row_count;
    reader r = {.file = file, .format = format, .log = log, .message = message};
    const halo_status status =
        halo_dive_log_recognises(&text) ? read_dive(&r, &text, notes) : read_text(&r, &text, notes);
    halo_text_free(&text);
    return status;
}
