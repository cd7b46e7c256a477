/* A mission as "QGC WPL" text. In version 110, row 0 is home; version 120 has none. */
#include "io/csv_number.h"
#include "io/route/mission.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { INDEX, CURRENT, FRAME, COMMAND, PARAMETERS, FIELDS = PARAMETERS + HALO_MISSION_PARAMETERS + 1 };

typedef struct {
    int count;
    char cells[FIELDS][HALO_CSV_CELL];
} row;

static int count_of(char wanted, const char *text, size_t length) {
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == wanted;
    return count;
}

/* Tabs get lost when such files are typed or pasted, so spaces, semicolons or commas may stand for them. */
static void split(const char *line, row *fields) {
    const char *end = line + strcspn(line, "#\r\n");
    const size_t length = end - line;
    const bool commas = count_of('\t', line, length) + count_of(';', line, length) == 0 &&
                        (count_of(',', line, length) >= FIELDS - 1 || !memchr(line, ' ', length));
    const char *between = commas ? "#\r\n \t;\"," : "#\r\n \t;\"";
    fields->count = 0;
    while ((line += strspn(line, between + strlen("#\r\n"))) < end) {
        const size_t size = strcspn(line, between);
        if (fields->count < FIELDS)
            snprintf(fields->cells[fields->count], HALO_CSV_CELL, "%.*s", (int)size, line);
        fields->count++;
        line += size;
    }
}

static halo_status read_row(halo_mission *mission, const row *fields, int line, bool may_be_home) {
    halo_mission_item item = {.place = halo_route_line(line)};
    if (fields->count != FIELDS)
        return halo_route_refuse(mission->draft, item.place,
                                 "the row has %d fields; give %d, between tabs. Is the file cut short?", fields->count,
                                 FIELDS);
    double values[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        if (strcasecmp(fields->cells[i], "nan") == 0)
            values[i] = NAN;
        else if (!halo_csv_parse_number(fields->cells[i], &values[i]))
            return halo_route_refuse(mission->draft, item.place, "field %d is \"%s\"; give a number", i + 1,
                                     fields->cells[i]);
    if (may_be_home && values[INDEX] == 0 && values[COMMAND] <= HALO_MISSION_WAYPOINT) {
        memcpy(mission->home, values + PARAMETERS + HALO_MISSION_X, sizeof mission->home);
        halo_note(mission->draft->notes, "The mission's row 0 is its home, and not a waypoint.");
        return HALO_OK;
    }
    item.id = values[INDEX];
    memcpy(item.parameters, values + PARAMETERS, sizeof item.parameters);
    return halo_mission_add(mission, item, values[COMMAND], values[FRAME]);
}

/* The version that the line declares; 0 if it is no such line. */
static int version_of(const char *line) {
    line += strspn(line, " \t\"");
    if (strncasecmp(line, "QGC WPL", strlen("QGC WPL")) != 0)
        return 0;
    line += strlen("QGC WPL");
    line += strspn(line, " ");
    return strncmp(line, "110", 3) == 0 ? 110 : strncmp(line, "120", 3) == 0 ? 120 : -1;
}

static halo_status read_rows(halo_mission *mission) {
    int version = 0, rows = 0;
    const char *line = halo_route_first_line(mission->draft->text);
    for (int number = 1; *line; number++, line = halo_route_next_line(line)) {
        row fields;
        if (version == 0) {
            version = version_of(line);
            if (version < 0)
                return halo_route_refuse(mission->draft, halo_route_line(number), "%s",
                                         "this version of QGC WPL is not known; save the mission as version 110");
            continue;
        }
        split(line, &fields);
        if (fields.count > 0)
            HALO_TRY(read_row(mission, &fields, number, version == 110 && rows++ == 0));
    }
    return HALO_OK;
}

bool halo_route_wpl_starts(const char *line) { return version_of(line) != 0; }

halo_status halo_route_wpl_read(halo_route_draft *draft) { return halo_mission_read(draft, read_rows); }
