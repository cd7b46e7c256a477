/* Gives a thruster the shape of a curve that was measured or that another tool describes. */
#ifndef HALO_IO_THRUST_CURVE_H
#define HALO_IO_THRUST_CURVE_H

#include "model/vehicle.h"

typedef struct {
    double input, thrust;
} halo_curve_point;

/* Sorts by input, and averages points with the same input. Gives how many are left. */
int halo_curve_sort(halo_curve_point *points, int count);
/* On straight lines between sorted points, and level beyond them. */
double halo_curve_at(const halo_curve_point *points, int count, double input);

/* Sets the thrusts, dead band and curves from a function of the command. False, with nothing changed, unless that gives
 * a positive thrust at 1 and a negative one at -1. */
bool halo_thruster_follow(halo_thruster *thruster, double (*thrust)(const void *curve, double command),
                          const void *curve);

/* To that many significant digits. */
double halo_rounded(double value, int digits);

#endif
