/* A route as CSV, in metres or in latitude and longitude. */
#include "io/csv_header.h"
#include "io/file_keys.h"
#include "io/route/draft.h"

#include <math.h>

enum { FIRST, SECOND, DOWN, SPEED, HEADING, DWELL, COLUMNS, REQUIRED = SPEED };

#define OTHER_COLUMNS                                                                                                \
    {"down", "depth", HALO_LENGTH, false}, {"speed", NULL, HALO_SPEED, true}, {"heading", NULL, HALO_ANGLE, true}, { \
        "dwell", NULL, HALO_TIME, true                                                                               \
    }

static const halo_column in_metres[COLUMNS] = {
    {"north", NULL, HALO_LENGTH, false}, {"east", NULL, HALO_LENGTH, false}, OTHER_COLUMNS};
static const halo_column in_degrees[COLUMNS] = {
    {"latitude", "lat", HALO_LATITUDE, false}, {"longitude", "lon long lng", HALO_LONGITUDE, false}, OTHER_COLUMNS};

/* Gives the header's rank. Metres win a tie. */
static int choose_format(const halo_text *text, halo_csv_format *format) {
    *format = (halo_csv_format){in_degrees, COLUMNS, HALO_MAX_WAYPOINTS,
                                .example = "north,east,down or latitude,longitude,depth"};
    const int degrees = halo_csv_header_rank(text, format);
    format->columns = in_metres;
    const int metres = halo_csv_header_rank(text, format);
    format->columns = degrees > metres ? in_degrees : in_metres;
    return degrees > metres ? degrees : metres;
}

bool halo_route_csv_has_header(const halo_text *text, bool whole) {
    return choose_format(text, &(halo_csv_format){0}) > 2 * (whole ? REQUIRED : 1) + !whole;
}

bool halo_route_csv_parses(const halo_text *text) {
    halo_csv_format format;
    choose_format(text, &format);
    halo_table table;
    const halo_status status = halo_csv_parse("", text, &format, &table, &(halo_message){0});
    halo_table_free(&table);
    return status == HALO_OK;
}

static double or_zero(double value) { return isnan(value) ? 0 : value; }

static halo_status add_row(halo_route_draft *draft, const halo_table *table, int row, bool geographic) {
    const double *cells = table->values + (size_t)row * COLUMNS;
    const halo_route_place place = halo_route_line(table->lines[row]);
    if (!table->has_unit[HEADING] && fabs(cells[HEADING]) > 361)
        return halo_route_refuse(draft, place, "%s",
                                 "heading is more than a turn in radians; for degrees, name it heading_deg");
    halo_waypoint point = {cells[FIRST],          cells[SECOND],  cells[DOWN],
                           or_zero(cells[SPEED]), cells[HEADING], or_zero(cells[DWELL])};
    if (geographic)
        HALO_TRY(halo_route_locate(draft, place, cells, &point));
    if (table->row_count == 1 && point.dwell == 0)
        return halo_route_refuse(draft, place, "%s",
                                 "the route has one point; give at least two, or a dwell to hover there");
    return halo_route_add(draft, place, point);
}

halo_status halo_route_csv_read(halo_route_draft *draft) {
    halo_csv_format format;
    choose_format(draft->text, &format);
    format.notes = draft->notes;
    halo_table table;
    halo_status status = halo_csv_parse(draft->path, draft->text, &format, &table, draft->message);
    for (int row = 0; row < table.row_count && status == HALO_OK; row++)
        status = add_row(draft, &table, row, format.columns == in_degrees);
    halo_table_free(&table);
    return status;
}
