#include "io/file_keys.h"
#include "io/glider_file.h"
#include "io/keys_read.h"
#include "io/layers.h"
#include "io/route/route_file.h"
#include "io/scenario_file.h"
#include "io/vehicle_check.h"
#include "sim/line.h"
#include "sim/task.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_users(const halo_node *node) { return node && node->source->origin != HALO_FROM_STOCK; }

static halo_status complete_route(halo_scenario *scenario, const halo_node *tree, halo_message *message) {
    const halo_node *file = halo_node_find(tree, "route.file");
    if (isnan(scenario->route.origin_latitude_deg) != isnan(scenario->route.origin_longitude_deg))
        return halo_node_refuse(halo_node_find(tree, "route"), message,
                                "has half an origin; give both origin_latitude_deg and origin_longitude_deg");
    if (file) {
        halo_path path;
        HALO_TRY(halo_layers_path(file, &path, message));
        HALO_TRY(halo_route_file_read(path.text, scenario, message));
    } else if (scenario->route.point_count == 1 && scenario->route.points->dwell == 0) {
        return halo_node_refuse(halo_node_find(tree, "route.points"), message,
                                "has one point; give at least two, or a dwell to hover there");
    }
    /* A stock time limit suits only the stock route at the stock speed. */
    if (!is_users(halo_node_find(tree, "limits.time")) &&
        (scenario->route.point_count > 0 || is_users(halo_node_find(tree, "route.length")) ||
         is_users(halo_node_find(tree, "speed"))))
        scenario->limits.time = 0;
    /* A stock scenario scales its own current to the vehicle, not one that the user asks for. */
    if (!is_users(halo_node_find(tree, "current.most_share")) &&
        (is_users(halo_node_find(tree, "current.speed")) || is_users(halo_node_find(tree, "current.speed.2"))))
        scenario->current.most_share = 0;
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

/* The first value within the node that a user gave; NULL if there is none. */
static const halo_node *users_part(const halo_node *node) {
    if (!node || node->kind != HALO_MAPPING)
        return is_users(node) ? node : NULL;
    const halo_node *part = NULL;
    for (const halo_node *child = node->first; child && !part; child = child->next)
        part = users_part(child);
    return part;
}

/* Keys of other tasks are dropped if a stock file gave them. */
static halo_status refuse_other_tasks(const halo_key *own, halo_node *tree, int task, halo_message *message) {
    for (const halo_key *key = halo_scenario_keys; key->name; key++) {
        const halo_node *node = halo_key_named(own, key->name) ? NULL : halo_node_find(tree, key->name);
        const halo_node *given = users_part(node);
        if (given)
            return halo_node_refuse(given, message, "has no meaning in the task %s; remove it", halo_task_names[task]);
        if (node)
            halo_node_take(tree, key->name);
    }
    return HALO_OK;
}

/* The task decides which keys there are, and their defaults. */
static halo_status read_task(halo_node *tree, halo_scenario *scenario, halo_task_keys *own, halo_message *message) {
    const halo_node *node = halo_node_find(tree, "task");
    HALO_TRY(halo_keys_set_defaults(halo_scenario_keys, scenario, message));
    if (node)
        HALO_TRY(halo_key_read(halo_key_named(halo_scenario_keys, "task"), node, scenario, message));
    const int task = scenario->task;
    *own = halo_task_keys_of(task);
    HALO_TRY(halo_keys_set_defaults(own->keys, scenario, message));
    scenario->task = task;
    return refuse_other_tasks(own->keys, tree, task, message);
}

static halo_status check_kind_of_vehicle(const halo_node *vehicle, int task, halo_message *message) {
    if (!vehicle || halo_node_is_glider(vehicle) == (task == HALO_TASK_GLIDER))
        return HALO_OK;
    if (task == HALO_TASK_GLIDER)
        return halo_node_refuse(vehicle, message, "is not a glider; give one whose file says model: glider");
    return halo_node_refuse(vehicle, message, "is a glider, and the task %s needs thrusters; fly it in glider-field",
                            halo_task_names[task]);
}

/* Code that serves every task reads only these members of `vehicle`. */
static halo_status complete_glider(halo_scenario *scenario, const halo_node *tree, halo_message *message) {
    memcpy(scenario->vehicle.name, scenario->glider.name, sizeof scenario->vehicle.name);
    scenario->vehicle.water_density = scenario->glider.water_density;
    scenario->vehicle.thruster_count = 2;
    return halo_glider_check(&scenario->glider, halo_node_find(tree, "vehicle"), message);
}

/* What keys leave to be done with their files at hand. */
static halo_status complete(halo_scenario *scenario, const halo_node *tree, halo_message *message) {
    if (scenario->task == HALO_TASK_GLIDER)
        return complete_glider(scenario, tree, message);
    if (HALO_THRUSTER_TASKS >> scenario->task & 1)
        HALO_TRY(halo_vehicle_complete(&scenario->vehicle, halo_node_find(tree, "vehicle"), scenario->step, message));
    if (scenario->task == HALO_TASK_LINE)
        halo_line_choose_thrusters(scenario);
    if (scenario->task == HALO_TASK_TRACK) {
        HALO_TRY(complete_route(scenario, tree, message));
        HALO_TRY(complete_obstacles(&scenario->obstacles, tree, message));
    }
    return HALO_OK;
}

static halo_status read_keys(halo_node *tree, halo_scenario *scenario, halo_message *message) {
    halo_task_keys own;
    HALO_TRY(read_task(tree, scenario, &own, message));
    HALO_TRY(check_kind_of_vehicle(halo_node_find(tree, "vehicle"), scenario->task, message));
    const halo_scenario defaults = *scenario;
    HALO_TRY(halo_keys_read(own.keys, tree, scenario, &scenario->memory, message));
    HALO_TRY(complete(scenario, tree, message));
    return halo_keys_check_effect(own.keys, tree, scenario, &defaults, message);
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

/* Puts the place of the key that the task refused before its message. */
static halo_status place_refusal(const halo_node *tree, const halo_scenario *scenario, halo_message *message) {
    const halo_message cause = *message;
    const char *key = scenario->culprit;
    if (!*key)
        return HALO_BAD_INPUT;
    const halo_node *node = halo_node_find(tree, key), *file = halo_node_find(tree, "route.file");
    if (file && strcmp(key, "route.points") == 0)
        return halo_refuse(message, "%.400s: the route %s", file->text, cause.text);
    if (node && scenario->culprit_character > 0) {
        halo_node_blame_character(node, scenario->culprit_character, message, cause.text);
        return HALO_BAD_INPUT;
    }
    if (node)
        return halo_node_refuse(node, message, "%s", cause.text);
    return halo_refuse(message, "%.400s: %s %s", tree->source->name, key, cause.text);
}

static halo_status prepare(const halo_node *tree, halo_scenario *scenario, halo_message *message) {
    const halo_task *task = halo_task_of(scenario);
    if (isnan(scenario->water_density))
        scenario->water_density = scenario->vehicle.water_density;
    halo_status status =
        HALO_THRUSTER_TASKS >> scenario->task & 1 ? halo_conditions_prepare(scenario, message) : HALO_OK;
    if (status == HALO_OK)
        status = task->prepare(scenario, message);
    if (status == HALO_OK && scenario->episodes == 0)
        scenario->episodes = task->episodes(scenario);
    return status == HALO_BAD_INPUT ? place_refusal(tree, scenario, message) : status;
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

halo_status halo_scenario_parse_changed(const char *name, const char *yaml, const halo_scenario_changes *changes,
                                        halo_scenario **scenario, halo_message *message) {
    *scenario = calloc(1, sizeof **scenario);
    if (!*scenario)
        return halo_out_of_memory(message);
    halo_forest forest = {.notes = &(*scenario)->notes};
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
    return halo_scenario_parse_changed(name, NULL, changes, scenario, message);
}

halo_status halo_scenario_parse(const char *name, const char *yaml, halo_scenario **scenario, halo_message *message) {
    return halo_scenario_parse_changed(name, yaml, NULL, scenario, message);
}

void halo_scenario_free(halo_scenario *scenario) {
    if (scenario)
        halo_arena_free(&scenario->memory);
    free(scenario);
}

int halo_scenario_thrusters(const halo_scenario *scenario) { return scenario->vehicle.thruster_count; }
