/* The PID's keys in a scenario. */
#ifndef HALO_CONTROL_PID_SETTINGS_H
#define HALO_CONTROL_PID_SETTINGS_H

typedef struct {
    int steps_per_decision;
} halo_pid_settings;

#endif
