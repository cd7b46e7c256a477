/* A mission as QGroundControl's JSON .plan (its src/MissionManager). */
#include "io/route/geodesy.h"
#include "io/route/mission.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define LONGEST_MITRE 100 /* times the distance to a structure */

static double number_of(const json_t *value) { return json_is_number(value) ? json_number_value(value) : NAN; }
static double number_at(const json_t *object, const char *key) { return number_of(json_object_get(object, key)); }

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* False unless the array holds `count` numbers or nulls. */
static bool read_numbers(const json_t *array, size_t count, double *values) {
    bool whole = json_array_size(array) == count;
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(array, i);
        whole &= json_is_number(value) || json_is_null(value);
        values[i] = number_of(value);
    }
    return whole;
}

/* Older files have the last three parameters as a `coordinate`, and the oldest a key for each of the others. */
static bool read_parameters(const json_t *object, double *parameters) {
    const json_t *list = json_object_get(object, "params");
    if (read_numbers(list, HALO_MISSION_PARAMETERS, parameters))
        return true;
    for (int i = 0; i < HALO_MISSION_X && !list; i++)
        parameters[i] = number_at(object, (const char *[]){"param1", "param2", "param3", "param4"}[i]);
    return (!list || read_numbers(list, HALO_MISSION_X, parameters)) &&
           read_numbers(json_object_get(object, "coordinate"), 3, parameters + HALO_MISSION_X);
}

static halo_status read_simple(halo_mission *mission, const json_t *object, halo_route_place place) {
    halo_mission_item item = {place, .id = number_at(object, json_object_get(object, "id") ? "id" : "doJumpId")};
    if (!read_parameters(object, item.parameters))
        return halo_route_refuse(mission->draft, place, "%s", "params is no list of 7 numbers or nulls; correct it");
    return halo_mission_add(mission, item, number_at(object, "command"), number_at(object, "frame"));
}

static halo_status refuse_old(const halo_mission *mission, halo_route_place place, const char *lack) {
    return halo_route_refuse(mission->draft, place,
                             "this pattern lacks %s; open the plan in a current QGroundControl, and save it again",
                             lack);
}

/* A structure scan is saved without its waypoints. They circle the polygon, a layer at a time. */
typedef struct {
    halo_mission *mission;
    halo_route_place place;
    const json_t *polygon;
    int count;
    double distance; /* m to the left of each edge */
} scan;

static const json_t *vertex(const scan *s, int index) {
    return json_array_get(s->polygon, (index + s->count) % s->count);
}

/* m from one vertex to another. */
static void span(const scan *s, int from, int to, double north_east[2]) {
    double ends[2][2];
    read_numbers(vertex(s, from), 2, ends[0]);
    read_numbers(vertex(s, to), 2, ends[1]);
    halo_geodesy_offset(ends[0], ends[1], north_east);
}

static bool is_clockwise(const scan *s) {
    double area = 0, a[2], b[2];
    for (int i = 1; i + 1 < s->count; i++) {
        span(s, 0, i, a);
        span(s, 0, i + 1, b);
        area += a[0] * b[1] - a[1] * b[0];
    }
    return area >= 0;
}

/* Where the edges on either side of the vertex meet, once they are moved out. */
static halo_status add_corner(const scan *s, int index, double altitude) {
    halo_mission_item item = {s->place, .id = NAN, .parameters = {0, 0, 0, NAN, 0, 0, altitude}};
    read_numbers(vertex(s, index), 2, item.parameters + HALO_MISSION_X);
    double back[2], ahead[2];
    span(s, index, index - 1, back);
    span(s, index, index + 1, ahead);
    const double in = atan2(-back[1], -back[0]), out = atan2(ahead[1], ahead[0]), cosine = cos(out - in);
    if (!(1 + cosine > 2.0 / (LONGEST_MITRE * LONGEST_MITRE)) || hypot(ahead[0], ahead[1]) == 0)
        return halo_route_refuse(s->mission->draft, s->place,
                                 "the polygon's vertex %d is no place, repeats or doubles back; move it",
                                 index % s->count + 1);
    item.shift[0] = s->distance * (sin(in) + sin(out)) / (1 + cosine);
    item.shift[1] = -s->distance * (cos(in) + cos(out)) / (1 + cosine);
    return halo_mission_add(s->mission, item, HALO_MISSION_WAYPOINT, HALO_MISSION_ABOVE_HOME);
}

static halo_status add_look(const scan *s, int command, double aside_deg) {
    const halo_mission_item item = {s->place, .id = NAN, .parameters[HALO_MISSION_Z] = aside_deg};
    return halo_mission_add(s->mission, item, command, HALO_MISSION_ABOVE_HOME);
}

static halo_status read_structure_scan(halo_mission *mission, const json_t *object, halo_route_place place) {
    const json_t *camera = json_object_get(object, "CameraCalc"), *polygon = json_object_get(object, "polygon");
    const bool from_top = json_is_true(json_object_get(object, "StartFromTop"));
    const double start = number_at(object, from_top ? "StructureHeight" : "ScanBottomAlt");
    const double step = (from_top ? -1 : 1) * number_at(camera, "AdjustedFootprintFrontal");
    const double entrance = number_at(object, "EntranceAltitude"), layers = number_at(object, "Layers");
    scan s = {mission, place, polygon, (int)json_array_size(polygon), number_at(camera, "DistanceToSurface")};
    if (isnan(start + step + entrance + s.distance) || !(layers >= 1) || s.count < 3)
        return refuse_old(mission, place, "its polygon, altitudes, layers or CameraCalc");
    const double side = is_clockwise(&s) ? 1 : -1;
    s.distance *= side;
    halo_note(mission->draft->notes, "A structure scan's waypoints were worked out from its polygon and layers.");
    HALO_TRY(add_corner(&s, 0, entrance));
    HALO_TRY(add_look(&s, HALO_MISSION_LOOK_ASIDE, 90 * side));
    for (int layer = 0; layer + 1 <= layers; layer++)
        for (int i = 0; i <= s.count; i++)
            HALO_TRY(add_corner(&s, i, start + (layer + 0.5) * step));
    HALO_TRY(add_look(&s, HALO_MISSION_LOOK_AHEAD, 0));
    return add_corner(&s, 0, entrance);
}

/* Surveys and corridor scans hold their own items. */
static halo_status read_complex(halo_mission *mission, const json_t *object, int number, halo_route_place place) {
    const char *type = text_at(object, "complexItemType");
    if (strcmp(type, "StructureScan") == 0)
        return read_structure_scan(mission, object, place);
    if (strstr(type, "LandingPattern")) {
        halo_note(mission->draft->notes, "An aircraft's landing pattern was left out.");
        return HALO_OK;
    }
    const json_t *items = json_object_get(json_object_get(object, "TransectStyleComplexItem"), "Items");
    if (json_array_size(items) == 0)
        return refuse_old(mission, place, "its own list of Items");
    for (int i = 0; i < (int)json_array_size(items); i++) {
        snprintf(place.text, sizeof place.text, ": item %d, part %d", number, i + 1);
        HALO_TRY(read_simple(mission, json_array_get(items, i), place));
    }
    return HALO_OK;
}

static void note_unread(const json_t *plan, const json_t *body, halo_notes *notes) {
    const json_t *fence = json_object_get(plan, "geoFence");
    if (number_at(body, "cruiseSpeed") > 0)
        halo_note(notes,
                  "The plan's cruiseSpeed of %g m/s and its hoverSpeed were not used: QGroundControl only estimates "
                  "times with them. Legs are flown at the scenario's speed until the mission changes it.",
                  number_at(body, "cruiseSpeed"));
    if (json_array_size(json_object_get(fence, "polygons")) || json_array_size(json_object_get(fence, "polygon")) ||
        json_array_size(json_object_get(fence, "circles")))
        halo_note(notes, "The plan's geofence was left out.");
    if (json_array_size(json_object_get(json_object_get(plan, "rallyPoints"), "points")))
        halo_note(notes, "The plan's rally points were left out.");
}

/* An older .mission file is what a plan has under `mission`. */
static halo_status read_plan(halo_mission *mission, const json_t *plan) {
    const json_t *body = json_object_get(plan, "mission") ? json_object_get(plan, "mission") : plan;
    const json_t *items = json_object_get(body, "items"), *home = json_object_get(body, "plannedHomePosition");
    if (!json_is_array(items))
        return halo_route_refuse(mission->draft, halo_route_line(1), "%s",
                                 "there is no list mission.items; give a plan that QGroundControl saved");
    if (json_array_size(json_object_get(body, "complexItems")))
        return refuse_old(mission, (halo_route_place){": complexItems"}, "its own list of Items");
    read_numbers(json_is_object(home) ? json_object_get(home, "coordinate") : home, 3, mission->home);
    note_unread(plan, body, mission->draft->notes);
    for (int i = 0; i < (int)json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        halo_route_place place;
        snprintf(place.text, sizeof place.text, ": item %d", i + 1);
        HALO_TRY(strcmp(text_at(item, "type"), "ComplexItem") == 0 ? read_complex(mission, item, i + 1, place)
                                                                   : read_simple(mission, item, place));
    }
    return HALO_OK;
}

static halo_status read_json(halo_mission *mission) {
    json_error_t error;
    json_t *plan = json_loads(halo_route_first_line(mission->draft->text),
                              JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!plan && json_error_code(&error) == json_error_out_of_memory)
        return halo_out_of_memory(mission->draft->message);
    if (!plan)
        return halo_route_refuse(mission->draft, halo_route_line(error.line), "%s; %s", error.text,
                                 json_error_code(&error) == json_error_premature_end_of_input
                                     ? "the plan is cut short, so copy or save it again"
                                     : "a plan must be JSON, in UTF-8");
    const halo_status status = read_plan(mission, plan);
    json_decref(plan);
    return status;
}

halo_status halo_route_plan_read(halo_route_draft *draft) { return halo_mission_read(draft, read_json); }
