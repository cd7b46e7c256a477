/* What a controller takes and gives on the vehicle. SI units and radians; the world is north-east-down, with the
 * route's coordinates, and the body forward-starboard-down. */
#ifndef HALO_CONTROL_INPUT_OUTPUT_H
#define HALO_CONTROL_INPUT_OUTPUT_H

#include "halocline/controller.h"

typedef struct {
    double time;                   /* s, on any steady clock */
    double position[3];            /* north, east, down */
    double attitude[4];            /* unit quaternion w, x, y, z, from body to world */
    double velocity[6];            /* u, v, w, p, q, r: body axes, over ground */
    bool fresh[HALO_SENSOR_COUNT]; /* by halo_sensor: it has given a sample since the last step; else repeat its last */
    bool fault_detected;           /* some thruster has failed: lqr-mit and lqr-sac then adapt */
    int sphere_count;              /* obstacles in view, beyond those that the scenario charts */
    const halo_sphere *spheres;    /* with the charted ones in view, the first HALO_MAX_SPHERES count */
} halo_input;

typedef struct {
    double commands[HALO_MAX_THRUSTERS]; /* finite, in [-1, 1], and in the order of the vehicle's file */
    double demands[6];                /* behind a mixer: the surge, sway, heave, roll, pitch and yaw that give them */
    bool fault;                       /* an input, or a command, was not finite: the commands go to zero */
    bool overruled;                   /* the supervisor has taken the vehicle from a learnt controller */
    bool finished;                    /* the mission is over. A route's or timed reference's last pose is held */
    double signals[HALO_MAX_SIGNALS]; /* the controller's own numbers, for telemetry; NaN where there is none yet */
} halo_output;

#endif
