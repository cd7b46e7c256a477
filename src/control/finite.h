/* Whether numbers can be trusted to be numbers. */
#ifndef HALO_CONTROL_FINITE_H
#define HALO_CONTROL_FINITE_H

#include "halocline/controller.h"

#include <math.h>

static inline bool halo_are_finite(const double *values, int count) {
    double zero = 0;
    for (int i = 0; i < count; i++)
        zero += 0 * values[i];
    return zero == 0;
}

static inline bool halo_measurement_is_finite(const halo_measurement *m) {
    bool finite = isfinite(m->time) && isfinite(m->route_time) && halo_are_finite(m->position, 3) &&
                  halo_are_finite(m->attitude, 4) && halo_are_finite(m->velocity, 6);
    for (int i = 0; i < m->sphere_count; i++)
        finite &= halo_are_finite(m->spheres[i].center, 3) && isfinite(m->spheres[i].radius);
    for (int i = 0; i < m->plane_count; i++)
        finite &= halo_are_finite(m->planes[i].point, 3) && halo_are_finite(m->planes[i].normal, 3);
    return finite;
}

#endif
