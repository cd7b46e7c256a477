/* ODARRL's policy: its shape and memory, and its part of a controller file. */
#ifndef HALO_LEARN_ODARRL_POLICY_FILE_H
#define HALO_LEARN_ODARRL_POLICY_FILE_H

#include "control/policy.h"
#include "learn/controller_file.h"

#define HALO_KIND_ODARRL "odarrl"
#define HALO_KIND_CLONE "clone"

static inline const char *halo_policy_kind(const halo_policy *policy) {
    return policy->has_residual ? HALO_KIND_ODARRL : HALO_KIND_CLONE;
}

/* Shaped for the scenario's vehicle and `train` keys, with parameters of zero. */
halo_status halo_policy_create(halo_policy *policy, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message);

void halo_policy_list(halo_policy *policy, halo_contents *contents);
/* `scenario` is what it was trained for. */
halo_status halo_policy_save(const char *path, halo_policy *policy, const halo_scenario *scenario,
                             halo_message *message);
/* The controller in a file of either kind, for `scenario`. */
halo_status halo_policy_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                             halo_controller_callbacks *callbacks, halo_message *message);

#endif
