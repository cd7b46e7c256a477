/* Sums a robot's links, volumes, hydrodynamics and thrusters into one rigid vehicle. */
#include "io/robot/robot.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    double volume; /* m^3; NaN if it is not known */
    vec3 spread;   /* the means of x^2, y^2 and z^2 over it; NaN likewise */
} shape;

static vec3 squares(double share, vec3 size) {
    return scale3(share, (vec3){size.x * size.x, size.y * size.y, size.z * size.z});
}

static shape ellipsoid(vec3 radii) {
    return (shape){4 * HALO_PI / 3 * radii.x * radii.y * radii.z, squares(0.2, radii)};
}

/* Sizes that are left out have SDFormat's defaults. */
static shape shape_of(halo_robot *robot, const halo_node *collision) {
    const halo_node *geometry = halo_node_find(collision, "geometry"), *form = geometry ? geometry->last : NULL;
    const char *kind = form ? form->key : "empty";
    const vec3 ones = {1, 1, 1}, unknown = {NAN, NAN, NAN};
    const double radius = halo_robot_number(robot, form, "radius", strcmp(kind, "capsule") == 0 ? 0.5 : 1);
    const double length = halo_robot_number(robot, form, "length", 1), disc = HALO_PI * radius * radius;
    if (strcmp(kind, "empty") == 0 || strcmp(kind, "plane") == 0)
        return (shape){0};
    if (strcmp(kind, "box") == 0) {
        const vec3 size = halo_robot_vector(robot, form, "size", ones);
        return (shape){size.x * size.y * size.z, squares(1.0 / 12, size)};
    }
    if (strcmp(kind, "sphere") == 0)
        return ellipsoid(scale3(radius, ones));
    if (strcmp(kind, "ellipsoid") == 0)
        return ellipsoid(halo_robot_vector(robot, form, "radii", ones));
    if (strcmp(kind, "cylinder") == 0)
        return (shape){disc * length, squares(0.25, (vec3){radius, radius, length / sqrt(3)})};
    return (shape){strcmp(kind, "capsule") == 0 ? disc * (length + 4 * radius / 3) : NAN, unknown};
}

void halo_robot_add_volume(halo_robot *robot, double volume, vec3 center) {
    robot->vehicle.volume += volume;
    robot->volume_moment = add_scaled3(robot->volume_moment, volume, center);
}

bool halo_robot_add_shapes(halo_robot *robot, halo_part *link) {
    bool known = true;
    HALO_XML_EACH(collision, link->node, "collision") {
        const double volume = shape_of(robot, collision).volume;
        if (volume < 0)
            halo_robot_refuse(robot, collision, "has a negative size; give sizes above zero");
        if (isnan(volume))
            known = false;
        else
            halo_robot_add_volume(robot, volume, halo_robot_collision_pose(robot, link, collision).origin);
    }
    return known;
}

static bool is_automatic(const halo_part *link) { return halo_xml_is_true(link->node, "inertial.auto"); }

static double mass_of_shapes(halo_robot *robot, const halo_part *link) {
    const double density = halo_robot_number(robot, link->node, "inertial.density", 1000);
    double mass = 0;
    HALO_XML_EACH(collision, link->node, "collision")
        mass += halo_robot_number(robot, collision, "density", density) * shape_of(robot, collision).volume;
    return mass;
}

double halo_link_mass(halo_robot *robot, const halo_part *link) {
    if (robot->is_urdf)
        return halo_robot_number(robot, link->node, "inertial.mass.value", 0);
    return halo_robot_number(robot, link->node, "inertial.mass", is_automatic(link) ? mass_of_shapes(robot, link) : 1);
}

static halo_matrix6 point_mass(double mass) {
    return (halo_matrix6){.at = {[0][0] = mass, [1][1] = mass, [2][2] = mass}};
}

static void add_automatic_inertia(halo_robot *robot, halo_part *link, double total[6][6]) {
    const double scale = link->mass / mass_of_shapes(robot, link);
    const double density = halo_robot_number(robot, link->node, "inertial.density", 1000);
    HALO_XML_EACH(collision, link->node, "collision") {
        const shape form = shape_of(robot, collision);
        if (isnan(form.spread.x))
            halo_robot_refuse(robot, collision, "has a shape whose inertia is not known; give the link's <inertia>");
        const double mass = scale * halo_robot_number(robot, collision, "density", density) * form.volume;
        halo_matrix6 own = point_mass(mass);
        own.at[3][3] = mass * (form.spread.y + form.spread.z);
        own.at[4][4] = mass * (form.spread.x + form.spread.z);
        own.at[5][5] = mass * (form.spread.x + form.spread.y);
        pose_add_matrix(halo_robot_collision_pose(robot, link, collision), &own, total);
    }
}

static void add_given_inertia(halo_robot *robot, halo_part *link, double total[6][6]) {
    const halo_node *inertial = halo_node_find(link->node, "inertial");
    halo_matrix6 own = point_mass(link->mass);
    if (own.at[0][0] < 0)
        halo_robot_refuse(robot, halo_node_find(inertial, "mass"), "is %g kg; give the mass in air", own.at[0][0]);
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++) {
            char path[16];
            snprintf(path, sizeof path, "inertia.i%c%c", "xyz"[i], "xyz"[j]);
            own.at[3 + i][3 + j] = own.at[3 + j][3 + i] =
                halo_robot_number(robot, inertial, path, i == j && !robot->is_urdf);
        }
    const halo_pose frame = halo_robot_pose(robot, link);
    pose_add_matrix(pose_product(frame, halo_robot_offset(robot, inertial)), &own, total);
}

static void add_fluid_mass(halo_robot *robot, halo_part *link) {
    const halo_node *fluid = halo_node_find(link->node, "inertial.fluid_added_mass");
    halo_matrix6 own;
    for (int i = 0; i < 6; i++)
        for (int j = i; j < 6; j++)
            own.at[i][j] = own.at[j][i] = halo_robot_number(robot, fluid, (char[]){"xyzpqr"[i], "xyzpqr"[j], 0}, 0);
    pose_add_matrix(halo_robot_pose(robot, link), &own, robot->vehicle.added_mass);
}

/* From the rigid body's mass matrix about the origin, by the parallel-axis theorem. */
static void set_mass(halo_vehicle *vehicle, double total[6][6]) {
    const double mass = vehicle->mass = total[0][0];
    const vec3 center = scale3(mass > 0 ? 1 / mass : 0, (vec3){total[1][5], total[2][3], total[0][4]});
    const double *r = vehicle->center_of_gravity;
    put3(vehicle->center_of_gravity, center);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            vehicle->inertia[i][j] = vehicle->inertia[j][i] =
                total[3 + i][3 + j] - mass * ((i == j) * dot3(center, center) - r[i] * r[j]);
}

void halo_robot_weigh(halo_robot *robot) {
    double total[6][6] = {0};
    halo_names defaulted = {0};
    HALO_ROBOT_EACH(link, robot, "link") {
        (is_automatic(link) ? add_automatic_inertia : add_given_inertia)(robot, link, total);
        add_fluid_mass(robot, link);
        if (!robot->is_urdf && !is_automatic(link) &&
            !(halo_node_find(link->node, "inertial.mass") && halo_node_find(link->node, "inertial.inertia.ixx")))
            halo_names_add(&defaulted, link->name);
    }
    set_mass(&robot->vehicle, total);
    if (defaulted.count > 0)
        halo_robot_note(robot, "A link that gives no mass or no inertia has 1 kg or 1 kg m^2, as in Gazebo: %s.",
                        defaulted.text);
}

static void make_positive(halo_robot *robot, double *coefficient, const char *what) {
    if (*coefficient < 0)
        halo_robot_note(robot, "Some %s has the sign that would push the vehicle along; its size is taken.", what);
    *coefficient = fabs(*coefficient);
}

static void make_symmetric(halo_robot *robot, halo_matrix6 *matrix) {
    double gap = 0;
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < i; j++) {
            gap = fmax(gap, fabs(matrix->at[i][j] - matrix->at[j][i]));
            matrix->at[i][j] = matrix->at[j][i] = (matrix->at[i][j] + matrix->at[j][i]) / 2;
        }
    if (gap > 0)
        halo_robot_note(robot, "The added mass is not symmetric, by up to %.3g; the mean of each pair is taken.", gap);
}

/* Ours acts on each body axis alone, so it is matched for motion along or about one axis at a time. */
static void add_quadratic_drag(halo_robot *robot, halo_pose frame, const double drag[6]) {
    for (int axis = 0; axis < 6; axis++) {
        const vec6 nu = pose_velocity(frame, axis);
        int moved = 0;
        for (int i = 0; i < 6; i++) {
            robot->vehicle.quadratic_drag[axis] += drag[i] * pow(fabs(nu.at[i]), 3);
            moved += fabs(nu.at[i]) > 1e-6;
        }
        if (moved > 1)
            halo_robot_note(robot,
                            "Quadratic drag on a link that is offset or tilted loses its coupling between axes.");
    }
}

void halo_robot_add_hydrodynamics(halo_robot *robot, halo_pose frame, halo_hydrodynamics *terms) {
    for (int i = 0; i < 6; i++) {
        make_positive(robot, &terms->added_mass.at[i][i], "added mass");
        make_positive(robot, &terms->linear_drag.at[i][i], "drag");
        make_positive(robot, &terms->quadratic_drag[i], "drag");
    }
    make_symmetric(robot, &terms->added_mass);
    pose_add_matrix(frame, &terms->added_mass, robot->vehicle.added_mass);
    pose_add_matrix(frame, &terms->linear_drag, robot->vehicle.linear_drag);
    add_quadratic_drag(robot, frame, terms->quadratic_drag);
}

void halo_robot_add_thruster(halo_robot *robot, const halo_part *plugin, double rank, halo_thruster thruster) {
    halo_vehicle *vehicle = &robot->vehicle;
    if (vehicle->thruster_count == HALO_MAX_THRUSTERS)
        halo_robot_refuse(robot, plugin->node, "is past the limit of %d thrusters", HALO_MAX_THRUSTERS);
    if (thruster.forward == thruster.reverse)
        halo_robot_refuse(robot, plugin->node, "gives a thrust of %g N at any command; check its limits and constants",
                          thruster.forward);
    if (robot->status != HALO_OK)
        return;
    const double sense = thruster.forward > thruster.reverse ? 1 : -1;
    const double least = 1e-3 * fabs(thruster.forward - thruster.reverse);
    if (thruster.forward * thruster.reverse >= 0)
        halo_robot_note(robot,
                        "A thruster that pushes one way only is given a thousandth of its thrust the other way.");
    put3(thruster.direction, scale3(sense, splat3(thruster.direction)));
    thruster.forward = fmax(sense * thruster.forward, least);
    thruster.reverse = fmax(-sense * thruster.reverse, least);
    int place = vehicle->thruster_count++;
    for (; place > 0 && robot->ranks[place - 1] > rank; place--) {
        vehicle->thrusters[place] = vehicle->thrusters[place - 1];
        robot->ranks[place] = robot->ranks[place - 1];
    }
    vehicle->thrusters[place] = thruster;
    robot->ranks[place] = rank;
}

/* The power law through a BlueROV2's 50 N and RexROV's 2,000 N, to two digits. */
double halo_robot_assumed_thrust(const halo_robot *robot) {
    const double thrust = 7 * pow(fmax(robot->vehicle.mass, 1e-3), 0.75), step = pow(10, floor(log10(thrust)) - 1);
    return step * rint(thrust / step);
}

void halo_robot_note_assumed_thrust(halo_robot *robot, double thrust) {
    halo_robot_note(robot,
                    "Where it sets no limit on thrust, %.4g N is assumed. Give your "
                    "thrusters' forward and reverse, or a thrust_table.",
                    thrust);
}
