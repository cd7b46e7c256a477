/* The coefficients of the equations of motion, derived from a vehicle. */
#ifndef HALO_MODEL_HULL_H
#define HALO_MODEL_HULL_H

#include "math/vector.h"
#include "model/vehicle.h"

/* Matrices are held by their diagonals first, so that an uncoupled hull touches only the start of this struct. All
 * members are `real`: a float64 hull is copied into a lane as a flat array. */
typedef struct {
    real mass_diagonal[6], inverse_diagonal[6], drag_diagonal[6], quadratic_drag[6];
    real net_weight;    /* W - B, N */
    vec3 righting;      /* W r_g - B r_b, N m */
    real mass[6][6];    /* rigid body plus added mass, about the origin */
    real inverse[6][6]; /* of its unlocked rows and columns; zero elsewhere */
    real drag[6][6];
} halo_hull;

/* What vehicles that differ only in their hulls' coefficients share. */
typedef struct {
    const halo_vehicle *vehicle;
    bool coupled;                             /* some matrix of the hull is not diagonal */
    double allocation[HALO_MAX_THRUSTERS][6]; /* the load of one newton from each thruster */
    int substeps;                             /* of RK4 in one step; more than 1 where the vehicle is stiff */
    double substep;                           /* s */
    double lag_decay[HALO_MAX_THRUSTERS];     /* over half a substep */
} halo_frame;

/* For steps of `step` seconds. Keeps a pointer to the vehicle. */
void halo_frame_init(halo_frame *frame, const halo_vehicle *vehicle, double step);

#ifndef HALO_LANES
/* `mass_scale` multiplies mass and inertia at fixed volume. False if the mass matrix is not positive definite. */
bool halo_hull_init(halo_hull *hull, const halo_vehicle *vehicle, double water_density, double mass_scale);
#endif

#endif
