/* gz-sim's Hydrodynamics, Buoyancy and Thruster systems, and ArduPilot's plugin, which sets the thrusters' order and
 * range. Defaults are theirs. */
#include "io/robot/robot.h"
#include "io/units.h"

#include <string.h>
#include <strings.h>

static const char LOADS[] = "xyzkmn", VELOCITIES[] = "UVWPQR";

bool halo_is_gazebo_hydrodynamics(const halo_node *plugin) {
    return halo_plugin_is(plugin, "hydrodynamics") && halo_node_find(plugin, "link_name");
}

bool halo_is_gazebo_thruster(const halo_node *plugin) {
    return halo_plugin_is(plugin, "thruster") && halo_node_find(plugin, "joint_name");
}

static int place_in(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (int)(found - letters) : -1;
}

/* The tag is a load's letter and then Dot and a velocity's, or one velocity's, or two with or without abs between. */
static double *term_named(const char *tag, halo_hydrodynamics *terms, bool *is_signed) {
    const int row = place_in(LOADS, *tag);
    const bool accelerates = row >= 0 && strncmp(tag + 1, "Dot", 3) == 0;
    const char *rest = tag + (accelerates ? 4 : 1);
    const int column = row < 0 ? -1 : place_in(VELOCITIES, *rest);
    if (column < 0)
        return NULL;
    if (!rest[1])
        return accelerates ? &terms->added_mass.at[row][column] : &terms->linear_drag.at[row][column];
    const char *last = rest + (strncmp(rest + 1, "abs", 3) == 0 ? 4 : 1);
    if (accelerates || row != column || *last != *rest || last[1])
        return NULL;
    *is_signed = last == rest + 1;
    return &terms->quadratic_drag[row];
}

static bool is_setting(const char *tag) {
    return halo_is_listed(" link_name water_density waterDensity namespace disable_added_mass ", tag);
}

static bool is_nothing(const halo_node *node) {
    return !node->text[strspn(node->text, "0.-+ \t")] || strcasecmp(node->text, "false") == 0;
}

void halo_gazebo_read_hydrodynamics(halo_robot *robot, const halo_part *plugin) {
    halo_hydrodynamics terms = {0};
    halo_names dropped = {0}, renamed = {0};
    for (const halo_node *node = plugin->node->first; node; node = node->next) {
        bool is_signed = false;
        double *term = term_named(node->key, &terms, &is_signed), value = 0;
        if (term && halo_robot_numbers(robot, node, &value, 1) == 1)
            *term -= value;
        if (is_signed && value != 0)
            halo_names_add(&renamed, node->key);
        if (!term && node->kind == HALO_MAPPING && !is_setting(node->key) && !is_nothing(node))
            halo_names_add(&dropped, node->key);
    }
    if (halo_xml_is_true(plugin->node, "disable_added_mass")) {
        terms.added_mass = (halo_matrix6){0};
        halo_robot_note(robot, "The Hydrodynamics plugin disables its added mass, so xDotU and the like are dropped.");
    }
    if (renamed.count > 0)
        halo_robot_note(robot, "%s: taken as drag that opposes motion both ways, as Gazebo did before it had xUabsU.",
                        renamed.text);
    if (dropped.count > 0)
        halo_robot_note(robot,
                        "Dropped from the hydrodynamics, since our quadratic drag has no cross terms and the rest "
                        "are Gazebo's own: %s.",
                        dropped.text);
    halo_part *link = halo_robot_named(robot, plugin, plugin->node, "link_name", "link");
    halo_robot_add_hydrodynamics(robot, halo_robot_pose(robot, link), &terms);
}

static const halo_node *buoyancy_system(const halo_robot *robot) {
    HALO_XML_EACH(plugin, robot->world, "plugin")
        if (halo_plugin_is(plugin, "buoyancy"))
            return plugin;
    return NULL;
}

static double water_density(halo_robot *robot, const halo_node *system) {
    if (system)
        return halo_robot_number(robot, system, "uniform_fluid_density",
                                 halo_robot_number(robot, system, "graded_buoyancy.default_density", 1000));
    static const char *const tags[] = {"water_density", "waterDensity", "fluid_density"};
    double density = NAN;
    for (int i = 0; i < HALO_COUNT(tags); i++)
        HALO_ROBOT_EACH(plugin, robot, "plugin")
            if (isnan(density) && (halo_is_gazebo_hydrodynamics(plugin->node) || halo_is_gazebo_thruster(plugin->node)))
                density = halo_robot_number(robot, plugin->node, tags[i], NAN);
    halo_robot_note(robot, "Gazebo takes the water's density from the world; %g kg/m^3, %s, is assumed.",
                    isnan(density) ? 1000 : density, isnan(density) ? "its default" : "as in the model's plugins");
    return isnan(density) ? 1000 : density;
}

/* Whether "model::link" or the like is the part's full name. */
static bool is_full_name(const halo_part *part, const char *name, size_t length) {
    const size_t own = strlen(part->name);
    if (length < own || strncmp(name + length - own, part->name, own) != 0)
        return false;
    if (!part->scope)
        return length == own;
    return length >= own + 2 && is_full_name(part->scope, name, length - own - 2);
}

/* The system may list the models and links that it acts on. */
static bool is_buoyant(const halo_node *system, const halo_part *link) {
    HALO_XML_EACH(enable, system, "enable")
        for (const halo_part *part = link; part; part = part->scope)
            if (is_full_name(part, enable->text, strlen(enable->text)))
                return true;
    return !halo_node_find(system, "enable");
}

void halo_gazebo_read_buoyancy(halo_robot *robot) {
    const halo_node *system = buoyancy_system(robot);
    robot->vehicle.water_density = water_density(robot, system);
    if (!halo_robot_add_shapes(robot, robot->hull) || !is_buoyant(system, robot->hull)) {
        robot->vehicle.volume = 0;
        return;
    }
    halo_names unknown = {0};
    HALO_ROBOT_EACH(link, robot, "link")
        if (link != robot->hull && is_buoyant(system, link) && !halo_robot_add_shapes(robot, link))
            halo_names_add(&unknown, link->name);
    if (unknown.count > 0)
        halo_robot_note(robot, "Meshes are not read, so the volume lacks those of %s.", unknown.text);
}

static bool drives(const halo_node *control, const halo_node *thruster) {
    const char *topic = halo_xml_text(thruster, "topic");
    return strcmp(halo_xml_text(control, "jointName"), halo_xml_text(thruster, "joint_name")) == 0 ||
           (*topic && strcmp(halo_xml_text(control, "cmd_topic"), topic) == 0);
}

static void check_autopilot_axes(halo_robot *robot, const halo_node *autopilot) {
    double pose[7] = {0, 0, 0, HALO_PI};
    const halo_node *node = halo_node_find(autopilot, "modelXYZToAirplaneXForwardZDown");
    halo_robot_numbers(robot, node, pose, HALO_COUNT(pose));
    const rotation axes =
        rotation_of(quaternion_of(scale3(halo_xml_is_true(node, "degrees") ? HALO_PI / 180 : 1, splat3(pose + 3))));
    if (axes.north.x < 0.999 || axes.down.z > -0.999)
        halo_robot_note(robot, "ArduPilot's plugin turns the model's axes, but here its x is forward and its z is up.");
}

/* The <control> of ArduPilot's plugin that commands the thruster; NULL if there is none. */
static const halo_node *control_of(halo_robot *robot, const halo_node *thruster) {
    HALO_ROBOT_EACH(plugin, robot, "plugin")
        HALO_XML_EACH(control, halo_plugin_is(plugin->node, "ardupilot") ? plugin->node : NULL, "control")
            if (drives(control, thruster)) {
                plugin->read = true;
                check_autopilot_axes(robot, plugin->node);
                return control;
            }
    return NULL;
}

/* What the control sends for a command of 1 or -1, which ArduSub gives as 1900 or 1100 us. */
static double control_output(halo_robot *robot, const halo_node *control, double command) {
    const double low = halo_robot_number(robot, control, "servo_min", 1000);
    const double high = halo_robot_number(robot, control, "servo_max", 2000);
    return halo_robot_number(robot, control, "multiplier", 1) *
           (clamp((1500 + 400 * command - low) / (high - low), 0, 1) + halo_robot_number(robot, control, "offset", 0));
}

/* N, signed, at a command of 1 or -1. The plugin's input is a force, or else the propeller's speed in rad/s. */
static double full_thrust(halo_robot *robot, const halo_node *plugin, const halo_node *control, double command) {
    const double low = halo_robot_number(robot, plugin, "min_thrust_cmd", -1000);
    const double high = halo_robot_number(robot, plugin, "max_thrust_cmd", 1000);
    if (high < low)
        halo_robot_refuse(robot, plugin, "has a max_thrust_cmd below its min_thrust_cmd; swap them");
    double thrust = control ? clamp(control_output(robot, control, command), low, high) : command > 0 ? high : low;
    if (halo_xml_is_true(plugin, "use_angvel_cmd"))
        thrust *= fabs(thrust) * halo_robot_number(robot, plugin, "thrust_coefficient", 1) *
                  halo_robot_number(robot, plugin, "fluid_density", 1000) *
                  pow(halo_robot_number(robot, plugin, "propeller_diameter", 0.02), 4);
    if (control || halo_node_find(plugin, command > 0 ? "max_thrust_cmd" : "min_thrust_cmd"))
        return thrust;
    const double assumed = fmin(fabs(thrust), halo_robot_assumed_thrust(robot));
    halo_robot_note_assumed_thrust(robot, assumed);
    return copysign(assumed, thrust);
}

/* A force acts at the origin of the joint's child, along the joint's axis. Given a force, the sign of
 * thrust_coefficient only sets which way the propeller spins. */
void halo_gazebo_read_thruster(halo_robot *robot, const halo_part *plugin) {
    const halo_node *node = plugin->node, *control = control_of(robot, node);
    halo_part *joint = halo_robot_named(robot, plugin, node, "joint_name", "joint");
    if (!joint)
        return;
    joint->read = true;
    halo_part *link = halo_robot_named(robot, joint, joint->node, robot->is_urdf ? "child.link" : "child", NULL);
    halo_thruster thruster = robot->usual_thruster;
    put3(thruster.position, halo_robot_pose(robot, link).origin);
    put3(thruster.direction, halo_robot_joint_axis(robot, joint));
    thruster.forward = full_thrust(robot, node, control, 1);
    thruster.reverse = full_thrust(robot, node, control, -1);
    thruster.linear_share = !halo_xml_is_true(node, "use_angvel_cmd");
    halo_robot_add_thruster(robot, plugin, halo_robot_number(robot, control, "channel", INFINITY), thruster);
    if (control)
        halo_robot_note(robot, "The thrusters' order and range are those of ArduPilot's plugin, from 1100 to 1900 us.");
    halo_robot_note(robot, "The thrusters have no lag and no propeller torque, and draw a T200's power.");
    if (halo_robot_number(robot, node, "deadband", 0) != 0 || halo_node_find(node, "alpha_2"))
        halo_robot_note(robot, "The thrusters' deadband, and their loss of thrust with speed, are dropped.");
}
