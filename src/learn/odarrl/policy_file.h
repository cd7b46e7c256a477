/* The policy of ODARRL and of its baselines: its shape and memory, and its part of a controller file. */
#ifndef HALO_LEARN_ODARRL_POLICY_FILE_H
#define HALO_LEARN_ODARRL_POLICY_FILE_H

#include "control/policy.h"
#include "learn/controller_file.h"

#define HALO_KIND_ODARRL "odarrl"
#define HALO_KIND_CLONE "clone"

/* The baselines are whole policies. PPO's and A2C's are residuals on a base of zeros, and SAC's are a base alone. */
#define HALO_KIND_PPO "ppo"
#define HALO_KIND_A2C "a2c"
#define HALO_KIND_SAC "sac"
#define HALO_KIND_VNRS_SAC "vnrs-sac"

bool halo_kind_is_sac(const char *kind);

/* Shaped for the scenario's vehicle and `train` keys, with parameters of zero. */
halo_status halo_policy_create(halo_policy *policy, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message);
/* Makes a clone's policy one of this kind. SAC's gets a new base, with parameters of zero. */
halo_status halo_policy_become(halo_policy *policy, const char *kind, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message);

void halo_policy_list(halo_policy *policy, halo_contents *contents);
/* `scenario` is what it was trained for. */
halo_status halo_policy_save(const char *path, const char *kind, halo_policy *policy, const halo_scenario *scenario,
                             halo_message *message);
/* The policy in a file of any of these kinds, if it fits the scenario's vehicle. */
halo_status halo_policy_read(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                             halo_policy *policy, halo_message *message);
/* The same as a controller, for `scenario`. */
halo_status halo_policy_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                             halo_controller_callbacks *callbacks, halo_message *message);

#endif
