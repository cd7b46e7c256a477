/* A route as YAML: our own `route`, or UUV Simulator's waypoints (uuv_waypoints/waypoint_set.py). */
#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/route/draft.h"
#include "io/yaml_parse.h"
#include "sim/planner/planner_parts.h"

#include <string.h>

typedef struct {
    double point[3], max_forward_speed, heading;
    bool use_fixed_heading;
} uuv_waypoint;

enum { EAST_NORTH_UP, NORTH_EAST_DOWN };

typedef struct {
    int inertial_frame_id, count;
    uuv_waypoint *waypoints;
} uuv_route;

static const halo_key uuv_waypoint_keys[] = {
    {HALO_KEY(uuv_waypoint, point), .unit = "m", HALO_WITHIN(-1e8, 1e8), .help = "Position, as [x, y, z]"},
    {HALO_KEY(uuv_waypoint, max_forward_speed), .unit = "m/s", HALO_WITHIN(0, 20), .fallback = "0",
     .help = "On the leg that ends here"},
    {HALO_KEY(uuv_waypoint, heading), .unit = "rad", HALO_WITHIN(-2.01 * HALO_PI, 2.01 * HALO_PI), .fallback = "0",
     .help = "In radians, not degrees"},
    {HALO_KEY(uuv_waypoint, use_fixed_heading), .fallback = "false"},
    {0},
};

static const halo_key uuv_keys[] = {
    {HALO_KEY_AS(CHOICE, uuv_route, inertial_frame_id), .choices = (const char *const[]){"world", "world_ned", NULL},
     .fallback = "world"},
    {HALO_KEY_ITEMS(uuv_route, waypoints, count, HALO_MAX_WAYPOINTS), .allocated = true, .members = uuv_waypoint_keys,
     .help = "The route's points"},
    {0},
};

typedef struct {
    halo_route_draft *draft;
    halo_forest forest;
    char unread[200]; /* keys, each after a space and before a comma */
} reader;

/* Takes a key out of its mapping, to be named in a note. */
static void pass_over(reader *r, halo_node *node) {
    char key[60], name[64];
    halo_copy_ascii(key, sizeof key, node->key);
    snprintf(name, sizeof name, " %s,", key);
    const size_t length = strlen(r->unread);
    if (!strstr(r->unread, name) && length + strlen(name) < sizeof r->unread)
        memcpy(r->unread + length, name, strlen(name) + 1);
    halo_node_take(node->parent, node->key);
}

static void pass_over_unknown(reader *r, halo_node *mapping, const halo_key *keys) {
    for (halo_node *node = mapping->first; node && mapping->kind == HALO_MAPPING; node = node->next)
        if (!halo_key_named(keys, node->key))
            pass_over(r, node);
}

static halo_status add_uuv_point(halo_route_draft *draft, const uuv_waypoint *given, int frame, int line) {
    const double *xyz = given->point, angle = given->heading / HALO_DEGREE;
    const bool ned = frame == NORTH_EAST_DOWN;
    halo_waypoint point = {xyz[!ned], xyz[ned], ned ? xyz[2] : -xyz[2], .speed = given->max_forward_speed};
    if (given->use_fixed_heading)
        point.heading_deg = ned ? angle : 90 - angle;
    else
        point.heading_deg = halo_route_heading_off_track(draft, &point, ned ? angle : -angle);
    if (!given->use_fixed_heading && angle != 0)
        halo_note(draft->notes, "A heading without use_fixed_heading is added to the direction of the leg that ends "
                                "at its waypoint.");
    return halo_route_add(draft, halo_route_line(line), point);
}

static halo_status read_uuv(reader *r, halo_node *tree) {
    halo_route_draft *draft = r->draft;
    pass_over_unknown(r, tree, uuv_keys);
    const halo_node *first = halo_node_find(tree, "waypoints.1");
    for (halo_node *item = halo_node_find(tree, "waypoints.1"); item; item = item->next)
        pass_over_unknown(r, item, uuv_waypoint_keys);
    uuv_route route = {0};
    HALO_TRY(halo_keys_read(uuv_keys, tree, &route, &r->forest.arena, draft->message));
    if (!halo_node_find(tree, "inertial_frame_id"))
        halo_note(draft->notes, "The waypoints name no inertial_frame_id, so they were taken as east, north, up.");
    for (int i = 0; i < route.count && first; i++, first = first->next)
        HALO_TRY(add_uuv_point(draft, &route.waypoints[i], route.inertial_frame_id, first->line));
    return HALO_OK;
}

static halo_status adopt_origin(halo_route_draft *draft, const halo_route_settings *route, const halo_node *node) {
    const double origin[2] = {route->origin_latitude_deg, route->origin_longitude_deg};
    if (isnan(origin[0]) && isnan(origin[1]))
        return HALO_OK;
    if (isnan(origin[0] + origin[1]))
        return halo_node_refuse(node, draft->message, "has half an origin; give its latitude and its longitude");
    if (!isnan(draft->origin_deg[0]) && (draft->origin_deg[0] != origin[0] || draft->origin_deg[1] != origin[1]))
        return halo_node_refuse(node, draft->message, "has an origin, and the scenario has another; keep one");
    memcpy(draft->origin_deg, origin, sizeof origin);
    return HALO_OK;
}

/* How a route is flown is the scenario's business, so only the points and their origin are taken. */
static halo_status read_ours(reader *r, halo_node *tree) {
    halo_route_draft *draft = r->draft;
    halo_node *group = halo_node_find(tree, "route") ? halo_node_find(tree, "route") : tree;
    for (halo_node *node = tree->first; node && group != tree; node = node->next)
        if (node != group)
            pass_over(r, node);
    const halo_key *keys = halo_key_named(halo_scenario_keys, "route")->members;
    halo_route_settings route = {0};
    HALO_TRY(halo_keys_set_defaults(keys, &route, draft->message));
    HALO_TRY(halo_keys_read(keys, group, &route, &r->forest.arena, draft->message));
    if (route.point_count == 0)
        return halo_node_refuse(group, draft->message, "has no points; list them, each as [north, east, down]");
    for (halo_node *node = group->first; node; node = node->next)
        if (strcmp(node->key, "points") != 0 && strncmp(node->key, "origin_", strlen("origin_")) != 0)
            pass_over(r, node);
    HALO_TRY(adopt_origin(draft, &route, group));
    const halo_route_place place = halo_route_line(group->line);
    for (int i = 0; i < route.point_count; i++)
        HALO_TRY(halo_route_add(draft, place, route.points[i]));
    return HALO_OK;
}

static halo_status read_tree(reader *r) {
    halo_route_draft *draft = r->draft;
    const halo_source source = {draft->path, HALO_FROM_FILE};
    halo_node *tree = NULL;
    HALO_TRY(halo_yaml_parse(&r->forest, &source, draft->text->data, draft->text->size, &tree, draft->message));
    if (tree->kind == HALO_SEQUENCE) {
        halo_node *list = tree;
        tree = halo_forest_node(&r->forest, HALO_MAPPING, &source, list->line);
        if (!tree)
            return halo_out_of_memory(draft->message);
        list->key = "waypoints";
        halo_node_append(tree, list);
    }
    return halo_node_find(tree, "route") || halo_node_find(tree, "points") ? read_ours(r, tree) : read_uuv(r, tree);
}

halo_status halo_route_yaml_read(halo_route_draft *draft) {
    reader r = {.draft = draft};
    const halo_status status = read_tree(&r);
    if (*r.unread)
        halo_note(draft->notes, "These keys of the route's file were not read:%.*s.", (int)strlen(r.unread) - 1,
                  r.unread);
    halo_arena_free(&r.forest.arena);
    return status;
}
