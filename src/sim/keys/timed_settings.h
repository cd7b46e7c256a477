/* The keys of the task `timed`; sim/keys/timed_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_TIMED_SETTINGS_H
#define HALO_SIM_KEYS_TIMED_SETTINGS_H

#include "base/expression.h"

enum { HALO_TIMED_AXES = 4, HALO_MAX_PIECES = 200 }; /* x, y, z, yaw */

typedef struct {
    double until; /* NaN for the end */
    halo_expression x, y, z, yaw;
} halo_reference_piece;

typedef struct {
    double from, until;
    double effort_weight, band, diverged;
} halo_score_settings;

/* The reference at one step. Yaw is unwrapped. */
typedef struct {
    double pose[HALO_TIMED_AXES], rate[HALO_TIMED_AXES], acceleration[HALO_TIMED_AXES];
} halo_timed_point;

#endif
