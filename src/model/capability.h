/* A vehicle's envelope in a few figures, whole or with a thruster dead. */
#ifndef HALO_MODEL_CAPABILITY_H
#define HALO_MODEL_CAPABILITY_H

#include "model/vehicle.h"

typedef enum {
    HALO_ABLE_AHEAD,
    HALO_ABLE_ASTERN,
    HALO_ABLE_SIDEWAYS, /* to the slower side */
    HALO_ABLE_UP,
    HALO_ABLE_DOWN,
    HALO_ABLE_TURN,    /* rad/s on the spot, in the slower sense */
    HALO_ABLE_CURRENT, /* in which it keeps its place and heading, from whichever level bearing is worst */
    HALO_ABLE_COUNT
} halo_ability;

typedef struct {
    double net_buoyancy; /* N; positive if it floats */
    bool controlled[6], holds_depth;
    double top[HALO_ABLE_COUNT]; /* m/s through the water, holding depth and staying level; infinite without drag */
    bool rears;                  /* the speed ahead is limited by pitch, which it cannot control, and not by thrust */
} halo_capability;

/* In the water that it was trimmed in. `dead` is a thruster's index, or -1 for none. */
halo_capability halo_capability_of(const halo_vehicle *vehicle, int dead);

#endif
