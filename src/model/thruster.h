/* A thruster's curve. A throttle is a command in [-1, 1] that has passed the thruster's lag. */
#ifndef HALO_MODEL_THRUSTER_H
#define HALO_MODEL_THRUSTER_H

#include "math/real.h"
#include "model/vehicle.h"

/* N. Beyond the dead band, thrust is a blend of a line and a parabola. */
HALO_INLINE real thrust_of(const halo_thruster *thruster, real throttle) {
    const real s =
        greater(splat(0), absolute(throttle) - splat(thruster->dead_band)) * splat(1 / (1 - thruster->dead_band));
    const real full = pick(throttle > 0, splat(thruster->forward), splat(-thruster->reverse));
    return full * s * (splat(thruster->linear_share) + splat(1 - thruster->linear_share) * s);
}

/* Electrical power, W. */
HALO_INLINE real power_of(const halo_thruster *thruster, real thrust) {
    const real size = absolute(thrust);
    return pick(thrust > 0, splat(thruster->forward_power), splat(thruster->reverse_power)) * size * root(size);
}

#endif
