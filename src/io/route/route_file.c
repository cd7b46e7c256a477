#include "io/route/route_file.h"

#include "base/file.h"
#include "io/csv_header.h"
#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/route/draft.h"
#include "io/yaml_parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef halo_status reader(halo_route_draft *draft);

static bool starts_yaml_route(const char *line) {
    static const char *const keys[] = {"route:", "points:", "waypoints:", "inertial_frame_id:", "point:"};
    line += strspn(line, " \t-[{");
    for (int i = 0; i < HALO_COUNT(keys); i++)
        if (strncasecmp(line, keys[i], strlen(keys[i])) == 0)
            return true;
    return false;
}

static bool has_line(const halo_text *text, bool (*starts)(const char *line)) {
    const char *line = halo_route_first_line(text);
    while (*line && !starts(line))
        line = halo_route_next_line(line);
    return *line;
}

/* NULL if the text looks like no route. A title above a CSV's header may look like anything, so that is tried first. */
static reader *reader_of(const halo_text *text) {
    const char *start = halo_route_first_line(text);
    start += strspn(start, " \t\r\n");
    if (halo_route_csv_has_header(text, true) || halo_route_csv_parses(text))
        return halo_route_csv_read;
    if (has_line(text, halo_route_wpl_starts))
        return halo_route_wpl_read;
    if (*start == '{' && !starts_yaml_route(start))
        return strstr(start, "\"waypoints\"") || strstr(start, "\"route\"") ? halo_route_yaml_read
                                                                            : halo_route_plan_read;
    if (strstr(start, "\"fileType\""))
        return halo_route_plan_read;
    if (has_line(text, starts_yaml_route))
        return halo_route_yaml_read;
    return halo_route_csv_has_header(text, false) ? halo_route_csv_read : NULL;
}

static void note_points_in_air(const halo_route_draft *draft) {
    double deepest = -INFINITY, shallowest = INFINITY;
    for (int i = 0; i < draft->count; i++) {
        deepest = fmax(deepest, draft->points[i].down);
        shallowest = fmin(shallowest, draft->points[i].down);
    }
    if (deepest <= 0 && shallowest < 0)
        halo_note(draft->notes, "No point of the route is below the surface: down and depth are positive under water, "
                                "and altitudes negative. It is flown as if submerged.");
    else if (shallowest < 0 && !isnan(draft->origin_deg[0]))
        halo_note(draft->notes, "The route rises %g m above the surface. It is flown as if submerged.", -shallowest);
}

static halo_status read_draft(halo_route_draft *draft) {
    reader *read = strlen(draft->text->data) < draft->text->size ? NULL : reader_of(draft->text);
    /* What looks like no route gets the CSV reader's advice. */
    read = read ? read : halo_route_csv_read;
    if (read != halo_route_csv_read && draft->text->size > HALO_YAML_MAX_BYTES)
        return halo_refuse(draft->message, "%s: the file is larger than the limit of %d MB", draft->path,
                           HALO_YAML_MAX_BYTES >> 20);
    HALO_TRY(read(draft));
    if (draft->count == 0 || (draft->count == 1 && draft->points->dwell == 0))
        return halo_refuse(draft->message,
                           "%s: the route has %s; give at least two, or one with a dwell to hover there", draft->path,
                           draft->count ? "one point" : "no points");
    note_points_in_air(draft);
    return HALO_OK;
}

static halo_route_settings settings_of(const halo_route_draft *draft, halo_route_settings route) {
    route.points = draft->points;
    route.point_count = draft->count;
    route.origin_latitude_deg = draft->origin_deg[0];
    route.origin_longitude_deg = draft->origin_deg[1];
    return route;
}

halo_status halo_route_file_read(const char *path, halo_scenario *scenario, halo_message *message) {
    halo_route_settings *route = &scenario->route;
    halo_text text;
    HALO_TRY(halo_file_read(path, HALO_CSV_MAX_BYTES, &text, message));
    halo_route_draft draft = {path,
                              &text,
                              {route->origin_latitude_deg, route->origin_longitude_deg},
                              .notes = &scenario->notes,
                              .message = message};
    const halo_status status = read_draft(&draft);
    halo_text_free(&text);
    if (!halo_arena_adopt(&scenario->memory, draft.points, free))
        return halo_out_of_memory(message);
    if (status == HALO_OK)
        *route = settings_of(&draft, *route);
    return status;
}

static bool is_route(const halo_import_file *file) { return reader_of(&file->contents); }

static halo_status convert(const halo_import_file *file, halo_text *yaml, halo_notes *notes, halo_message *message) {
    halo_route_draft draft = {file->path, &file->contents, {NAN, NAN}, .notes = notes, .message = message};
    const halo_status status = read_draft(&draft);
    if (status == HALO_OK) {
        static const char *const names[] = {"origin_latitude_deg", "origin_longitude_deg", "points"};
        const halo_key *keys = halo_key_named(halo_scenario_keys, "route")->members;
        const halo_route_settings route = settings_of(&draft, (halo_route_settings){0});
        halo_text_add(yaml, "route:\n");
        for (int i = 0; i < HALO_COUNT(names); i++)
            halo_key_write(halo_key_named(keys, names[i]), &route, (halo_yaml_style){.depth = 1}, yaml);
    }
    free(draft.points);
    return status;
}

const halo_import_format halo_route_format = {
    "a route (CSV with the header north,east,down or latitude,longitude,depth; UUV Simulator YAML; .plan; QGC WPL)",
    true, is_route, convert};
