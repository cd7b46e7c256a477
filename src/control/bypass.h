/* Guidance that takes a controller which knows nothing of obstacles round them. At each decision it is shown a straight
 * route that starts where the vehicle is. That route closes on the detour, but approaches no obstacle faster than the
 * gap allows (a control barrier), so it is safe from wherever the vehicle has strayed to. */
#ifndef HALO_CONTROL_BYPASS_H
#define HALO_CONTROL_BYPASS_H

#include "control/detour.h"
#include "model/route.h"

/* The measurement points to the route, and that to the samples. */
typedef struct {
    halo_measurement measurement;
    halo_route route;
    halo_route_sample samples[1 + HALO_ROUTE_TAIL];
} halo_bypass;

void halo_bypass_plan(halo_bypass *bypass, const halo_detour *detour);

#endif
