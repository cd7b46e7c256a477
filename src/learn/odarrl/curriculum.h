/* ODARRL's three stages: cloning in calm water, a residual in currents, then obstacles. Its baselines take the same
 * stages, with a whole policy in place of the residual. */
#ifndef HALO_LEARN_ODARRL_CURRICULUM_H
#define HALO_LEARN_ODARRL_CURRICULUM_H

#include "base/meter.h"
#include "learn/odarrl/curriculum_checkpoint.h"

#define HALO_STAGE1_FILE "stage1.safetensors"
#define HALO_START_FILE "start.safetensors" /* a baseline's policy, once fitted to the clone */
#define HALO_STAGE2_FILE "stage2.safetensors"

enum { HALO_STAGE_CLONE = 1, HALO_STAGE_CURRENTS, HALO_STAGE_OBSTACLES, HALO_STAGES_DONE };

/* The scenario without what later stages add. The copy shares the original's memory, and is not freed. */
void halo_stage_scenario(const halo_scenario *scenario, int stage, halo_scenario *copy);
/* Of Stage II or III. */
int halo_stage_frames(const halo_train_settings *train, int stage);
/* False for a stage with no frames or rounds, and for Stage III in a scenario without obstacles. */
bool halo_stage_runs(const halo_scenario *scenario, int stage);
/* The name of the controller file that a stage leaves in the run's folder. The last that runs leaves
 * HALO_CONTROLLER_FILE. */
const char *halo_stage_file(const halo_scenario *scenario, int stage);

/* The scenario with the `train` and `reward` keys that a method trains by. The copy shares the original's memory. */
void halo_method_scenario(const halo_scenario *scenario, const char *method, halo_scenario *copy);

/* Sets ODARRL up at the start of Stage I; for a baseline, then change `method`. The policy's memory comes from
 * `memory`; free `ppo` and the curve whatever the status. */
halo_status halo_training_init(halo_training *training, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message);
/* Gives the policy a residual that starts near zero. */
void halo_training_add_residual(halo_training *training, const halo_scenario *scenario);

/* On the training's device. A stage begins with a new rollout; an iteration is halo_rollout_collect and
 * halo_ppo_update. */
void halo_training_begin_stage(halo_training *training, halo_rollout *rollout);
void halo_training_scatter(const halo_training *training, halo_rollout *rollout, halo_random random);
bool halo_training_iterate(halo_training *training, halo_rollout *rollout, double learning_rate, halo_random random,
                           double *row);

/* Trains from wherever `training` stands, saving checkpoints, progress.csv and each stage's controller in `folder`.
 * It takes the meter from 0 to `share`. */
halo_status halo_curriculum_run(halo_training *training, const halo_scenario *scenario, const char *folder,
                                halo_meter *meter, double share, halo_message *message);

#endif
