/* A thruster-driven vehicle, as its file describes it. SI units; body axes are forward, starboard, down. */
#ifndef HALO_MODEL_VEHICLE_H
#define HALO_MODEL_VEHICLE_H

#include "halocline/controller.h"

#include <stdbool.h>

#define HALO_GRAVITY 9.81

/* "surge" to "yaw", then NULL. */
extern const char *const halo_axis_names[];
/* "none", the autopilots' mixers of model/mixer.h, then NULL. */
extern const char *const halo_mixer_names[];

enum { HALO_CURVE_STEPS = 16 };

typedef struct {
    double position[3];
    double direction[3];                 /* of the force for a positive command; a unit vector */
    double forward, reverse;             /* N at commands of 1 and -1, both positive */
    double dead_band, linear_share;      /* see thrust_of() */
    double lag;                          /* time constant, s; may be 0 */
    double forward_power, reverse_power; /* electrical power over |thrust|^1.5, W/N^1.5 */
    bool moment;                         /* it gives a moment about `direction`, in N m, and no force */
    /* A measured curve, in place of linear_share: shares of full thrust at even steps from the dead band to 1. */
    int curve_steps;
    double forward_curve[HALO_CURVE_STEPS], reverse_curve[HALO_CURVE_STEPS];
} halo_thruster;

typedef struct {
    char name[64], description[256];
    double mass, volume;
    double water_density; /* that it was trimmed in */
    double radius;        /* of the sphere that collides */
    double center_of_gravity[3], center_of_buoyancy[3];
    double inertia[3][3];                       /* about the centre of gravity */
    double added_mass[6][6], linear_drag[6][6]; /* about the origin; drag is positive */
    double quadratic_drag[6];
    bool locked[6]; /* surge, sway, heave, roll, pitch, yaw: that body velocity stays zero */
    int mixer;      /* of halo_mixer_names */
    int thruster_count;
    halo_thruster thrusters[HALO_MAX_THRUSTERS];
} halo_vehicle;

#endif
