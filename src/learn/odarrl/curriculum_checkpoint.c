#include "learn/odarrl/curriculum_checkpoint.h"

#include <string.h>

enum { STAGE, ITERATION, MAIN_STEPS, ENCODER_STEPS, COUNTERS };

static void list_contents(halo_training *training, void *counters, halo_contents *contents) {
    const halo_adam *main = &training->ppo.optimisers[0], *encoder = &training->ppo.optimisers[1];
    const halo_stored_tensor tensors[] = {
        {"training.counters", HALO_F64, 1, {COUNTERS}, counters},
        {"training.adam.mean", HALO_F32, 1, {main->count}, main->mean},
        {"training.adam.square", HALO_F32, 1, {main->count}, main->square},
        {"training.dade_adam.mean", HALO_F32, 1, {encoder->count}, encoder->mean},
        {"training.dade_adam.square", HALO_F32, 1, {encoder->count}, encoder->square},
    };
    halo_policy_list(&training->policy, contents);
    halo_contents_add(contents, tensors, HALO_COUNT(tensors));
}

halo_status halo_training_save(const char *folder, halo_training *training, const halo_scenario *scenario,
                               halo_message *message) {
    double counters[COUNTERS] = {training->stage, training->iteration, (double)training->ppo.optimisers[0].steps,
                                 (double)training->ppo.optimisers[1].steps};
    halo_contents contents = {0};
    list_contents(training, counters, &contents);
    return halo_checkpoint_save(folder, halo_policy_kind(&training->policy), scenario, &contents, &training->curve,
                                message);
}

static halo_status restore(const halo_controller_file *file, halo_training *training, halo_message *message) {
    training->policy.has_residual = strcmp(file->kind, HALO_KIND_ODARRL) == 0;
    if (strcmp(file->kind, halo_policy_kind(&training->policy)) != 0)
        return halo_checkpoint_of_another(file, HALO_KIND_ODARRL, message);
    double counters[COUNTERS];
    halo_contents contents = {0};
    list_contents(training, counters, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    if (!halo_is_count(counters[STAGE] - 1, 3) || !halo_is_count(counters[ITERATION], INT32_MAX) ||
        !halo_is_count(counters[MAIN_STEPS], 1e15) || !halo_is_count(counters[ENCODER_STEPS], 1e15))
        return halo_checkpoint_damaged(file, message);
    training->stage = (int)counters[STAGE];
    training->iteration = (int)counters[ITERATION];
    training->ppo.optimisers[0].steps = (int64_t)counters[MAIN_STEPS];
    training->ppo.optimisers[1].steps = (int64_t)counters[ENCODER_STEPS];
    return HALO_OK;
}

halo_status halo_training_resume(const char *folder, halo_training *training, const halo_scenario *scenario,
                                 halo_message *message) {
    halo_controller_file file;
    halo_status status = halo_checkpoint_open(folder, NULL, scenario, &file, &training->curve, message);
    if (status == HALO_OK)
        status = restore(&file, training, message);
    halo_controller_file_close(&file);
    return status;
}
