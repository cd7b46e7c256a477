#include "io/route/draft.h"

#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/route/geodesy.h"
#include "sim/planner/planner_parts.h"

#include <stdlib.h>
#include <string.h>

halo_route_place halo_route_line(int line) {
    halo_route_place place;
    snprintf(place.text, sizeof place.text, ":%d", line);
    return place;
}

const char *halo_route_first_line(const halo_text *text) {
    return text->data + (strncmp(text->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

const char *halo_route_next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (strncmp(line, "\r\n", 2) == 0 ? 2 : *line != '\0');
}

halo_status halo_route_add(halo_route_draft *draft, halo_route_place place, halo_waypoint point) {
    for (const halo_key *key = halo_waypoint_keys; key->name; key++) {
        double *value = (double *)(void *)((char *)&point + key->offset);
        if (!halo_key_allows(key, *value) && !(key->otherwise && isnan(*value)))
            return halo_route_refuse(draft, place, "%s is %g %s; give a number %s", key->name, *value, key->unit,
                                     halo_key_limits_of(key).text);
        if (*value == 0)
            *value = 0; /* drops a minus sign */
    }
    if (draft->count == HALO_MAX_WAYPOINTS)
        return halo_route_refuse(draft, place, "the route passes %d points, which is the limit; shorten it",
                                 HALO_MAX_WAYPOINTS);
    if (draft->count == draft->capacity) {
        draft->capacity = 2 * draft->capacity + 64;
        halo_waypoint *points = realloc(draft->points, draft->capacity * sizeof *points);
        if (!points)
            return halo_out_of_memory(draft->message);
        draft->points = points;
    }
    draft->points[draft->count++] = point;
    return HALO_OK;
}

static halo_status check_place(const halo_route_draft *draft, halo_route_place place, const double place_deg[2]) {
    if (fabs(place_deg[0]) <= 90 && place_deg[1] >= -180 && place_deg[1] <= 360)
        return HALO_OK;
    return halo_route_refuse(
        draft, place,
        "latitude %.10g, longitude %.10g is no place; give degrees, as in 63.44 or 63 26.4 N. Are they swapped?",
        place_deg[0], place_deg[1]);
}

halo_status halo_route_locate(halo_route_draft *draft, halo_route_place place, const double place_deg[2],
                              halo_waypoint *point) {
    HALO_TRY(check_place(draft, place, place_deg));
    if (isnan(draft->origin_deg[0])) {
        draft->origin_deg[0] = place_deg[0];
        draft->origin_deg[1] = remainder(place_deg[1], 360);
        halo_note(draft->notes, "North and east are metres from latitude %.7f, longitude %.7f, on WGS 84.",
                  draft->origin_deg[0], draft->origin_deg[1]);
    }
    double offset[2];
    halo_geodesy_offset(draft->origin_deg, place_deg, offset);
    if (hypot(offset[0], offset[1]) > HALO_PLAN_REACH)
        return halo_route_refuse(draft, place,
                                 "latitude %.10g, longitude %.10g is %.4g km from the route's origin at %.7f, %.7f; "
                                 "keep the route within %g km of it",
                                 place_deg[0], place_deg[1], hypot(offset[0], offset[1]) / 1000, draft->origin_deg[0],
                                 draft->origin_deg[1], HALO_PLAN_REACH / 1000);
    point->north = round(offset[0] * 1e4) / 1e4;
    point->east = round(offset[1] * 1e4) / 1e4;
    return HALO_OK;
}

double halo_route_heading_off_track(const halo_route_draft *draft, const halo_waypoint *to, double offset_deg) {
    if (draft->count == 0 || offset_deg == 0)
        return NAN;
    const halo_waypoint *from = &draft->points[draft->count - 1];
    const double north = to->north - from->north, east = to->east - from->east;
    if (hypot(north, east) < HALO_PLAN_DETAIL)
        return from->heading_deg;
    return remainder(atan2(east, north) / HALO_DEGREE + offset_deg, 360);
}
