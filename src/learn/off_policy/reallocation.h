/* Teaching lqr-sac's actor: the task `line` as an environment, and the controller file that results. */
#ifndef HALO_LEARN_OFF_POLICY_REALLOCATION_H
#define HALO_LEARN_OFF_POLICY_REALLOCATION_H

#include "learn/off_policy/off_policy.h"

#define HALO_KIND_LQR_SAC "lqr-sac"

/* Refuses a scenario that it cannot train on. */
halo_status halo_reallocation_check(const halo_scenario *scenario, halo_message *message);
/* As halo_off_policy_train. */
halo_status halo_reallocation_train(const halo_scenario *scenario, const char *folder, bool resume, halo_curve *curve,
                                    halo_meter *meter, halo_message *message);

/* The LQR beneath the actor has the file's settings in the task that it was trained for, and the scenario's in any
 * other. The controller lives in `memory`. */
halo_status halo_reallocation_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message);

#endif
