#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/layers.h"
#include "io/route_file.h"
#include "io/scenario_file.h"
#include "io/vehicle_check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RANDOM_EPISODES = 50 };

static bool is_users(const halo_node *node) { return node && node->source->origin != HALO_FROM_STOCK; }
static bool varies(const double range[2]) { return range[0] != range[1]; }

static bool is_random(const halo_scenario *s) {
    const halo_current_settings *current = &s->current;
    const bool flows = current->speed[1] > 0 || current->swing > 0;
    return (s->route.point_count == 0 && (s->route.turn_deg > 0 || s->route.climb_deg > 0)) || varies(s->mass_scale) ||
           (flows && (varies(current->speed) || varies(current->bearing_deg) || varies(current->dip_deg))) ||
           (s->obstacles.at_count > 0 && s->obstacles.jitter > 0);
}

static halo_status complete_route(halo_scenario *scenario, const halo_node *tree, halo_message *message) {
    const halo_node *file = halo_node_find(tree, "route.file");
    if (file) {
        halo_path path;
        HALO_TRY(halo_layers_path(file, &path, message));
        HALO_TRY(halo_route_file_read(path.text, scenario, message));
    } else if (scenario->route.point_count == 1) {
        return halo_node_refuse(halo_node_find(tree, "route.points"), message, "has one point; give at least two");
    }
    /* A stock time limit suits only the stock route at the stock speed. */
    if (!is_users(halo_node_find(tree, "limits.time")) &&
        (scenario->route.point_count > 0 || is_users(halo_node_find(tree, "route.length")) ||
         is_users(halo_node_find(tree, "speed"))))
        scenario->limits.time = 0;
    return HALO_OK;
}

static halo_status complete_obstacles(halo_obstacle_settings *obstacles, const halo_node *tree, halo_message *message) {
    if (obstacles->at_count + obstacles->sphere_count > HALO_MAX_SPHERES)
        return halo_node_refuse(halo_node_find(tree, "obstacles.spheres"), message,
                                "and obstacles.at give %d spheres; give at most %d together",
                                obstacles->at_count + obstacles->sphere_count, HALO_MAX_SPHERES);
    halo_plane *plane = obstacles->planes;
    for (const halo_node *node = halo_node_find(tree, "obstacles.planes.1"); node; node = node->next, plane++)
        HALO_TRY(halo_direction_normalise(plane->normal, halo_node_find(node, "normal"), message));
    return HALO_OK;
}

static halo_status read_keys(const halo_node *tree, halo_scenario *scenario, halo_message *message) {
    HALO_TRY(halo_keys_set_defaults(halo_scenario_keys, scenario, message));
    const halo_scenario defaults = *scenario;
    HALO_TRY(halo_keys_read(halo_scenario_keys, tree, scenario, &scenario->memory, message));
    HALO_TRY(halo_vehicle_complete(&scenario->vehicle, halo_node_find(tree, "vehicle"), scenario->step, message));
    HALO_TRY(complete_route(scenario, tree, message));
    HALO_TRY(complete_obstacles(&scenario->obstacles, tree, message));
    return halo_keys_check_effect(halo_scenario_keys, tree, scenario, &defaults, message);
}

static void record_setting(halo_scenario *scenario, const char *setting) {
    const size_t length = strcspn(setting, "=");
    char *path = HALO_TAKE(&scenario->memory, char, length + 1);
    if (path) {
        halo_lower_case(memcpy(path, setting, length));
        scenario->settings[scenario->setting_count++] = path;
    }
}

static halo_status record_changes(halo_scenario *scenario, const halo_scenario_changes *changes,
                                  halo_message *message) {
    scenario->settings = HALO_TAKE(&scenario->memory, char *, changes->setting_count + 2);
    if (!scenario->settings)
        return halo_out_of_memory(message);
    if (changes->vehicle)
        record_setting(scenario, "vehicle");
    if (changes->route)
        record_setting(scenario, "route.file");
    for (int i = 0; i < changes->setting_count; i++)
        record_setting(scenario, changes->settings[i]);
    return scenario->memory.failed ? halo_out_of_memory(message) : HALO_OK;
}

static void note_short_time_limit(halo_scenario *scenario) {
    const halo_route *drawn = &scenario->drawn;
    const double needed = drawn->samples ? drawn->goal * drawn->period : scenario->route.length / scenario->cruise;
    if (scenario->limits.time > 0 && halo_scenario_time_limit(scenario, drawn) < needed)
        halo_note(&scenario->notes,
                  "The route takes %.0f s, so limits.time ends each episode early. Set it to 0 to fly all of it.",
                  needed);
}

/* The planner's refusals name no file. They are about the vehicle until it has a cruising speed, and then the route. */
static halo_status prepare(const halo_node *tree, halo_scenario *scenario, halo_message *message) {
    if (isnan(scenario->water_density))
        scenario->water_density = scenario->vehicle.water_density;
    if (scenario->episodes == 0)
        scenario->episodes = is_random(scenario) ? RANDOM_EPISODES : 1;
    const halo_status status = halo_scenario_prepare(scenario, message);
    if (status == HALO_OK)
        note_short_time_limit(scenario);
    if (status != HALO_BAD_INPUT)
        return status;
    const halo_message cause = *message;
    const halo_node *file = halo_node_find(tree, "route.file");
    if (file && scenario->cruise > 0)
        return halo_refuse(message, "%.400s: %s", file->text, cause.text);
    const bool drawn = scenario->route.point_count > 0 && scenario->cruise > 0;
    return halo_node_refuse(halo_node_find(tree, drawn ? "route.points" : "vehicle"), message, "cannot be flown: %s",
                            cause.text);
}

halo_status halo_scenario_read_keys(const char *name, halo_scenario *scenario, halo_message *message) {
    *scenario = (halo_scenario){0};
    halo_forest forest = {0};
    halo_node *tree = NULL;
    halo_status status = halo_layers_scenario(&forest, name, NULL, NULL, &tree, message);
    if (status == HALO_OK)
        status = read_keys(tree, scenario, message);
    halo_arena_free(&forest.arena);
    return status;
}

static halo_status build(halo_forest *forest, const char *name, const char *yaml, const halo_scenario_changes *changes,
                         halo_scenario *scenario, halo_message *message) {
    halo_node *tree = NULL;
    HALO_TRY(halo_layers_scenario(forest, name, yaml, changes, &tree, message));
    HALO_TRY(read_keys(tree, scenario, message));
    if (changes)
        HALO_TRY(record_changes(scenario, changes, message));
    return prepare(tree, scenario, message);
}

static halo_status load(const char *name, const char *yaml, const halo_scenario_changes *changes,
                        halo_scenario **scenario, halo_message *message) {
    *scenario = calloc(1, sizeof **scenario);
    if (!*scenario)
        return halo_out_of_memory(message);
    halo_forest forest = {0};
    const halo_status status = build(&forest, name, yaml, changes, *scenario, message);
    halo_arena_free(&forest.arena);
    if (status != HALO_OK) {
        halo_scenario_free(*scenario);
        *scenario = NULL;
    }
    return status;
}

halo_status halo_scenario_load(const char *name, const halo_scenario_changes *changes, halo_scenario **scenario,
                               halo_message *message) {
    return load(name, NULL, changes, scenario, message);
}

halo_status halo_scenario_parse(const char *name, const char *yaml, halo_scenario **scenario, halo_message *message) {
    return load(name, yaml, NULL, scenario, message);
}

void halo_scenario_free(halo_scenario *scenario) {
    if (scenario)
        halo_arena_free(&scenario->memory);
    free(scenario);
}

int halo_scenario_thrusters(const halo_scenario *scenario) { return scenario->vehicle.thruster_count; }
