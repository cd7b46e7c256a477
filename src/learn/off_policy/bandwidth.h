/* Choosing LADRC's observer bandwidths: once and for all, and online by DDPG. Both keep to the scenario's
 * `ddpg_ladrc` keys, and are judged by the task's headline metric on tuning episodes. */
#ifndef HALO_LEARN_OFF_POLICY_BANDWIDTH_H
#define HALO_LEARN_OFF_POLICY_BANDWIDTH_H

#include "learn/off_policy/off_policy.h"

#define HALO_KIND_DDPG_LADRC "ddpg-ladrc"

typedef struct {
    halo_ladrc_settings settings;
    double cost;
} halo_fixed_bandwidths;

halo_status halo_best_fixed_bandwidths(const halo_scenario *scenario, halo_fixed_bandwidths *best, halo_meter *meter,
                                       halo_message *message);

/* As halo_off_policy_train. The reward is the cost saved against `fixed`. */
halo_status halo_ddpg_ladrc_train(const halo_scenario *scenario, const halo_fixed_bandwidths *fixed, const char *folder,
                                  bool resume, halo_curve *curve, halo_meter *meter, halo_message *message);

/* The gains and ranges are those that it was trained with, and the vehicle and step are the scenario's. */
halo_status halo_ddpg_ladrc_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                                 halo_controller_callbacks *callbacks, halo_message *message);

#endif
