/* Where one frame lies in another. */
#ifndef HALO_IO_ROBOT_POSE_H
#define HALO_IO_ROBOT_POSE_H

#include "math/vector.h"

typedef struct {
    vec3 origin;
    rotation axes; /* from the inner frame to the outer */
} halo_pose;

#define HALO_SAME_POSE ((halo_pose){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})
/* Forward-starboard-down in forward-left-up, and the reverse. */
#define HALO_UPSIDE_DOWN ((halo_pose){.axes = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}})

static inline vec3 pose_point(halo_pose pose, vec3 point) { return add3(pose.origin, to_world(&pose.axes, point)); }

/* `inner` is given in the frame that `outer` places. */
static inline halo_pose pose_product(halo_pose outer, halo_pose inner) {
    const rotation *a = &outer.axes, *b = &inner.axes;
    return (halo_pose){pose_point(outer, inner.origin),
                       {to_body(b, a->north), to_body(b, a->east), to_body(b, a->down)}};
}

static inline halo_pose pose_inverse(halo_pose pose) {
    const rotation *r = &pose.axes;
    return (halo_pose){scale3(-1, to_body(r, pose.origin)),
                       {to_world(r, (vec3){1, 0, 0}), to_world(r, (vec3){0, 1, 0}), to_world(r, (vec3){0, 0, 1})}};
}

/* The inner frame's velocity, in its own axes, for a unit velocity of the outer frame along or about an axis. */
static inline vec6 pose_velocity(halo_pose pose, int axis) {
    vec6 nu = {.at = {0}};
    nu.at[axis] = 1;
    return (vec6){.linear = to_body(&pose.axes, add3(nu.linear, cross(nu.angular, pose.origin))),
                  .angular = to_body(&pose.axes, nu.angular)};
}

typedef struct {
    double at[6][6];
} halo_matrix6;

/* Adds a mass or drag matrix about the inner frame to one about the outer: total += H' inner H. */
static inline void pose_add_matrix(halo_pose pose, const halo_matrix6 *inner, double total[6][6]) {
    vec6 columns[6];
    for (int i = 0; i < 6; i++)
        columns[i] = pose_velocity(pose, i);
    for (int i = 0; i < 36; i++)
        for (int j = 0; j < 36; j++)
            total[i / 6][i % 6] += columns[i / 6].at[j / 6] * inner->at[j / 6][j % 6] * columns[i % 6].at[j % 6];
}

#endif
