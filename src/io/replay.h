/* What open-loop flight shares with other flights that have no scenario. */
#ifndef HALO_IO_REPLAY_H
#define HALO_IO_REPLAY_H

#include "halocline/halocline.h"
#include "model/vehicle.h"

/* Refuses a density or a current that no water has. */
halo_status halo_water_check(const halo_replay_options *water, halo_message *message);
/* Loads a vehicle, passes on its notes, and gives it the water's density. */
halo_status halo_vehicle_launch(const char *name, const halo_replay_options *water, halo_vehicle *vehicle,
                                halo_message *message);

#endif
