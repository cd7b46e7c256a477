/* Starting a training from the controller file that train.from names. */
#ifndef HALO_LEARN_ODARRL_WARM_START_H
#define HALO_LEARN_ODARRL_WARM_START_H

#include "learn/odarrl/policy_file.h"

/* Gives the policy the file's base, and its residual if it has one. Refuses a file that the method cannot go on from.
 */
halo_status halo_warm_start(const halo_scenario *scenario, const char *method, halo_policy *policy,
                            halo_message *message);

#endif
