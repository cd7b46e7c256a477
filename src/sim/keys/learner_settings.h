/* The hyperparameters of SAC and DDPG; sim/keys/learner_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_LEARNER_SETTINGS_H
#define HALO_SIM_KEYS_LEARNER_SETTINGS_H

#include "base/keys.h"

typedef struct {
    int frames, environments, warm_up;
    double updates_per_frame;
    int replay, minibatch, layers, units;
    double actor_rate, critic_rate, final_rate_share, gamma, target_rate;
    double initial_temperature, target_entropy; /* SAC's */
    double noise_variance, noise_decay;         /* DDPG's */
    bool bfloat16;
} halo_learner_settings;

/* The members of a scenario's `sac` and `ddpg` groups. The defaults of the keys that they share are SAC's, so give the
 * `ddpg` group halo_ddpg_defaults as its fallback. */
extern const halo_key halo_sac_keys[], halo_ddpg_keys[];
extern const char halo_ddpg_defaults[];
/* The `sac` group of the task track, whose frames, environments and discount are those of `train`. */
extern const halo_key halo_track_sac_keys[];
extern const char halo_track_sac_defaults[];

#endif
