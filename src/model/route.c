#include "model/route.h"

#include "model/route_place.h"

halo_reference halo_route_at(const halo_route *route, double time) {
    const halo_route_place place = route_place(route, time);
    const double turn = wrapping_difference(place.to[3], place.from[3]) / HALO_ROUTE_RADIAN;
    halo_reference reference = {.heading = wrap_angle(place.from[3] / HALO_ROUTE_RADIAN + place.share * turn),
                                .turn_rate = turn / route->period};
    for (int i = 0; i < 3; i++) {
        reference.position[i] = place_coordinate(route, place, i);
        reference.velocity[i] = place_chord(place, i) / route->period;
    }
    return reference;
}
