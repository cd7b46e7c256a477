/* The keys of the task `line`; sim/keys/line_keys.c gives their units, ranges, defaults and meanings. */
#ifndef HALO_SIM_KEYS_LINE_SETTINGS_H
#define HALO_SIM_KEYS_LINE_SETTINGS_H

#include "base/keys.h"

enum { HALO_MAX_EFFICIENCIES = 16 };

typedef struct {
    double speed, patience;
    int samples, steps_per_sample;
    int training_count;
    double training_efficiencies[HALO_MAX_EFFICIENCIES];
} halo_line_settings;

extern const halo_key halo_line_keys[];

#endif
