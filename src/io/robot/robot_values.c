/* Numbers, poses and notes of an SDF or URDF file. */
#include "io/robot/robot.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void halo_robot_note(halo_robot *robot, const char *format, ...) {
    char text[sizeof *robot->notes->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    halo_note_file(robot->notes, robot->path, "%s", text);
}

void halo_names_add(halo_names *names, const char *name) {
    const size_t length = strlen(names->text);
    char item[72];
    snprintf(item, sizeof item, "%.60s", name);
    for (const char *at = names->text; *item && (at = strstr(at, item)); at++)
        if ((at == names->text || at[-1] == ' ') && strchr(",", at[strlen(item)]))
            return;
    if (!strstr(names->text, ", and more"))
        snprintf(names->text + length, sizeof names->text - length, "%s%s", length ? ", " : "",
                 length + strlen(item) + 14 < sizeof names->text ? item : "and more");
    names->count++;
}

int halo_robot_numbers(halo_robot *robot, const halo_node *node, double *values, int most) {
    static const char spaces[] = " \t\r\n";
    int count = 0;
    for (const char *at = node ? node->text : ""; *at && robot->status == HALO_OK; at += strspn(at, spaces)) {
        char word[64];
        const size_t length = strcspn(at, spaces);
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        at += length;
        if (*word == '$')
            halo_robot_refuse(robot, node, "has the macro %s; run `xacro %.300s > robot.urdf`, and give robot.urdf",
                              word, node->source->name);
        else if (count == most)
            halo_robot_refuse(robot, node, "has too many values; give %d", most);
        else if (length >= sizeof word || !halo_parse_number(word, &values[count]))
            halo_robot_refuse(robot, node, "has \"%s\"; give finite numbers with a decimal point, between spaces",
                              word);
        else
            count++;
    }
    return robot->status == HALO_OK ? count : 0;
}

/* False if there are none. */
static bool read_exactly(halo_robot *robot, const halo_node *node, double *values, int count) {
    const int found = halo_robot_numbers(robot, node, values, count);
    if (found > 0 && found < count)
        halo_robot_refuse(robot, node, "has %d values; give %d", found, count);
    return found == count;
}

double halo_robot_number(halo_robot *robot, const halo_node *node, const char *path, double fallback) {
    double value = 0;
    return read_exactly(robot, halo_node_find(node, path), &value, 1) ? value : fallback;
}

vec3 halo_robot_vector(halo_robot *robot, const halo_node *node, const char *path, vec3 fallback) {
    double values[3];
    return read_exactly(robot, halo_node_find(node, path), values, 3) ? splat3(values) : fallback;
}

/* Files round pi, and 3.142 would tilt a level thruster. */
static double mend_angle(halo_robot *robot, double angle) {
    const double exact = HALO_PI / 4 * rint(angle / (HALO_PI / 4)), gap = fabs(angle - exact);
    if (exact == 0 || gap > 0.002)
        return angle;
    robot->angles_mended |= gap > 1e-5;
    return exact;
}

static rotation turn_of(halo_robot *robot, vec3 euler) {
    return rotation_of(
        quaternion_of((vec3){mend_angle(robot, euler.x), mend_angle(robot, euler.y), mend_angle(robot, euler.z)}));
}

static halo_pose read_sdf_pose(halo_robot *robot, const halo_node *pose) {
    const char *format = halo_xml_text(pose, "rotation_format");
    const bool is_quaternion = strcmp(format, "quat_xyzw") == 0;
    if (*format && !is_quaternion && strcmp(format, "euler_rpy") != 0)
        halo_robot_refuse(robot, pose, "has the rotation_format \"%.40s\"; give euler_rpy or quat_xyzw", format);
    double values[7];
    if (!read_exactly(robot, pose, values, 6 + is_quaternion))
        return HALO_SAME_POSE;
    const vec3 origin = splat3(values), turn = splat3(values + 3);
    if (is_quaternion && norm3(turn) + fabs(values[6]) < 1e-9)
        halo_robot_refuse(robot, pose, "has a quaternion of zero; give one such as 0 0 0 1");
    if (is_quaternion)
        return (halo_pose){origin, rotation_of(normalised((quaternion){values[6], turn}))};
    if (halo_xml_is_true(pose, "degrees"))
        return (halo_pose){origin, rotation_of(quaternion_of(scale3(HALO_PI / 180, turn)))};
    return (halo_pose){origin, turn_of(robot, turn)};
}

halo_pose halo_robot_offset(halo_robot *robot, const halo_node *element) {
    if (!robot->is_urdf)
        return read_sdf_pose(robot, halo_node_find(element, "pose"));
    const vec3 origin = halo_robot_vector(robot, element, "origin.xyz", (vec3){0});
    return (halo_pose){origin, turn_of(robot, halo_robot_vector(robot, element, "origin.rpy", (vec3){0}))};
}
