/* sim/controllers/supervision.c describes each member. */
#ifndef HALO_CONTROL_SUPERVISOR_SETTINGS_H
#define HALO_CONTROL_SUPERVISOR_SETTINGS_H

#include <stdbool.h>

typedef struct {
    bool enabled, neutral;
    double error, yaw_error_deg;
    double stale, blend, recovery;
} halo_supervisor_settings;

#endif
