/* ODARRL's checkpoint. It holds nothing of the simulator: training scatters its environments afresh after each one,
 * whether it was stopped there or not. */
#ifndef HALO_LEARN_ODARRL_CURRICULUM_CHECKPOINT_H
#define HALO_LEARN_ODARRL_CURRICULUM_CHECKPOINT_H

#include "learn/checkpoint.h"
#include "learn/odarrl/policy_file.h"
#include "learn/odarrl/ppo.h"

typedef struct {
    int stage;     /* under way: 1 to 3, or 4 when all are done */
    int iteration; /* the next of that stage */
    halo_policy policy;
    halo_ppo ppo;
    halo_curve curve;
} halo_training;

halo_status halo_training_save(const char *folder, halo_training *training, const halo_scenario *scenario,
                               halo_message *message);

/* Fills a training that was set up for `scenario`. Refuses a checkpoint of any other scenario. */
halo_status halo_training_resume(const char *folder, halo_training *training, const halo_scenario *scenario,
                                 halo_message *message);

#endif
