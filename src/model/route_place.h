/* A route's position at a time, inline for the searches that ask for many. */
#ifndef HALO_MODEL_ROUTE_PLACE_H
#define HALO_MODEL_ROUTE_PLACE_H

#include "math/vector.h"
#include "model/route.h"

/* A share of the way from one sample to the next. */
typedef struct {
    const int32_t *from, *to;
    double share;
} halo_route_place;

/* Clamped to the route's ends. NaN gives its start. */
HALO_INLINE halo_route_place route_place(const halo_route *route, double time) {
    const double place = lesser(greater(time / route->period, 0), route->goal + HALO_ROUTE_TAIL - 1);
    const int32_t index = (int32_t)place;
    return (halo_route_place){route->samples[index], route->samples[index + 1], place - index};
}

/* m */
HALO_INLINE double place_chord(halo_route_place place, int axis) {
    return (place.to[axis] - place.from[axis]) / HALO_ROUTE_METRE;
}

HALO_INLINE double place_coordinate(const halo_route *route, halo_route_place place, int axis) {
    return route->origin[axis] + place.from[axis] / HALO_ROUTE_METRE + place.share * place_chord(place, axis);
}

HALO_INLINE vec3 route_point(const halo_route *route, double time) {
    const halo_route_place place = route_place(route, time);
    return (vec3){place_coordinate(route, place, 0), place_coordinate(route, place, 1),
                  place_coordinate(route, place, 2)};
}

#endif
