/* UUV Simulator's underwater object and thruster plugins. Defaults are theirs. */
#include "io/robot/robot.h"
#include "io/thrust_curve.h"

#include <string.h>

enum { MAX_TABLE_POINTS = 256 };

bool halo_is_uuv_object(const halo_node *plugin) { return halo_plugin_is(plugin, "underwater_object"); }

bool halo_is_uuv_thruster(const halo_node *plugin) {
    return halo_plugin_is(plugin, "thruster") && halo_node_find(plugin, "conversion");
}

/* From its diagonal or its 36 entries, times `sign`. */
static halo_matrix6 read_matrix(halo_robot *robot, const halo_node *model, const char *tag, double sign) {
    const halo_node *node = halo_node_find(model, tag);
    double values[36];
    const int count = halo_robot_numbers(robot, node, values, 36);
    if (count != 0 && count != 6 && count != 36)
        halo_robot_refuse(robot, node, "has %d values; give 6 or 36", count);
    halo_matrix6 matrix = {0};
    for (int i = 0; i < count; i++)
        matrix.at[count == 6 ? i : i / 6][i % 6] = sign * values[i];
    return matrix;
}

/* Its matrices are z-down. Like the plugin, this reads only the diagonal of the quadratic damping. */
static void read_fossen(halo_robot *robot, const halo_node *model, halo_pose link) {
    halo_hydrodynamics terms = {.added_mass = read_matrix(robot, model, "added_mass", 1),
                                .linear_drag = read_matrix(robot, model, "linear_damping", -1)};
    const halo_matrix6 quadratic = read_matrix(robot, model, "quadratic_damping", -1);
    const halo_matrix6 forward = read_matrix(robot, model, "linear_damping_forward_speed", -1);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++) {
            if (i == j)
                terms.quadratic_drag[i] = quadratic.at[i][i];
            else if (quadratic.at[i][j] != 0)
                halo_robot_note(robot, "Quadratic damping off the diagonal is dropped, as in UUV Simulator.");
            if (forward.at[i][j] != 0)
                halo_robot_note(robot,
                                "Of linear_damping_forward_speed, surge is taken as quadratic drag, the other axes as "
                                "linear drag at 1 m/s ahead, and cross terms are dropped.");
        }
    for (int i = 1; i < 6; i++)
        terms.linear_drag.at[i][i] += forward.at[i][i];
    terms.quadratic_drag[0] += forward.at[0][0];
    halo_robot_add_hydrodynamics(robot, pose_product(link, HALO_UPSIDE_DOWN), &terms);
}

void halo_uuv_read_object(halo_robot *robot, const halo_part *plugin) {
    const double density = robot->vehicle.water_density = halo_robot_number(robot, plugin->node, "fluid_density", 1028);
    halo_names shaped = {0};
    HALO_XML_EACH(entry, plugin->node, "link") {
        halo_part *link = halo_robot_named(robot, plugin, entry, "name", "link");
        if (!link)
            return;
        const halo_pose pose = halo_robot_pose(robot, link);
        const double volume = halo_xml_is_true(entry, "neutrally_buoyant")
                                  ? link->mass / density
                                  : halo_robot_number(robot, entry, "volume", 0);
        halo_robot_add_volume(robot, volume,
                              pose_point(pose, halo_robot_vector(robot, entry, "center_of_buoyancy", (vec3){0})));
        if (link == robot->hull && norm3(halo_robot_offset(robot, halo_node_find(link->node, "inertial")).origin) > 0)
            halo_robot_note(robot,
                            "center_of_buoyancy and the hydrodynamics are taken about the origin of %.60s, not "
                            "about its centre of gravity.",
                            link->name);
        if (strcmp(halo_xml_text(entry, "hydrodynamic_model.type"), "fossen") == 0)
            read_fossen(robot, halo_node_find(entry, "hydrodynamic_model"), pose);
        else
            halo_names_add(&shaped, link->name);
    }
    if (shaped.count > 0)
        halo_robot_note(robot,
                        "Only the hydrodynamic_model fossen is read, so these links have no drag or added mass: %s.",
                        shaped.text);
}

typedef enum { BASIC, DEAD_ZONE, TABLE } conversion;

/* Steady thrust against the plugin's input. Pairs are for a negative and a positive sign. */
typedef struct {
    conversion kind;
    double gain, efficiency; /* on the input, and on the thrust */
    double constant[2], threshold[2];
    int count;
    halo_curve_point table[MAX_TABLE_POINTS];
    double full_input[2]; /* for commands of -1 and 1 */
    double sense;         /* of the thrust for a positive input */
} propeller;

static double thrust_at(const propeller *p, double input) {
    const double speed = p->gain * input, squared = speed * fabs(speed);
    if (p->kind == TABLE)
        return p->efficiency * halo_curve_at(p->table, p->count, speed);
    return p->efficiency *
           (p->constant[0] * fmin(0, squared - p->threshold[0]) + p->constant[1] * fmax(0, squared - p->threshold[1]));
}

static double thrust_for_command(const void *curve, double command) {
    const propeller *p = curve;
    return p->sense * thrust_at(p, fabs(command) * p->full_input[command > 0]);
}

static void read_table(halo_robot *robot, const halo_node *node, propeller *p) {
    double inputs[MAX_TABLE_POINTS], outputs[MAX_TABLE_POINTS];
    const int count = halo_robot_numbers(robot, halo_node_find(node, "inputValues"), inputs, MAX_TABLE_POINTS);
    if (count < 2 || halo_robot_numbers(robot, halo_node_find(node, "outputValues"), outputs, count) != count) {
        halo_robot_refuse(robot, node, "needs inputValues and as many outputValues, at least two");
        return;
    }
    for (int i = 0; i < count; i++)
        p->table[i] = (halo_curve_point){inputs[i], outputs[i]};
    p->count = halo_curve_sort(p->table, count);
    p->kind = TABLE;
}

static void read_conversion(halo_robot *robot, const halo_node *node, propeller *p) {
    const char *type = halo_xml_text(node, "type");
    if (strcmp(type, "Basic") == 0) {
        p->constant[0] = p->constant[1] = halo_robot_number(robot, node, "rotorConstant", 0);
    } else if (strcmp(type, "Bessa") == 0) {
        p->kind = DEAD_ZONE;
        p->constant[0] = halo_robot_number(robot, node, "rotorConstantL", 0);
        p->constant[1] = halo_robot_number(robot, node, "rotorConstantR", 0);
        p->threshold[0] = halo_robot_number(robot, node, "deltaL", 0);
        p->threshold[1] = halo_robot_number(robot, node, "deltaR", 0);
    } else if (strcmp(type, "LinearInterp") == 0) {
        read_table(robot, node, p);
    } else {
        halo_robot_refuse(robot, node, "has the type \"%.40s\"; give Basic, Bessa or LinearInterp", type);
    }
}

/* The plugin ignores a pair of limits that is not in order. NaN stands for none. */
static void read_limits(halo_robot *robot, const halo_node *plugin, const char *low, const char *high, double pair[2]) {
    pair[0] = halo_robot_number(robot, plugin, low, NAN);
    pair[1] = halo_robot_number(robot, plugin, high, NAN);
    if (pair[0] >= pair[1])
        pair[0] = pair[1] = NAN;
}

/* The least input, up to `most`, that gives all the thrust that is to be had within the limit. */
static double full_input(const propeller *p, double most, double limit) {
    const double full = fmin(fabs(thrust_at(p, most)), fabs(limit));
    double less = 0;
    for (int halving = 0; halving < 100; halving++) {
        const double middle = (less + most) / 2;
        *(fabs(thrust_at(p, middle)) >= full ? &most : &less) = middle;
    }
    return most;
}

/* `clamped` is false if the input is not the propeller's speed, so that its limits say nothing of thrust. */
static void find_range(halo_robot *robot, const halo_node *plugin, bool clamped, propeller *p) {
    const double unbounded = 1e9;
    double inputs[2] = {NAN, NAN}, thrusts[2];
    if (clamped)
        read_limits(robot, plugin, "clampMin", "clampMax", inputs);
    read_limits(robot, plugin, "thrustMin", "thrustMax", thrusts);
    p->sense = thrust_at(p, unbounded) >= thrust_at(p, -unbounded) ? 1 : -1;
    for (int side = 0; side < 2; side++) {
        double limit = thrusts[p->sense > 0 ? side : !side];
        if (isnan(limit) && isnan(inputs[side]) && p->kind != TABLE) {
            limit = halo_robot_assumed_thrust(robot);
            halo_robot_note_assumed_thrust(robot, limit);
        }
        p->full_input[side] =
            full_input(p, isnan(inputs[side]) ? (side ? unbounded : -unbounded) : inputs[side], limit);
    }
}

static double efficiency_of(halo_robot *robot, const halo_node *plugin, const char *tag) {
    const double efficiency = halo_robot_number(robot, plugin, tag, 1);
    return efficiency >= 0 && efficiency <= 1 ? efficiency : 1;
}

/* Our command is the propeller's speed, as a share of that at full thrust. */
void halo_uuv_read_thruster(halo_robot *robot, const halo_part *plugin) {
    const halo_node *node = plugin->node;
    halo_part *link = halo_robot_named(robot, plugin, node, "linkName", "link");
    halo_part *joint = halo_robot_named(robot, plugin, node, "jointName", "joint");
    propeller p = {.gain =
                       halo_robot_number(robot, node, "gain", 1) * efficiency_of(robot, node, "propeller_efficiency"),
                   .efficiency = efficiency_of(robot, node, "thrust_efficiency")};
    read_conversion(robot, halo_node_find(node, "conversion"), &p);
    if (!joint || robot->status != HALO_OK)
        return;
    joint->read = true;
    const char *dynamics = halo_xml_text(node, "dynamics.type");
    const bool follows = strcmp(dynamics, "FirstOrder") == 0 || strcmp(dynamics, "ZeroOrder") == 0;
    if (!follows)
        halo_robot_note(robot, "The thrusters' %.40s dynamics are dropped; give their lag.", dynamics);
    find_range(robot, node, follows, &p);
    halo_thruster thruster = robot->usual_thruster;
    put3(thruster.position, halo_robot_pose(robot, link).origin);
    put3(thruster.direction, halo_robot_joint_axis(robot, joint));
    thruster.lag = halo_robot_number(robot, node, "dynamics.timeConstant", 0);
    if (p.kind == BASIC || !halo_thruster_follow(&thruster, thrust_for_command, &p))
        thruster.linear_share = 0;
    thruster.forward = thrust_at(&p, p.full_input[1]);
    thruster.reverse = thrust_at(&p, p.full_input[0]);
    halo_robot_add_thruster(robot, plugin, halo_robot_number(robot, node, "thrusterID", INFINITY), thruster);
    halo_robot_note(robot, "A command is the propeller's speed as a share of that at full thrust. The thrusters draw "
                           "a T200's power.");
}
