/* What a model-based controller knows of its vehicle. */
#ifndef HALO_CONTROL_PLANT_H
#define HALO_CONTROL_PLANT_H

#include "control/allocation.h"
#include "control/callbacks.h"
#include "model/dynamics.h"

typedef struct {
    halo_frame frame; /* for one decision period */
    halo_hull hull;   /* at the vehicle's stated mass */
    halo_allocator allocator;
    double water_density;
    double period; /* s between decisions */
    double lag;    /* the thrusters' mean time constant, s */
} halo_plant;

/* Keeps a pointer to the vehicle, whose mass matrix must be positive definite. */
void halo_plant_init(halo_plant *plant, const halo_vehicle *vehicle, double water_density, double period);
/* Takes every thruster to have this lag, or its own if that is NaN, and `further` seconds more. */
void halo_plant_assume_lag(halo_plant *plant, double lag, double further);

halo_motion halo_measured_motion(const halo_measurement *measurement);

#endif
