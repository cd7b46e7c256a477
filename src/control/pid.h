/* Line-of-sight guidance over PID loops. docs/controllers.md has the method. */
#ifndef HALO_CONTROL_PID_H
#define HALO_CONTROL_PID_H

#include "control/pid_settings.h"
#include "control/plant.h"

/* Gains are accelerations for a unit of error, so the mass matrix scales them to the vehicle. */
typedef struct {
    halo_plant plant;
    double cruise;                      /* m/s */
    double lookahead;                   /* s */
    double velocity_gain, rate_gain;    /* 1/s */
    double attitude_gain;               /* 1/s^2 */
    double velocity_reset, angle_reset; /* 1/s: the integrators' corner frequencies */
} halo_pid;

/* The integrators, as loads. Starts zeroed. */
typedef struct {
    vec3 force;  /* world axes, in which currents and weight stay put */
    vec3 moment; /* body axes */
} halo_pid_state;

void halo_pid_init(halo_pid *pid, const halo_plant *plant, const halo_pid_settings *settings, double cruise);
void halo_pid_decide(const halo_pid *pid, halo_pid_state *state, const halo_measurement *measurement, double *commands);

halo_act_function halo_pid_act;

#endif
