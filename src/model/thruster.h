/* A thruster's curve. A throttle is a command in [-1, 1] that has passed the thruster's lag. */
#ifndef HALO_MODEL_THRUSTER_H
#define HALO_MODEL_THRUSTER_H

#include "math/real.h"
#include "model/vehicle.h"

/* What a step of the measured curve adds to the share of full thrust. */
HALO_INLINE real curve_rise(const halo_thruster *thruster, int step, mask ahead) {
    const double *forward = thruster->forward_curve + step, *reverse = thruster->reverse_curve + step;
    return pick(ahead, splat(*forward - (step ? forward[-1] : 0)), splat(*reverse - (step ? reverse[-1] : 0)));
}

/* `s` runs from 0 at the dead band to 1. */
HALO_INLINE real curve_share(const halo_thruster *thruster, real s, mask ahead) {
    real share = splat(0);
    for (int step = 0; step < thruster->curve_steps; step++)
        share += curve_rise(thruster, step, ahead) * clamp(s * splat(thruster->curve_steps) - splat(step), 0, 1);
    return share;
}

/* Its derivative. */
HALO_INLINE real curve_slope(const halo_thruster *thruster, real s, mask ahead) {
    real rise = splat(0);
    for (int step = 0; step < thruster->curve_steps; step++)
        rise = pick(s * splat(thruster->curve_steps) >= splat(step), curve_rise(thruster, step, ahead), rise);
    return splat(thruster->curve_steps) * rise;
}

/* N. Beyond the dead band, thrust follows the measured curve, or else a blend of a line and a parabola. */
HALO_INLINE real thrust_of(const halo_thruster *thruster, real throttle) {
    const real s =
        greater(splat(0), absolute(throttle) - splat(thruster->dead_band)) * splat(1 / (1 - thruster->dead_band));
    const real full = pick(throttle > 0, splat(thruster->forward), splat(-thruster->reverse));
    if (thruster->curve_steps > 0)
        return full * curve_share(thruster, s, throttle > 0);
    return full * s * (splat(thruster->linear_share) + splat(1 - thruster->linear_share) * s);
}

/* Electrical power, W. */
HALO_INLINE real power_of(const halo_thruster *thruster, real thrust) {
    const real size = absolute(thrust);
    return pick(thrust > 0, splat(thruster->forward_power), splat(thruster->reverse_power)) * size * root(size);
}

#endif
