/* A route while it is read: what the readers of all formats share. */
#ifndef HALO_IO_ROUTE_DRAFT_H
#define HALO_IO_ROUTE_DRAFT_H

#include "base/text.h"
#include "sim/scenario.h"

typedef struct {
    const char *path;
    const halo_text *text;
    double origin_deg[2]; /* latitude and longitude; NaN until known */
    int count, capacity;
    halo_waypoint *points; /* from malloc */
    halo_notes *notes;
    halo_message *message;
} halo_route_draft;

/* Where something is in the file: ":12", or ": item 3". */
typedef struct {
    char text[40];
} halo_route_place;

halo_route_place halo_route_line(int line);

#define halo_route_refuse(draft, place, format, ...) \
    halo_refuse((draft)->message, "%.400s%s: " format, (draft)->path, (place).text, __VA_ARGS__)

/* Past any byte-order mark. */
const char *halo_route_first_line(const halo_text *text);
const char *halo_route_next_line(const char *line);

/* Refuses a value that a waypoint cannot have, and a point past the limit. */
halo_status halo_route_add(halo_route_draft *draft, halo_route_place place, halo_waypoint point);

/* Sets north and east, to 0.1 mm. The first place becomes the origin, if there is none. */
halo_status halo_route_locate(halo_route_draft *draft, halo_route_place place, const double place_deg[2],
                              halo_waypoint *point);

/* A heading that is `offset_deg` clockwise of the direction of travel from the last point. On a vertical leg, that of
 * the last point. */
double halo_route_heading_off_track(const halo_route_draft *draft, const halo_waypoint *to, double offset_deg);

/* Whether a row names all of a route's columns and is no comment or, if not `whole`, names two of them. */
bool halo_route_csv_has_header(const halo_text *text, bool whole);
/* Tells a header that is a comment, as NumPy writes it, from a comment in another format. */
bool halo_route_csv_parses(const halo_text *text);
bool halo_route_wpl_starts(const char *line);

halo_status halo_route_csv_read(halo_route_draft *draft);
halo_status halo_route_yaml_read(halo_route_draft *draft);
halo_status halo_route_plan_read(halo_route_draft *draft);
halo_status halo_route_wpl_read(halo_route_draft *draft);

#endif
