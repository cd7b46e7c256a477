/* What a vehicle can do steadily, on an even keel, within its thrusters' limits. Speeds are through the water.
 *
 * Thrust is shared by least squares about the middle of each thruster's range. That finds the true limit of the usual
 * symmetric frames, and never overstates that of any other. */
#ifndef HALO_MODEL_ENVELOPE_H
#define HALO_MODEL_ENVELOPE_H

#include "model/hull.h"

/* No speed, acceleration or turn rate is found above this, in SI units: a hull without drag has no top speed. */
#define HALO_ENVELOPE_CEILING 16.0

typedef struct {
    halo_frame frame;
    halo_hull hull;     /* trimmed level; without its net weight if the thrusters cannot carry that */
    bool controlled[6]; /* the axis is not locked, and the thrusters can load it apart from the others */
    bool holds_depth;
    /* Row i is a pattern of thrust, in half-ranges, that loads axis i alone by one unit. */
    double sharing[6][HALO_MAX_THRUSTERS];
} halo_envelope;

/* The arguments are halo_hull_init's. Keeps a pointer to the vehicle. */
void halo_envelope_init(halo_envelope *envelope, const halo_vehicle *vehicle, double water_density, double mass_scale);

/* m/s along a unit vector in body axes; 0 if that lies mainly along an axis that is not controlled. */
double halo_envelope_speed(const halo_envelope *envelope, vec3 direction);
/* m/s, likewise, above which the hull no longer stays level by itself; infinite if the thrusters control its tilt. */
double halo_envelope_rearing_speed(const halo_envelope *envelope, vec3 direction);
/* m/s^2 from rest, likewise. */
double halo_envelope_acceleration(const halo_envelope *envelope, vec3 direction);
/* rad/s of yaw on the spot, in the slower sense. */
double halo_envelope_turn_rate(const halo_envelope *envelope);

#endif
