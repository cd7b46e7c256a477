/* The equations of motion, linearised about rest on an even keel: dx/dt = A x + [0; M^-1] tau. */
#ifndef HALO_CONTROL_LQR_LINEAR_MODEL_H
#define HALO_CONTROL_LQR_LINEAR_MODEL_H

#include "control/plant.h"
#include "math/square.h"

/* x is (eta, nu): position, then roll, pitch and yaw, then the body velocities. */
enum { HALO_LINEAR_STATES = 12 };

/* A. A locked axis can neither move nor be corrected, so its two states are made to decay by themselves, apart from
 * the rest. */
halo_square halo_jacobian_at_rest(const halo_plant *plant);

#endif
