#include "io/route_file.h"

#include "io/csv_read.h"
#include "io/file_keys.h"
#include "io/keys_read.h"

#include <math.h>
#include <string.h>

/* In the order of halo_waypoint_keys. */
static const halo_column columns[] = {
    {"north", NULL, HALO_LENGTH, false}, {"east", NULL, HALO_LENGTH, false},  {"down", "depth", HALO_LENGTH, false},
    {"speed", NULL, HALO_SPEED, true},   {"heading", NULL, HALO_ANGLE, true}, {"dwell", NULL, HALO_TIME, true},
};

static halo_status read_point(const char *path, const halo_table *table, int row, halo_waypoint *point,
                              halo_message *message) {
    for (int i = 0; i < HALO_COUNT(columns); i++) {
        const halo_key *key = &halo_waypoint_keys[i];
        const double value = table->values[row * HALO_COUNT(columns) + i];
        if (isnan(value))
            continue;
        if (columns[i].quantity == HALO_ANGLE && !table->has_unit[i] && fabs(value) > 361)
            return halo_refuse(message,
                               "%s:%d: heading is more than a turn in radians; for degrees, name it heading_deg", path,
                               table->lines[row]);
        if (!halo_key_allows(key, value))
            return halo_refuse(message, "%s:%d: %s is %g %s; give a number %s", path, table->lines[row],
                               columns[i].name, value, key->unit, halo_key_limits_of(key).text);
        memcpy((char *)point + key->offset, &value, sizeof value);
    }
    return HALO_OK;
}

static halo_status read_points(const char *path, const halo_table *table, halo_scenario *scenario,
                               halo_message *message) {
    halo_waypoint blank = {0}, *points = HALO_TAKE(&scenario->memory, halo_waypoint, table->row_count);
    if (!points)
        return halo_out_of_memory(message);
    HALO_TRY(halo_keys_set_defaults(halo_waypoint_keys, &blank, message));
    double deepest = -INFINITY, shallowest = INFINITY;
    for (int row = 0; row < table->row_count; row++) {
        points[row] = blank;
        HALO_TRY(read_point(path, table, row, &points[row], message));
        deepest = fmax(deepest, points[row].down);
        shallowest = fmin(shallowest, points[row].down);
    }
    if (deepest <= 0 && shallowest < 0)
        halo_note(&scenario->notes, "No point of the route is below the surface: down and depth are positive under "
                                    "water. It is flown as if submerged.");
    if (table->row_count == 1 && points->dwell == 0)
        return halo_refuse(message, "%s:%d: the route has one point; give at least two, or a dwell to hover there",
                           path, table->lines[0]);
    scenario->route.points = points;
    scenario->route.point_count = table->row_count;
    return HALO_OK;
}

halo_status halo_route_file_read(const char *path, halo_scenario *scenario, halo_message *message) {
    const halo_csv_format format = {columns,
                                    HALO_COUNT(columns),
                                    HALO_MAX_WAYPOINTS,
                                    "north,east,down (in metres, not latitude and longitude)",
                                    &scenario->notes,
                                    0};
    halo_table table;
    halo_status status = halo_csv_read(path, &format, &table, message);
    if (status == HALO_OK)
        status = read_points(path, &table, scenario, message);
    halo_table_free(&table);
    return status;
}
