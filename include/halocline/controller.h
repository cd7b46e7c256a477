/* What a controller is given, and what it gives back. Stock controllers and users' own share this interface.
 * SI units and radians; the world is north-east-down, the body forward-starboard-down. */
#ifndef HALOCLINE_CONTROLLER_H
#define HALOCLINE_CONTROLLER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALO_API __attribute__((visibility("default")))

enum { HALO_MAX_THRUSTERS = 16, HALO_MAX_SPHERES = 16, HALO_MAX_PLANES = 6 };

typedef struct halo_route halo_route;

/* One point of a route. */
typedef struct {
    double position[3]; /* world, m */
    double velocity[3]; /* world, m/s; zero at a stop */
    double heading;     /* rad, in [-pi, pi] */
    double turn_rate;   /* rad/s */
} halo_reference;

/* Where a vehicle that kept the route's planned speeds would be, `time` seconds from its start. Clamped to its ends. */
HALO_API halo_reference halo_route_at(const halo_route *route, double time);

typedef struct {
    double center[3], radius;
} halo_sphere;

/* The surface, the seabed or a wall. The unit normal points into the water. */
typedef struct {
    double point[3], normal[3];
} halo_plane;

/* All that a controller knows. It is told neither the current nor the vehicle's true mass. */
typedef struct {
    double time;        /* s since the episode began */
    double position[3]; /* world */
    double attitude[4]; /* unit quaternion w, x, y, z, from body to world */
    double velocity[6]; /* u, v, w, p, q, r: body axes, over ground */
    const halo_route *route;
    double route_time; /* of the route's nearest point, for halo_route_at; it runs with the clock at a stop */
    int sphere_count, plane_count;
    halo_sphere spheres[HALO_MAX_SPHERES]; /* those within detection range */
    halo_plane planes[HALO_MAX_PLANES];
} halo_measurement;

/* A controller: constant data in `context`, and a state for each episode that the simulator owns. Calls for different
 * episodes come from several threads at once, so they may write only to `state`, `commands` and `scratch`. */
typedef struct {
    const char *name;
    const void *context;
    int steps_per_decision; /* physics steps for which a command is held; at least 1 */
    size_t state_size;      /* bytes for each episode */
    size_t scratch_size;    /* bytes of working memory for one call of `act`, aligned to 64 */
    /* Starts an episode. `state` arrives zeroed; may be NULL if that is enough. */
    void (*reset)(const void *context, void *state);
    /* Decides for `count` episodes, at most HALO_MAX_BATCH: commands[i][thruster], which are clipped to [-1, 1]. */
    void (*act)(const void *context, int count, void *const *states, const halo_measurement *measurements,
                double (*commands)[HALO_MAX_THRUSTERS], void *scratch);
} halo_controller_callbacks;

enum { HALO_MAX_BATCH = 16 };

#ifdef __cplusplus
}
#endif

#endif
