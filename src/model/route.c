#include "model/route.h"

#include "math/real.h"

halo_reference halo_route_at(const halo_route *route, double time) {
    const double place = fmin(fmax(time / route->period, 0), route->goal + HALO_ROUTE_TAIL - 1);
    const int32_t index = (int32_t)place, *from = route->samples[index], *to = route->samples[index + 1];
    const double share = place - index, turn = wrapping_difference(to[3], from[3]) / HALO_ROUTE_RADIAN;
    halo_reference reference = {.heading = wrap_angle(from[3] / HALO_ROUTE_RADIAN + share * turn),
                                .turn_rate = turn / route->period};
    for (int i = 0; i < 3; i++) {
        const double chord = (to[i] - from[i]) / HALO_ROUTE_METRE;
        reference.position[i] = route->origin[i] + from[i] / HALO_ROUTE_METRE + share * chord;
        reference.velocity[i] = chord / route->period;
    }
    return reference;
}
