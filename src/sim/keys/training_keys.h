/* The `train`, `reward`, `a2c` and `vnrs` groups of a scenario. Their defaults are the quick recipe. */
#ifndef HALO_SIM_KEYS_TRAINING_KEYS_H
#define HALO_SIM_KEYS_TRAINING_KEYS_H

#include "base/keys.h"

extern const halo_key halo_train_keys[], halo_reward_keys[], halo_a2c_keys[], halo_vnrs_keys[];

#endif
