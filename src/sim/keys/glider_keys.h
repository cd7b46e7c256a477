/* The groups of keys that only the glider's task has. */
#ifndef HALO_SIM_KEYS_GLIDER_KEYS_H
#define HALO_SIM_KEYS_GLIDER_KEYS_H

#include "base/keys.h"

typedef enum { HALO_GLIDER_CALM, HALO_GLIDER_WAVES, HALO_GLIDER_CURRENT } halo_glider_disturbance;

typedef struct {
    bool surface, rate_limits;
    double uncertainty, uncertainty_period;
    int disturbance; /* a halo_glider_disturbance */
} halo_glider_conditions;

extern const halo_key halo_glide_keys[], halo_glider_condition_keys[], halo_sliding_mode_keys[], halo_ekf_pd_keys[];

#endif
