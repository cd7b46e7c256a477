/* A PID on the error from a timed reference, with gains as loads. */
#ifndef HALO_CONTROL_ADRC_POSE_PID_H
#define HALO_CONTROL_ADRC_POSE_PID_H

#include "control/adrc/axes.h"

typedef struct {
    halo_plant plant;
    halo_pose_pid_settings gains;
} halo_pose_pid;

/* Starts zeroed. */
typedef struct {
    vec6 integral; /* of the error; world axes */
} halo_pose_pid_state;

void halo_pose_pid_decide(const halo_pose_pid *pid, halo_pose_pid_state *state, const halo_measurement *measurement,
                          double *commands);

halo_act_function halo_pose_pid_act;

#endif
