/* What a controller is given, and what it gives back. Stock controllers and users' own share this interface.
 * SI units and radians; the world is north-east-down, the body forward-starboard-down. */
#ifndef HALOCLINE_CONTROLLER_H
#define HALOCLINE_CONTROLLER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALO_API __attribute__((visibility("default")))

enum { HALO_MAX_THRUSTERS = 16, HALO_MAX_SPHERES = 16, HALO_MAX_PLANES = 6, HALO_MAX_SIGNALS = 16 };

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

/* Where the vehicle should be now, in a task with a timed reference: north, east, down, roll, pitch and yaw, with their
 * first and second derivatives. Angles are not wrapped. */
typedef struct {
    double pose[6], rate[6], acceleration[6];
} halo_setpoint;

typedef enum {
    HALO_SENSOR_POSITION, /* north and east */
    HALO_SENSOR_DEPTH,
    HALO_SENSOR_ATTITUDE,
    HALO_SENSOR_VELOCITY,  /* u, v, w */
    HALO_SENSOR_TURN_RATE, /* p, q, r */
    HALO_SENSOR_COUNT
} halo_sensor;

/* All that a controller knows. It is told neither the current nor the vehicle's true mass. */
typedef struct {
    double time;                   /* s since the episode began */
    double position[3];            /* world */
    double attitude[4];            /* unit quaternion w, x, y, z, from body to world */
    double velocity[6];            /* u, v, w, p, q, r: body axes, over ground */
    bool fresh[HALO_SENSOR_COUNT]; /* there is a sample since the last decision; otherwise the last one is held */
    bool adapt;                    /* a fault has been detected; which thruster has it is not told */
    halo_setpoint setpoint;        /* zero where there is a route */
    const halo_route *route;       /* NULL in a task without one */
    double route_time; /* of the route's nearest point, for halo_route_at; it runs with the clock at a stop */
    int sphere_count, plane_count;
    halo_sphere spheres[HALO_MAX_SPHERES]; /* those within detection range */
    halo_plane planes[HALO_MAX_PLANES];
} halo_measurement;

/* What an episode's score keeps of a signal. */
typedef enum {
    HALO_SIGNAL_TRACED, /* nothing: it is in the trajectory and the report's charts only */
    HALO_SIGNAL_MEAN,
    HALO_SIGNAL_LAST,
    HALO_SIGNAL_NAMES /* the last, which names something such as a thruster, and so is not averaged over episodes */
} halo_signal_summary;

/* A number of the controller's own that the results show. */
typedef struct {
    const char *key;          /* for columns and JSON: lower-case letters, digits and _ */
    const char *label, *unit; /* for people; the unit may be NULL */
    halo_signal_summary summary;
    const char *estimates; /* the column of the trajectory to draw it against, or NULL */
} halo_signal;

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
    /* Optional. After each decision, `publish` gives a value for each signal. */
    int signal_count; /* at most HALO_MAX_SIGNALS */
    const halo_signal *signals;
    void (*publish)(const void *context, const void *state, double *values);
} halo_controller_callbacks;

enum { HALO_MAX_BATCH = 16 };

#ifdef __cplusplus
}
#endif

#endif
