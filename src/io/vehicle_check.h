/* What a vehicle's keys must satisfy together, beyond the range of each. */
#ifndef HALO_IO_VEHICLE_CHECK_H
#define HALO_IO_VEHICLE_CHECK_H

#include "io/node.h"
#include "model/vehicle.h"

enum { HALO_MAX_SUBSTEPS = 1000 };

/* Normalises directions, derives what was left out, and refuses a vehicle that is not physical or is too stiff for
 * steps of `step` seconds. `tree` is the mapping that it was read from. */
halo_status halo_vehicle_complete(halo_vehicle *vehicle, const halo_node *tree, double step, halo_message *message);

/* Scales the vector that `node` gave to unit length; refuses zero. */
halo_status halo_direction_normalise(double direction[3], const halo_node *node, halo_message *message);

#endif
