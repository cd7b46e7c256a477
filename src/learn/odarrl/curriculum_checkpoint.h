/* ODARRL's checkpoint. It holds nothing of the simulator: training scatters its environments afresh after each one,
 * whether it was stopped there or not. */
#ifndef HALO_LEARN_ODARRL_CURRICULUM_CHECKPOINT_H
#define HALO_LEARN_ODARRL_CURRICULUM_CHECKPOINT_H

#include "learn/checkpoint.h"
#include "learn/odarrl/policy_file.h"
#include "learn/odarrl/rollout.h"

/* A GPU, in place of halo_rollout_scatter, and of halo_rollout_collect with halo_ppo_update. It reads the parameters
 * and Adam's moments at each scatter, and writes them back after each iteration. */
typedef struct {
    void *gpu, *stage;
    void *(*begin)(void *gpu, halo_rollout *rollout, halo_ppo *ppo); /* returns a new `stage` */
    void (*scatter)(void *stage, halo_random random);
    bool (*iterate)(void *stage, double learning_rate, halo_random random, double *row);
} halo_ppo_device;

typedef struct {
    const char *method;   /* HALO_KIND_ODARRL or a baseline's kind */
    bool ignores_sensors; /* it began in a release that trained on the exact state */
    int stage;            /* under way: 1 to 3, or 4 when all are done */
    int iteration;        /* the next of that stage; for SAC, 1 once that has a checkpoint of its own */
    halo_policy policy;
    halo_ppo ppo;
    halo_ppo_device device; /* zero for the CPU */
    halo_curve curve;
    halo_arena *memory;
} halo_training;

/* HALO_KIND_CLONE until the method's own network has been added. */
const char *halo_training_kind(const halo_training *training);

/* Whole numbers, as a checkpoint holds them. */
typedef struct {
    double counters[4], sensed;
} halo_training_numbers;

/* What a checkpoint holds. It points into `training` and into `numbers`, which it fills. */
void halo_training_list(halo_training *training, const halo_scenario *scenario, halo_training_numbers *numbers,
                        halo_contents *contents);

halo_status halo_training_save(const char *folder, halo_training *training, const halo_scenario *scenario,
                               halo_message *message);

/* Fills a training that was set up for `scenario`. Refuses a checkpoint of any other scenario. */
halo_status halo_training_resume(const char *folder, halo_training *training, const halo_scenario *scenario,
                                 halo_message *message);

#endif
