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

#ifdef __cplusplus
}
#endif

#endif
