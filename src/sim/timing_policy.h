/* The controller under which the simulator is timed. */
#ifndef HALO_SIM_TIMING_POLICY_H
#define HALO_SIM_TIMING_POLICY_H

#include "control/observation.h"

/* Commands that depend on the whole observation, so that none of it can be skipped. */
static inline void halo_timing_policy(const float *row, int thrusters, float *commands) {
    float sums[8] = {0}, sum = 0;
    const int width = halo_observation_width(thrusters);
    for (int i = 0; i + 8 <= width; i += 8)
        for (int k = 0; k < 8; k++)
            sums[k] += row[i + k];
    for (int k = 0; k < 8; k++)
        sum += sums[k];
    for (int t = 0; t < thrusters; t++)
        commands[t] = 0.3F + 0.01F * (row[thrusters + t] + row[width - 1 - t] + sum / (float)width);
}

#endif
