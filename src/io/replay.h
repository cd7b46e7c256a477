/* What open-loop flight shares with other flights that have no scenario. */
#ifndef HALO_IO_REPLAY_H
#define HALO_IO_REPLAY_H

#include "halocline/halocline.h"

/* Refuses a density or a current that no water has. */
halo_status halo_water_check(const halo_replay_options *water, halo_message *message);

#endif
