#include "io/robot/robot_file.h"

#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/robot/robot.h"
#include "io/thrust_curve.h"
#include "io/yaml_parse.h"

#include <string.h>

static bool has_thrusters(const halo_node *holder) {
    for (const halo_node *node = holder->first; node; node = node->next)
        if (strcmp(node->key, "plugin") == 0 ? halo_is_gazebo_thruster(node) || halo_is_uuv_thruster(node)
                                             : has_thrusters(node))
            return true;
    return false;
}

static const halo_node *first_lost_include(const halo_node *holder) {
    const halo_node *lost = NULL;
    for (const halo_node *node = holder->first; node && !lost; node = node->next)
        lost = strcmp(node->key, "include") == 0 ? node : first_lost_include(node);
    return lost;
}

static void refuse_empty(halo_robot *robot, const halo_node *holder, const char *problem) {
    const halo_node *lost = first_lost_include(holder);
    if (lost)
        halo_robot_refuse(robot, lost,
                          "names %.200s, which is not found, and the rest %s; give the vehicle's own model.sdf, or put "
                          "its folder beside this one or on GZ_SIM_RESOURCE_PATH",
                          halo_xml_text(lost, "uri"), problem);
    halo_robot_refuse(robot, holder, "%s", problem);
}

/* The first model with thrusters. NULL, and refused, if there is none. */
static halo_node *choose_model(halo_robot *robot, halo_node *root) {
    robot->is_urdf = strcmp(root->key, "robot") == 0;
    if (!robot->is_urdf && strcmp(root->key, "sdf") != 0)
        halo_robot_refuse(robot, root, "is XML that starts with <%.40s>; give an <sdf> model or a URDF <robot>",
                          root->key);
    if (!robot->is_urdf)
        halo_robot_expand_includes(robot, root);
    robot->world = halo_node_find(root, "world");
    halo_node *chosen = robot->is_urdf && has_thrusters(root) ? root : NULL;
    halo_names others = {0};
    HALO_XML_EACH(model, robot->world ? robot->world : root, "model") {
        if (chosen || !has_thrusters(model))
            halo_names_add(&others, halo_xml_text(model, "name"));
        else
            chosen = model;
    }
    if (!chosen)
        refuse_empty(robot, root, "has no thruster plugin of gz-sim or UUV Simulator");
    else if (others.count > 0)
        halo_robot_note(robot, "The vehicle is the model %.60s. These are left out: %s.", halo_xml_text(chosen, "name"),
                        others.text);
    return robot->status == HALO_OK ? chosen : NULL;
}

static halo_part *heavier(halo_part *first, halo_part *second) {
    return !first || (second && second->mass > first->mass) ? second : first;
}

/* The heaviest link that has hydrodynamics or, if none has, the heaviest of all. */
static halo_part *choose_hull(halo_robot *robot) {
    halo_part *wet = NULL, *heaviest = NULL;
    HALO_ROBOT_EACH(link, robot, "link") {
        link->mass = halo_link_mass(robot, link);
        heaviest = heavier(heaviest, link);
    }
    if (!heaviest)
        refuse_empty(robot, robot->parts->node, "has no link");
    HALO_ROBOT_EACH(plugin, robot, "plugin") {
        if (halo_is_gazebo_hydrodynamics(plugin->node))
            wet = heavier(wet, halo_robot_named(robot, plugin, plugin->node, "link_name", "link"));
        HALO_XML_EACH(entry, halo_is_uuv_object(plugin->node) ? plugin->node : NULL, "link")
            wet = heavier(wet, halo_robot_named(robot, plugin, entry, "name", "link"));
    }
    return wet ? wet : heaviest;
}

static const struct {
    bool (*is)(const halo_node *plugin);
    void (*read)(halo_robot *robot, const halo_part *plugin);
} PLUGINS[] = {
    {halo_is_uuv_object, halo_uuv_read_object},
    {halo_is_uuv_thruster, halo_uuv_read_thruster},
    {halo_is_gazebo_hydrodynamics, halo_gazebo_read_hydrodynamics},
    {halo_is_gazebo_thruster, halo_gazebo_read_thruster},
};

static void read_plugins(halo_robot *robot) {
    bool has_buoyancy = false;
    HALO_ROBOT_EACH(plugin, robot, "plugin") {
        has_buoyancy |= halo_is_uuv_object(plugin->node);
        for (int i = 0; i < HALO_COUNT(PLUGINS) && !plugin->read && robot->status == HALO_OK; i++)
            if (PLUGINS[i].is(plugin->node)) {
                PLUGINS[i].read(robot, plugin);
                plugin->read = true;
            }
    }
    if (!has_buoyancy)
        halo_gazebo_read_buoyancy(robot);
    if (robot->vehicle.thruster_count == 0)
        refuse_empty(robot, robot->parts->node, "has no thruster plugin among its own");
}

static void set_buoyancy(halo_robot *robot) {
    halo_vehicle *vehicle = &robot->vehicle;
    if (vehicle->volume != 0) {
        put3(vehicle->center_of_buoyancy, scale3(1 / vehicle->volume, robot->volume_moment));
        return;
    }
    vehicle->volume = vehicle->mass / vehicle->water_density;
    const double height = 0.05 * cbrt(vehicle->volume);
    put3(vehicle->center_of_buoyancy, add3(splat3(vehicle->center_of_gravity), (vec3){0, 0, -height}));
    halo_robot_note(robot,
                    "It gives the hull no volume, or only a mesh's, which is not read. It is taken to be neutral, with "
                    "its centre of buoyancy %.2g m above that of gravity. Give your volume and center_of_buoyancy.",
                    height);
}

static void note_missing_terms(halo_robot *robot) {
    const halo_vehicle *vehicle = &robot->vehicle;
    halo_names free_axes = {0};
    double added = 0;
    for (int i = 0; i < 6; i++) {
        added += vehicle->added_mass[i][i];
        if (vehicle->linear_drag[i][i] + vehicle->quadratic_drag[i] == 0)
            halo_names_add(&free_axes, halo_axis_names[i]);
    }
    if (added == 0)
        halo_robot_note(robot, "The added mass is zero, as it often is since Gazebo is unstable with it. A real hull "
                               "responds more slowly: give your added_mass, or fit it with identify.");
    if (free_axes.count > 0)
        halo_robot_note(robot, "It has no drag in %s.", free_axes.text);
    if (robot->angles_mended)
        halo_robot_note(robot, "Angles within 0.002 rad of a multiple of pi/4, such as 3.142, are taken as exact.");
}

static bool is_fin(const halo_node *plugin) {
    return halo_plugin_is(plugin, "liftdrag") || halo_plugin_is(plugin, "lift-drag") ||
           halo_node_find(plugin, "liftdrag");
}

/* UUV Simulator fixes its sensors by joints whose limits are equal. */
static bool can_move(const halo_node *joint) {
    const char *lower = halo_xml_text(joint, "limit.lower");
    return strcmp(halo_xml_text(joint, "type"), "fixed") != 0 &&
           !(*lower && strcmp(lower, halo_xml_text(joint, "limit.upper")) == 0);
}

static void note_dropped_parts(halo_robot *robot) {
    halo_names fins = {0}, plugins = {0}, joints = {0}, includes = {0}, edited = {0};
    HALO_ROBOT_EACH(plugin, robot, "plugin") {
        if (is_fin(plugin->node))
            halo_names_add(&fins, halo_xml_text(plugin->node, "link_name"));
        else if (!plugin->read)
            halo_names_add(&plugins, halo_xml_text(plugin->node, "filename"));
    }
    HALO_ROBOT_EACH(joint, robot, "joint")
        if (!joint->read && can_move(joint->node))
            halo_names_add(&joints, joint->name);
    HALO_ROBOT_EACH(include, robot, "include")
        halo_names_add(&includes, halo_xml_text(include->node, "uri"));
    HALO_ROBOT_EACH(model, robot, "model")
        if (halo_node_find(model->node, "experimental:params"))
            halo_names_add(&edited, model->name);
    if (fins.count > 0)
        halo_robot_note(robot, "Fins are dropped, with their lift and drag, so only the thrusters steer: %s.",
                        fins.text);
    if (joints.count > 0)
        halo_robot_note(robot, "These joints are held at zero: %s.", joints.text);
    if (includes.count > 0)
        halo_robot_note(robot, "These includes are not found, so their mass, volume and thrusters are missing: %s.",
                        includes.text);
    if (edited.count > 0)
        halo_robot_note(robot, "The experimental:params of %s are not applied.", edited.text);
    if (plugins.count > 0)
        halo_robot_note(robot, "These plugins are not read: %s.", plugins.text);
}

/* Drops the rounding errors of the changes of frame. */
static void tidy(void *numbers, size_t size) {
    for (double *number = numbers; size > 0; number++, size -= sizeof *number)
        *number = fabs(*number) < 1e-11 ? 0 : halo_rounded(*number, 9);
}

static void tidy_vehicle(halo_vehicle *v) {
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < i; j++)
            v->added_mass[i][j] = v->added_mass[j][i];
    for (const halo_key *key = halo_vehicle_keys; key->name; key++)
        if (key->type == HALO_KEY_NUMBER || key->type == HALO_KEY_VECTOR || key->type == HALO_KEY_MATRIX)
            tidy((char *)v + key->offset, key->size);
    for (halo_thruster *t = v->thrusters; t < v->thrusters + v->thruster_count; t++) {
        tidy(t->position, sizeof t->position);
        tidy(t->direction, sizeof t->direction);
        tidy(&t->forward, sizeof t->forward);
        tidy(&t->reverse, sizeof t->reverse);
    }
}

static halo_status convert(halo_robot *robot, halo_node *root) {
    halo_vehicle *vehicle = &robot->vehicle;
    HALO_TRY(halo_keys_set_defaults(halo_vehicle_keys, vehicle, robot->message));
    HALO_TRY(halo_keys_set_defaults(halo_thruster_keys, &robot->usual_thruster, robot->message));
    halo_node *model = choose_model(robot, root);
    HALO_TRY(robot->status);
    halo_robot_gather(robot, model);
    halo_part *hull = choose_hull(robot);
    HALO_TRY(robot->status);
    halo_robot_set_hull(robot, hull);
    halo_robot_weigh(robot);
    read_plugins(robot);
    set_buoyancy(robot);
    note_missing_terms(robot);
    note_dropped_parts(robot);
    tidy_vehicle(vehicle);
    if (*robot->parts->name)
        halo_copy_ascii(vehicle->name, sizeof vehicle->name, robot->parts->name);
    return robot->status;
}

/* The keys are checked as any vehicle's are, and a fault in them is laid at the hull's line. */
static halo_status write_keys(const halo_robot *robot, halo_forest *forest, halo_node **keys) {
    const halo_node *hull = robot->hull->node;
    halo_text yaml = {0};
    halo_keys_write(halo_vehicle_keys, &robot->vehicle, (halo_yaml_style){0}, &yaml);
    const halo_status status =
        yaml.failed ? halo_out_of_memory(robot->message)
                    : halo_yaml_parse(forest, halo_forest_source(forest, hull->source->name, HALO_FROM_FILE), yaml.data,
                                      yaml.size, keys, robot->message);
    halo_text_free(&yaml);
    HALO_TRY(status);
    halo_node_move_to_line(*keys, hull->line);
    (*keys)->is_document = true;
    return HALO_OK;
}

halo_status halo_robot_file_read(halo_forest *forest, const char *path, const halo_text *xml, halo_node **keys,
                                 halo_notes *notes, halo_message *message) {
    halo_forest elements = {0};
    halo_node *root = NULL;
    halo_robot *robot = HALO_TAKE(&elements.arena, halo_robot, 1);
    halo_status status = robot ? halo_xml_parse(&elements, path, xml, &root, message) : halo_out_of_memory(message);
    if (status == HALO_OK) {
        robot->forest = &elements;
        robot->path = path;
        robot->notes = notes;
        robot->message = message;
        status = convert(robot, root);
    }
    if (status == HALO_OK)
        status = write_keys(robot, forest, keys);
    halo_arena_free(&elements.arena);
    return status;
}
