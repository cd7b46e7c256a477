/* A route: the reference, sampled evenly in the time that flying it as planned takes.
 *
 * Samples therefore crowd where the route is slow, and coincide at a stop, where only the heading changes. One array
 * carries position, speed, heading and dwell, and "so many samples ahead" shrinks by itself before a sharp corner. */
#ifndef HALO_MODEL_ROUTE_H
#define HALO_MODEL_ROUTE_H

#include "halocline/controller.h"

#include <stdint.h>

/* Positions are fixed-point, so that differences stay exact in float32 up to 32 km from the origin. Headings are
 * fractions of a turn, so that differences wrap by themselves. */
#define HALO_ROUTE_METRE 65536.0                             /* units in a metre */
#define HALO_ROUTE_RADIAN (2147483648.0 / 3.141592653589793) /* units in a radian */
#define HALO_ROUTE_SPACING 0.05                              /* m between samples at the scenario's speed */

/* Samples that follow the goal, so that looking ahead needs no bounds check. */
enum { HALO_ROUTE_TAIL = 128 };

typedef int32_t halo_route_sample[4]; /* north, east and down from the origin; heading */

struct halo_route {
    const halo_route_sample *samples; /* goal + 1 + HALO_ROUTE_TAIL of them; the first is at the origin */
    int32_t goal;                     /* the sample to reach */
    double period;                    /* s between samples */
    double origin[3];                 /* world, m */
    double length;                    /* m to the goal */
    double stopped;                   /* s of goal x period that are spent at stops */
};

#endif
