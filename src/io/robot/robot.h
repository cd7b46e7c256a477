/* A Gazebo model (SDF) or a URDF robot while it is turned into a vehicle. Either may carry the plugins of gz-sim or of
 * UUV Simulator. The first fault is kept in `status`, and reading carries on harmlessly, so callers check once. */
#ifndef HALO_IO_ROBOT_ROBOT_H
#define HALO_IO_ROBOT_ROBOT_H

#include "base/notes.h"
#include "io/robot/pose.h"
#include "io/robot/xml.h"
#include "model/vehicle.h"

enum { HALO_MAX_ROBOT_PARTS = 1024, HALO_MAX_INCLUDES = 256 };

/* A model, link, joint, frame or plugin. */
typedef struct halo_part halo_part;
struct halo_part {
    halo_node *node;
    const char *name;
    halo_part *model; /* that holds it; NULL for the outermost */
    halo_part *scope; /* the model among whose names its own is: another, if `model` is merged */
    halo_pose pose;   /* in the outermost model, once `placed` */
    double mass;      /* of a link */
    bool placing, placed;
    bool read; /* a plugin or a joint whose effect the vehicle has */
};

/* Names, to be listed in one note. */
typedef struct {
    char text[200];
    int count;
} halo_names;

typedef struct {
    halo_forest *forest;
    const char *path;
    bool is_urdf;
    const halo_node *world; /* NULL if the model stands alone */
    int part_count;
    halo_part parts[HALO_MAX_ROBOT_PARTS]; /* the outermost model first */
    halo_part *hull;                       /* the link whose origin is the body's */
    halo_pose to_body;                     /* the outermost model in body axes */
    bool angles_mended;

    halo_vehicle vehicle;
    halo_thruster usual_thruster;     /* with the keys' defaults */
    double ranks[HALO_MAX_THRUSTERS]; /* thrusters are kept in this order */
    vec3 volume_moment;               /* m^4 */

    halo_notes *notes;
    halo_status status;
    halo_message *message;
} halo_robot;

/* ---- robot_values.c */

#define halo_robot_refuse(robot, node, ...) \
    ((robot)->status =                      \
         (robot)->status != HALO_OK ? (robot)->status : halo_node_refuse(node, (robot)->message, __VA_ARGS__))
void halo_robot_note(halo_robot *robot, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A name that is there already is not repeated, and the list ends in "and more" once it is full. */
void halo_names_add(halo_names *names, const char *name);

/* Reads up to `most` numbers from the node's text, and gives their count; 0 if `node` is NULL. */
int halo_robot_numbers(halo_robot *robot, const halo_node *node, double *values, int most);
/* Each of these reads the attribute or element at the path, and gives the fallback if it is absent or empty. */
double halo_robot_number(halo_robot *robot, const halo_node *node, const char *path, double fallback);
vec3 halo_robot_vector(halo_robot *robot, const halo_node *node, const char *path, vec3 fallback);
/* The element's <pose> or <origin> as it is written, whatever that is relative to. */
halo_pose halo_robot_offset(halo_robot *robot, const halo_node *element);

/* ---- robot_parts.c */

#define HALO_ROBOT_EACH(part, robot, tag) \
    for (halo_part * (part) = halo_robot_next(robot, NULL, tag); part; (part) = halo_robot_next(robot, part, tag))

/* Lists the model, and all that it holds, as the robot's parts. */
void halo_robot_gather(halo_robot *robot, halo_node *model);
halo_part *halo_robot_next(halo_robot *robot, halo_part *after, const char *tag);
/* The link or joint that the text at `path` in `node` names, as `user` sees it. NULL, and refused, if there is none. */
halo_part *halo_robot_named(halo_robot *robot, const halo_part *user, const halo_node *node, const char *path,
                            const char *tag);
/* Puts the body's origin at the link's, and its axes along those of the link's model, turned z-down. */
void halo_robot_set_hull(halo_robot *robot, halo_part *link);
/* These three are in body axes. */
halo_pose halo_robot_pose(halo_robot *robot, halo_part *part);
halo_pose halo_robot_collision_pose(halo_robot *robot, halo_part *link, const halo_node *collision);
vec3 halo_robot_joint_axis(halo_robot *robot, halo_part *joint);
/* Whether the plugin's name or file has the word, in any letter case. */
bool halo_plugin_is(const halo_node *plugin, const char *word);

/* ---- sdf_include.c */

/* Turns each <include> beneath the node into the <model> that it names, or leaves it if that is not found. */
void halo_robot_expand_includes(halo_robot *robot, halo_node *root);

/* ---- robot_body.c */

double halo_link_mass(halo_robot *robot, const halo_part *link);
/* Sets the mass, centre of gravity and inertia of all links together, and adds their fluid_added_mass. */
void halo_robot_weigh(halo_robot *robot);
void halo_robot_add_volume(halo_robot *robot, double volume, vec3 center);
/* Adds the volume of the link's collision shapes. False if that of one is not known. */
bool halo_robot_add_shapes(halo_robot *robot, halo_part *link);

/* About a frame of their own, with our signs. */
typedef struct {
    halo_matrix6 added_mass, linear_drag;
    double quadratic_drag[6];
} halo_hydrodynamics;

void halo_robot_add_hydrodynamics(halo_robot *robot, halo_pose frame, halo_hydrodynamics *terms);

/* Takes a thruster, in order of `rank`. Its thrusts may be signed: those at the highest and the lowest command. */
void halo_robot_add_thruster(halo_robot *robot, const halo_part *plugin, double rank, halo_thruster thruster);
/* N, for a thruster whose file sets no limit. */
double halo_robot_assumed_thrust(const halo_robot *robot);
void halo_robot_note_assumed_thrust(halo_robot *robot, double thrust);

/* ---- gazebo_plugins.c and uuv_plugins.c */

bool halo_is_gazebo_hydrodynamics(const halo_node *plugin);
bool halo_is_gazebo_thruster(const halo_node *plugin);
void halo_gazebo_read_hydrodynamics(halo_robot *robot, const halo_part *plugin);
/* Sets the water's density, and adds the links' volumes as the Buoyancy system finds them. */
void halo_gazebo_read_buoyancy(halo_robot *robot);
void halo_gazebo_read_thruster(halo_robot *robot, const halo_part *plugin);

bool halo_is_uuv_object(const halo_node *plugin);
bool halo_is_uuv_thruster(const halo_node *plugin);
/* Both buoyancy and hydrodynamics. */
void halo_uuv_read_object(halo_robot *robot, const halo_part *plugin);
void halo_uuv_read_thruster(halo_robot *robot, const halo_part *plugin);

#endif
