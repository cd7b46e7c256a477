/* Vehicles to and from YAML. */
#ifndef HALO_IO_VEHICLE_FILE_H
#define HALO_IO_VEHICLE_FILE_H

#include "base/text.h"
#include "io/node.h"
#include "model/vehicle.h"

/* Seconds. The longest step for a vehicle that is flown without a scenario. */
#define HALO_REFERENCE_STEP 0.01

/* `name` is a stock name or a path. The notes say what was assumed or dropped in another tool's file. */
halo_status halo_vehicle_load_noting(const char *name, halo_vehicle *vehicle, halo_notes *notes, halo_message *message);
/* The same for a stock vehicle, which has no notes. */
halo_status halo_vehicle_load(const char *name, halo_vehicle *vehicle, halo_message *message);
/* From all of its keys. */
halo_status halo_vehicle_read(const halo_node *tree, halo_vehicle *vehicle, halo_message *message);
/* Appends every key, with comments. It loads back to exactly the same vehicle. */
void halo_vehicle_write(const halo_vehicle *vehicle, halo_text *yaml);

#endif
