/* A robot's parts, their names, and where they lie. SDF poses follow SDFormat 1.7's frame semantics, which agree with
 * those of earlier versions. */
#include "io/robot/robot.h"

#include <stdio.h>
#include <string.h>

static bool has_tag(const halo_node *node, const char *tag) {
    return node->kind == HALO_MAPPING && strcmp(node->key, tag) == 0;
}

/* The model in which the names that a model holds are known. */
static halo_part *scope_within(halo_part *model) {
    return model->model && halo_xml_is_true(model->node, "merge") ? model->scope : model;
}

static halo_part *add_part(halo_robot *robot, halo_node *node, halo_part *model) {
    if (robot->part_count == HALO_MAX_ROBOT_PARTS) {
        halo_robot_refuse(robot, node, "is past the limit of %d links, joints, frames and plugins",
                          HALO_MAX_ROBOT_PARTS);
        return NULL;
    }
    halo_part *part = &robot->parts[robot->part_count++];
    *part = (halo_part){
        .node = node, .name = halo_xml_text(node, "name"), .model = model, .scope = model ? scope_within(model) : NULL};
    return part;
}

static void gather(halo_robot *robot, const halo_node *holder, halo_part *model) {
    for (halo_node *node = holder->first; node && robot->status == HALO_OK; node = node->next) {
        if (has_tag(node, "model")) {
            halo_part *inner = add_part(robot, node, model);
            gather(robot, node, inner);
        } else if (has_tag(node, "gazebo")) {
            HALO_XML_EACH(plugin, node, "plugin")
                add_part(robot, plugin, model);
        } else if (has_tag(node, "link") || has_tag(node, "joint") || has_tag(node, "frame") ||
                   has_tag(node, "plugin") || has_tag(node, "include")) {
            add_part(robot, node, model);
        }
    }
}

void halo_robot_gather(halo_robot *robot, halo_node *model) {
    robot->part_count = 0;
    halo_part *outermost = add_part(robot, model, NULL);
    outermost->pose = HALO_SAME_POSE;
    outermost->placed = true;
    gather(robot, model, outermost);
}

halo_part *halo_robot_next(halo_robot *robot, halo_part *after, const char *tag) {
    for (halo_part *part = after ? after + 1 : robot->parts; part < robot->parts + robot->part_count; part++)
        if (has_tag(part->node, tag))
            return part;
    return NULL;
}

/* `name` may lead through nested models, as "arm::wrist" does. Without a tag, any part that has a frame will do. */
static halo_part *find(halo_robot *robot, halo_part *model, const char *name, const char *tag) {
    if (!tag && strcmp(name, "__model__") == 0)
        return model;
    const halo_part *scope = scope_within(model);
    const char *colons = strstr(name, "::");
    halo_part *inner = NULL;
    for (halo_part *part = robot->parts; part < robot->parts + robot->part_count; part++) {
        if (part->scope != scope)
            continue;
        if (strcmp(part->name, name) == 0 && (tag ? has_tag(part->node, tag) : !has_tag(part->node, "plugin")))
            return part;
        if (colons && has_tag(part->node, "model") && strncmp(part->name, name, (size_t)(colons - name)) == 0 &&
            !part->name[colons - name] && scope_within(part) == part)
            inner = part;
    }
    return inner ? find(robot, inner, colons + 2, tag) : NULL;
}

halo_part *halo_robot_named(halo_robot *robot, const halo_part *user, const halo_node *node, const char *path,
                            const char *tag) {
    if (robot->status != HALO_OK)
        return NULL;
    const halo_node *name = halo_node_find(node, path);
    halo_part *part = name ? find(robot, user->model, name->text, tag) : NULL;
    if (!name)
        halo_robot_refuse(robot, node, "lacks %s; add it", path);
    else if (!part)
        halo_robot_refuse(robot, name, "is \"%.80s\", but the model has no %s of that name", name->text,
                          tag ? tag : "frame");
    return part;
}

/* The frame that the element's pose names, else `usual`. Before SDFormat 1.7 the attribute was called frame. */
static halo_part *pose_base(halo_robot *robot, const halo_part *user, const halo_node *element, halo_part *usual) {
    const char *path = *halo_xml_text(element, "pose.frame") ? "pose.frame" : "pose.relative_to";
    return *halo_xml_text(element, path) ? halo_robot_named(robot, user, element, path, NULL) : usual;
}

static halo_part *sdf_base(halo_robot *robot, const halo_part *part) {
    halo_part *base = pose_base(robot, part, part->node, NULL);
    if (base)
        return base;
    if (has_tag(part->node, "joint"))
        return halo_robot_named(robot, part, part->node, "child", NULL);
    return *halo_xml_text(part->node, "attached_to") ? halo_robot_named(robot, part, part->node, "attached_to", NULL)
                                                     : part->model;
}

static halo_part *urdf_base(halo_robot *robot, const halo_part *part) {
    if (has_tag(part->node, "joint"))
        return halo_robot_named(robot, part, part->node, "parent.link", "link");
    HALO_ROBOT_EACH(joint, robot, "joint")
        if (strcmp(halo_xml_text(joint->node, "child.link"), part->name) == 0)
            return joint;
    return part->model;
}

static halo_pose place(halo_robot *robot, halo_part *part) {
    if (part && part->placing)
        halo_robot_refuse(robot, part->node, "\"%.80s\" is placed relative to itself, through other frames; mend that",
                          part->name);
    if (!part || robot->status != HALO_OK)
        return HALO_SAME_POSE;
    if (part->placed)
        return part->pose;
    if (*halo_xml_text(part->node, "placement_frame"))
        halo_robot_refuse(robot, part->node, "has a placement_frame, which is not read; give the model's own pose");
    part->placing = true;
    const halo_pose base = place(robot, robot->is_urdf ? urdf_base(robot, part) : sdf_base(robot, part));
    const bool at_joint = robot->is_urdf && has_tag(part->node, "link");
    part->pose = at_joint ? base : pose_product(base, halo_robot_offset(robot, part->node));
    part->placing = false;
    part->placed = true;
    return part->pose;
}

void halo_robot_set_hull(halo_robot *robot, halo_part *link) {
    const halo_pose own = place(robot, link), upright = {own.origin, place(robot, link->model).axes};
    robot->hull = link;
    robot->to_body = pose_inverse(pose_product(upright, HALO_UPSIDE_DOWN));
    const rotation turn = pose_product(pose_inverse(upright), own).axes;
    if (turn.north.x + turn.east.y + turn.down.z < 3 - 1e-9)
        halo_robot_note(
            robot, "The link %.60s is turned within the model. The model's x is taken as forward, and its z as up.",
            link->name);
}

halo_pose halo_robot_pose(halo_robot *robot, halo_part *part) {
    return pose_product(robot->to_body, place(robot, part));
}

halo_pose halo_robot_collision_pose(halo_robot *robot, halo_part *link, const halo_node *collision) {
    const halo_pose base = halo_robot_pose(robot, pose_base(robot, link, collision, link));
    return pose_product(base, halo_robot_offset(robot, collision));
}

/* Up to SDFormat 1.4 an axis is in the model's frame; in 1.5 and 1.6 it may ask to be. */
static bool is_in_model_frame(halo_robot *robot, const halo_node *joint) {
    if (halo_node_find(joint, "axis.use_parent_model_frame"))
        return halo_xml_is_true(joint, "axis.use_parent_model_frame");
    const halo_node *root = joint;
    while (root->parent && !halo_node_find(root, "version"))
        root = root->parent;
    const char *version = halo_xml_text(root, "version");
    return !robot->is_urdf && strlen(version) == 3 && strcmp(version, "1.5") < 0;
}

vec3 halo_robot_joint_axis(halo_robot *robot, halo_part *joint) {
    halo_part *frame = is_in_model_frame(robot, joint->node) ? joint->model : joint;
    if (*halo_xml_text(joint->node, "axis.xyz.expressed_in"))
        frame = halo_robot_named(robot, joint, joint->node, "axis.xyz.expressed_in", NULL);
    const vec3 axis =
        halo_robot_vector(robot, joint->node, "axis.xyz", robot->is_urdf ? (vec3){1, 0, 0} : (vec3){0, 0, 1});
    if (norm3(axis) < 1e-9)
        halo_robot_refuse(robot, joint->node, "\"%.80s\" has an axis of zero; give its direction", joint->name);
    const halo_pose pose = halo_robot_pose(robot, frame);
    return scale3(1 / norm3(axis), to_world(&pose.axes, axis));
}

bool halo_plugin_is(const halo_node *plugin, const char *word) {
    char title[256];
    snprintf(title, sizeof title, "%.120s %.120s", halo_xml_text(plugin, "filename"), halo_xml_text(plugin, "name"));
    halo_lower_case(title);
    return strstr(title, word) != NULL;
}
