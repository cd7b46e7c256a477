/* The `tune` group of a scenario; sim/keys/tune_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_TUNE_SETTINGS_H
#define HALO_SIM_KEYS_TUNE_SETTINGS_H

#include "base/keys.h"

enum { HALO_MAX_TUNE_POPULATION = 256 };

typedef struct {
    char controller[64], keys[256], metrics[256];
    int generations, population, episodes;
    double spread, reach, command_rate;
} halo_tune_settings;

extern const halo_key halo_tune_keys[];

#endif
