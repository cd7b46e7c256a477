#include "io/log_header.h"

#include "io/csv_header.h"
#include "io/csv_number.h"
#include "math/real.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char marks[] = " _([/,";

/* What --column says of one channel. */
typedef struct {
    char title[HALO_CSV_CELL], unit[HALO_CSV_CELL]; /* in lower case; empty if not given */
    bool reversed;
} mapping;

/* A row that may be the header. */
typedef struct {
    const halo_log_format *format;
    const mapping *mappings;
    halo_log_header header;
    int rank[HALO_LOG_MAX_CHANNELS];  /* of the title that was matched; lower is better */
    int twice[HALO_LOG_MAX_CHANNELS]; /* a second column of that rank, or 0 */
    int score;
    bool seaexplorer, commented, surplus;
} candidate;

int halo_log_mapped_channel(const halo_log_format *format, const char *text) {
    const size_t length = strcspn(text, "=");
    for (int i = 0; text[length] && i < format->channel_count; i++)
        if (strlen(format->channels[i].name) == length && strncmp(format->channels[i].name, text, length) == 0)
            return i;
    return -1;
}

static void read_mapping(const char *text, mapping *out) {
    const char *title = strchr(text, '=') + 1, *colon = strrchr(title, ':');
    out->reversed = *title == '-';
    title += out->reversed;
    snprintf(out->title, sizeof out->title, "%.*s", colon ? (int)(colon - title) : HALO_CSV_CELL - 1, title);
    snprintf(out->unit, sizeof out->unit, "%s", colon ? colon + 1 : "");
    halo_lower_case(out->title);
    halo_lower_case(out->unit);
}

/* From the unit to the channel's own; 0 if it is not known. */
static double scale_of(const halo_channel *channel, const char *unit) {
    if (channel->percent && strcmp(unit, "%") == 0)
        return 0.01;
    if (channel->quantity == HALO_TIME && halo_is_listed(" dmy mdy utc ", unit))
        return 1;
    const bool angular = channel->quantity == HALO_ANGLE || channel->quantity == HALO_TURN_RATE;
    return halo_unit_scale(channel->quantity, unit) * (angular ? HALO_PI / 180 : 1);
}

/* "ft" from " (ft)", "_ft" or "/ft". */
static void copy_unit(const char *rest, char unit[HALO_CSV_CELL]) {
    rest += strspn(rest, marks);
    snprintf(unit, HALO_CSV_CELL, "%.*s", (int)strcspn(rest, ")]"), rest);
}

/* Whether what follows a known name leaves it the same thing: "_m" and " (fathoms)" do, and "_rate" does not. */
static bool is_unit(const halo_channel *channel, const char *rest, char unit[HALO_CSV_CELL]) {
    copy_unit(rest, unit);
    return !*rest || strchr("([", rest[strspn(rest, " ")]) || (strchr(marks, *rest) && scale_of(channel, unit) != 0);
}

/* The place of the title among the channel's, and its unit. INT_MAX if it is not among them. */
static int rank_title(const halo_channel *channel, const char *title, char unit[HALO_CSV_CELL]) {
    int rank = 0;
    for (const char *known = channel->titles; *known; rank++) {
        const size_t name = strcspn(known, " ="), entry = strcspn(known, " ");
        if (strncmp(title, known, name) == 0 && is_unit(channel, title + name, unit)) {
            if (!*unit && name < entry)
                snprintf(unit, HALO_CSV_CELL, "%.*s", (int)(entry - name - 1), known + name + 1);
            return rank;
        }
        known += entry + strspn(known + entry, " ");
    }
    return INT_MAX;
}

/* The unit of a title that only --column ties to the channel: that in brackets, or the longest known ending. */
static void find_unit(const halo_channel *channel, const char *title, char unit[HALO_CSV_CELL]) {
    const char *rest = title;
    while (!is_unit(channel, rest, unit))
        rest++;
}

static int rank_for(const candidate *c, int index, const char *title, char unit[HALO_CSV_CELL]) {
    const halo_channel *channel = &c->format->channels[index];
    const int rank = rank_title(channel, title, unit);
    if (!*c->mappings[index].title) {
        for (int i = 0; i < c->format->channel_count; i++)
            if (*title && strcmp(c->mappings[i].title, title) == 0)
                return INT_MAX;
        return rank;
    }
    if (strcmp(c->mappings[index].title, title) != 0)
        return INT_MAX;
    if (rank == INT_MAX)
        find_unit(channel, title, unit);
    return 0;
}

static void consider_title(void *user, int column, const char *cell) {
    candidate *c = user;
    char title[HALO_CSV_CELL], unit[HALO_CSV_CELL];
    cell += strspn(cell, "# ");
    /* Most cells are numbers, and no known title starts as one does. */
    if (c->format->mapping_count == 0 && strchr("0123456789+-.", *cell))
        return;
    snprintf(title, sizeof title, "%s", cell);
    halo_lower_case(title);
    c->seaexplorer |= strcmp(title, "navstate") == 0 || strcmp(title, "pld_realtimeclock") == 0;
    bool surplus = c->format->surplus && strcmp(title, c->format->surplus) == 0;
    for (int i = 0; *title && i < c->format->channel_count; i++) {
        const int rank = rank_for(c, i, title, unit);
        surplus &= rank == INT_MAX;
        if (rank == c->rank[i] && rank < INT_MAX)
            c->twice[i] = column;
        if (rank >= c->rank[i])
            continue;
        c->score += c->rank[i] == INT_MAX ? 2 : 0;
        c->rank[i] = rank;
        c->twice[i] = 0;
        c->header.column[i] = column;
        halo_copy_ascii(c->header.sources[i].title, HALO_CSV_CELL, cell);
        memcpy(c->header.sources[i].unit, unit, strlen(unit) + 1);
    }
    c->surplus |= surplus;
}

/* The row that names most channels wins, but a comment loses a tie, and to any header below it, which it may describe.
 */
static bool beats(const candidate *row, const candidate *best) {
    if (best->score > 0 && row->commented != best->commented &&
        row->commented == (row->header.line < best->header.line))
        return best->commented;
    return row->score + !row->commented > best->score + !best->commented;
}

static halo_status consider_rows(halo_csv_rows *rows, const candidate *blank, candidate *best, halo_message *message) {
    candidate here;
    rows->visit = consider_title;
    rows->user = &here;
    halo_status status = HALO_OK;
    for (int row = 0; row <= HALO_CSV_MAX_TITLE_ROWS && rows->at < rows->end && status == HALO_OK; row++) {
        here = *blank;
        status = halo_csv_rows_next(rows, message);
        here.header.line = here.header.last_line = rows->line;
        here.header.width = rows->count;
        here.commented = rows->commented;
        if (status == HALO_OK && here.score > 2 && beats(&here, best))
            *best = here;
    }
    rows->visit = NULL;
    rows->user = NULL;
    return status;
}

static void keep_cell(void *user, int column, const char *cell) {
    halo_log_cells *cells = user;
    for (int i = 0; i < cells->channel_count; i++)
        if (cells->header->column[i] == column)
            memcpy(cells->of[i], cell, strlen(cell) + 1);
}

halo_status halo_log_cells_next(halo_csv_rows *rows, halo_log_cells *cells, halo_message *message) {
    for (int i = 0; i < cells->channel_count; i++)
        *cells->of[i] = '\0';
    rows->visit = keep_cell;
    rows->user = cells;
    return halo_csv_rows_next(rows, message);
}

static bool holds_units(const halo_log_cells *cells) {
    for (int i = 0; i < cells->channel_count; i++)
        if (halo_csv_parse_number(cells->of[i], &(double){0}) || strchr(cells->of[i], ':'))
            return false;
    return true;
}

/* A row without numbers under the titles gives units. dbd2asc follows that with each sensor's size in bytes. */
static halo_status read_unit_row(halo_csv_rows *rows, bool dbd2asc, candidate *c, halo_message *message) {
    halo_log_cells cells = {.header = &c->header, .channel_count = c->format->channel_count};
    do
        HALO_TRY(halo_log_cells_next(rows, &cells, message));
    while (rows->count > 0 && rows->line <= c->header.line);
    if (rows->count == 0 || rows->commented || !holds_units(&cells))
        return HALO_OK;
    c->header.last_line = rows->line + dbd2asc;
    for (int i = 0; i < cells.channel_count; i++) {
        halo_lower_case(cells.of[i]);
        if (*cells.of[i] && strcmp(cells.of[i], "-") != 0)
            copy_unit(cells.of[i], c->header.sources[i].unit);
    }
    return HALO_OK;
}

static halo_status settle_channel(const char *path, candidate *c, int index, halo_message *message) {
    const halo_channel *channel = &c->format->channels[index];
    const mapping *given = &c->mappings[index];
    halo_log_source *source = &c->header.sources[index];
    if (c->twice[index])
        return halo_refuse(message, "%s:%d: columns %d and %d both give %s; keep one", path, c->header.line,
                           c->header.column[index] + 1, c->twice[index] + 1, channel->name);
    if (*given->unit)
        memcpy(source->unit, given->unit, sizeof source->unit);
    /* SeaExplorer's titles carry no units. */
    if (!*source->unit && c->seaexplorer && (channel->quantity == HALO_ANGLE || channel->quantity == HALO_TIME))
        memcpy(source->unit, channel->quantity == HALO_ANGLE ? "deg" : "dmy", 4);
    source->scale = (given->reversed ? -1 : 1) * scale_of(channel, source->unit);
    const halo_log_source as_written = *source;
    halo_copy_ascii(source->unit, sizeof source->unit, as_written.unit);
    /* A pressure without a unit is of no use, but the log may not need it. */
    if (source->scale == 0 && !*source->unit && !*given->title) {
        c->header.column[index] = -1;
        return HALO_OK;
    }
    if (source->scale == 0)
        return halo_refuse(
            message, "%s:%d: the unit \"%s\" of the column \"%s\" is not known; give it with --column '%s=%s:UNIT'",
            path, c->header.line, source->unit, source->title, channel->name, source->title);
    return HALO_OK;
}

halo_status halo_log_header_find(const char *path, const char *text, size_t size, const halo_log_format *format,
                                 halo_log_header *header, halo_message *message) {
    mapping mappings[HALO_LOG_MAX_CHANNELS] = {0};
    for (int i = 0; i < format->mapping_count; i++) {
        const int channel = halo_log_mapped_channel(format, format->mappings[i]);
        if (channel >= 0)
            read_mapping(format->mappings[i], &mappings[channel]);
    }
    candidate blank = {.format = format, .mappings = mappings}, best = {0};
    for (int i = 0; i < format->channel_count; i++) {
        blank.rank[i] = INT_MAX;
        blank.header.column[i] = -1;
    }
    halo_csv_rows rows;
    halo_status status = HALO_OK;
    for (const char *delimiter = ",;\t| "; *delimiter; delimiter++) {
        halo_csv_rows_open(&rows, path, text, size, blank.header.delimiter = *delimiter);
        /* A wrong delimiter may fail where the right one does not. */
        status = consider_rows(&rows, &blank, &best, message);
        halo_csv_rows_close(&rows);
    }
    if (best.score == 0 && status != HALO_OK)
        return status;
    if (best.score == 0)
        return halo_refuse(message,
                           "%s:1: no header is found; start with a row of column names, such as %s, or map the file's "
                           "own with --column",
                           path, format->example);
    if (best.surplus)
        return halo_refuse(
            message,
            "%s:%d: the column %s commands a thruster that the vehicle lacks; give the --vehicle that made this log",
            path, best.header.line, format->surplus);
    halo_csv_rows_open(&rows, path, text, size, best.header.delimiter);
    status = read_unit_row(&rows, strncmp(text, "dbd_label:", strlen("dbd_label:")) == 0, &best, message);
    halo_csv_rows_close(&rows);
    for (int i = 0; i < format->channel_count && status == HALO_OK; i++)
        if (best.header.column[i] >= 0)
            status = settle_channel(path, &best, i, message);
    *header = best.header;
    const char *order = header->sources[0].unit;
    header->date_order = strcmp(order, "dmy") == 0   ? HALO_DAY_FIRST
                         : strcmp(order, "mdy") == 0 ? HALO_MONTH_FIRST
                                                     : HALO_ORDER_UNKNOWN;
    return status;
}
