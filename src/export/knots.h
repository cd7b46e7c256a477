/* Thins a timed reference, which has a point for each physics step, to the few knots that a vehicle needs. */
#ifndef HALO_EXPORT_KNOTS_H
#define HALO_EXPORT_KNOTS_H

#include "control/mission.h"
#include "sim/keys/timed_settings.h"

/* The most by which they miss a pose, a rate or an acceleration at any step, in SI units. */
#define HALO_KNOT_TOLERANCE 1e-7

/* `knots` has room for `count` of them. Returns how many it takes. */
int halo_choose_knots(const halo_timed_point *points, int count, double step, halo_knot *knots);

#endif
