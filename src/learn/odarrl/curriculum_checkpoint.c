#include "learn/odarrl/curriculum_checkpoint.h"

#include "sim/sensors.h"

#include <string.h>

enum { STAGE, ITERATION, MAIN_STEPS, ENCODER_STEPS, COUNTERS };

static const char sensed_name[] = "training.sensed"; /* present if training goes through imperfect sensors */

const char *halo_training_kind(const halo_training *training) {
    return training->policy.has_residual || training->policy.base_is_actor ? training->method : HALO_KIND_CLONE;
}

void halo_training_list(halo_training *training, const halo_scenario *scenario, halo_training_numbers *numbers,
                        halo_contents *contents) {
    const halo_adam *main = &training->ppo.optimisers[0], *encoder = &training->ppo.optimisers[1];
    *numbers =
        (halo_training_numbers){{training->stage, training->iteration, (double)main->steps, (double)encoder->steps}, 1};
    const halo_stored_tensor tensors[] = {
        {"training.counters", HALO_F64, 1, {COUNTERS}, numbers->counters},
        {"training.adam.mean", HALO_F32, 1, {main->count}, main->mean},
        {"training.adam.square", HALO_F32, 1, {main->count}, main->square},
        {"training.dade_adam.mean", HALO_F32, 1, {encoder->count}, encoder->mean},
        {"training.dade_adam.square", HALO_F32, 1, {encoder->count}, encoder->square},
    };
    halo_policy_list(&training->policy, contents);
    halo_contents_add(contents, tensors, training->policy.base_is_actor ? 1 : HALO_COUNT(tensors));
    if (!training->ignores_sensors && !halo_sensors_are_exact(&scenario->sensors))
        halo_contents_add(contents, &(halo_stored_tensor){sensed_name, HALO_F64, 1, {1}, &numbers->sensed}, 1);
}

halo_status halo_training_save(const char *folder, halo_training *training, const halo_scenario *scenario,
                               halo_message *message) {
    halo_training_numbers numbers;
    halo_contents contents = {0};
    halo_training_list(training, scenario, &numbers, &contents);
    return halo_checkpoint_save(folder, halo_training_kind(training), scenario, &contents, &training->curve, message);
}

static halo_status restore(const halo_controller_file *file, halo_training *training, const halo_scenario *scenario,
                           halo_message *message) {
    if (strcmp(file->kind, HALO_KIND_CLONE) != 0 && strcmp(file->kind, training->method) != 0)
        return halo_checkpoint_of_another(file, training->method, message);
    HALO_TRY(halo_policy_become(&training->policy, file->kind, scenario, training->memory, message));
    training->ignores_sensors = !halo_sensors_are_exact(&scenario->sensors) &&
                                !halo_safetensors_describe(file->tensors, &(halo_stored_tensor){.name = sensed_name});
    halo_training_numbers numbers;
    halo_contents contents = {0};
    halo_training_list(training, scenario, &numbers, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    const double *counters = numbers.counters;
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
        status = restore(&file, training, scenario, message);
    halo_controller_file_close(&file);
    return status;
}
