/* The scenario keys of the task `timed`. */
#ifndef HALO_SIM_KEYS_TIMED_KEYS_H
#define HALO_SIM_KEYS_TIMED_KEYS_H

#include "base/keys.h"

extern const halo_key halo_piece_keys[], halo_score_keys[];

#endif
