/* ArduSub: being the physics of its simulator, and flying a vehicle through it. docs/deployment.md is the guide. */
#ifndef HALOCLINE_ARDUSUB_H
#define HALOCLINE_ARDUSUB_H

#include "halocline/halocline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The autopilot's MOT_n_DIRECTION, each 1 or -1, which undo how each motor is wired. A count of 0 means all 1. */
typedef struct {
    int count;
    double of[HALO_MAX_THRUSTERS];
} halo_motor_directions;

/* Only the vehicle is required. */
typedef struct {
    const char *vehicle; /* a stock name or a path */
    const char *listen;  /* "HOST:PORT", on UDP; port 0 takes any that is free. Default: 127.0.0.1:9002 */
    halo_replay_options water;
    halo_motor_directions directions;
} halo_sitl_request;

/* Answers ArduSub's SITL over its JSON protocol, until `options->progress` returns false. The first note gives the
 * address that it listens on. */
HALO_API halo_status halo_sitl(const halo_sitl_request *request, const halo_run_options *options,
                               halo_message *message);

typedef enum {
    HALO_ANCHOR_GEOGRAPHIC, /* by the route's own latitude and longitude; a route without them is refused */
    HALO_ANCHOR_HERE,       /* the route is moved, but not turned, so that it starts where the vehicle is */
    HALO_ANCHOR_LOCAL
} halo_anchor_kind;

/* Where the route lies. */
typedef struct {
    halo_anchor_kind kind;
    double origin[3]; /* for HALO_ANCHOR_LOCAL: the route's, in the autopilot's LOCAL_POSITION_NED, m */
} halo_anchor;

/* Only the address is required. */
typedef struct {
    const char *connect; /* "udpin:HOST:PORT", "udpout:HOST:PORT" or "tcp:HOST:PORT" */
    halo_anchor anchor;
    halo_motor_directions directions;
    int vehicle_id, station_id;     /* MAVLink system ids. Default: 1 and 255 */
    bool shadow;                    /* send nothing, and only log; it needs the directions */
    const char *scenario_arguments; /* what follows `halocline train` where a refusal names that command */
} halo_pilot_request;

/* Flies the scenario's route in real time, on a vehicle that is already armed in MANUAL. `options->out` is required,
 * and gets trajectory.csv as the flight goes. `options->progress` is called every few milliseconds, and must not block.
 * The call succeeds only at the route's end. However it ends, neutral is sent and the sticks are released. */
HALO_API halo_status halo_pilot_fly(const halo_scenario *scenario, const halo_controller *controller,
                                    const halo_pilot_request *request, const halo_run_options *options,
                                    halo_results **results, halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
