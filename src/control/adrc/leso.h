/* The linear extended state observer of one axis, y'' = input + disturbance, in its exact discrete form. It is stable
 * at any bandwidth, and takes samples at any intervals. */
#ifndef HALO_CONTROL_ADRC_LESO_H
#define HALO_CONTROL_ADRC_LESO_H

#include <math.h>

/* The paper's z1, z2 and z3. The disturbance is an acceleration. */
typedef struct {
    double position, velocity, disturbance;
} halo_leso;

/* Takes in a sample that lies `innovation` above the estimate, `interval` seconds after the last one. All three poles
 * of the estimate's error lie at exp(-bandwidth x interval). */
static inline void halo_leso_correct(halo_leso *z, double innovation, double bandwidth, double interval) {
    const double p = exp(-bandwidth * interval), rate = (1 - p) / interval;
    z->position += (1 - p * p * p) * innovation;
    z->velocity += 1.5 * (1 - p) * (1 + p) * rate * innovation;
    z->disturbance += (1 - p) * rate * rate * innovation;
}

/* `period` seconds on, under a constant input. */
static inline void halo_leso_predict(halo_leso *z, double input, double period) {
    const double gained = (z->disturbance + input) * period;
    z->position += (z->velocity + gained / 2) * period;
    z->velocity += gained;
}

#endif
