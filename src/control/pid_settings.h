/* The PID's keys in a scenario; sim/keys/classical_keys.c gives their units, ranges, defaults and meanings. */
#ifndef HALO_CONTROL_PID_SETTINGS_H
#define HALO_CONTROL_PID_SETTINGS_H

typedef struct {
    int steps_per_decision;
    double lookahead;
    double velocity_bandwidth, attitude_bandwidth, integral_share;
} halo_pid_settings;

#endif
