#include "learn/checkpoint.h"

#include "io/scenario_file.h"

#include <float.h>
#include <string.h>

enum { STAGE, ITERATION, MAIN_STEPS, ENCODER_STEPS, CURVE_ROWS, COUNTERS };
enum { COUNTER_TENSOR, CURVE_TENSOR, MOMENT_TENSORS, TENSORS = MOMENT_TENSORS + 4 };

static const double absent = -DBL_MAX; /* stands for the curve's NaN, which files refuse */

static void list_tensors(const halo_training *training, void *counters, void *curve, size_t rows,
                         halo_stored_tensor list[TENSORS]) {
    const halo_adam *main = &training->ppo.optimisers[0], *encoder = &training->ppo.optimisers[1];
    const halo_stored_tensor tensors[TENSORS] = {
        {"training.counters", HALO_F64, 1, {COUNTERS}, counters},
        {"training.curve", HALO_F64, 2, {rows, HALO_CURVE_COLUMNS}, curve},
        {"training.adam.mean", HALO_F32, 1, {main->count}, main->mean},
        {"training.adam.square", HALO_F32, 1, {main->count}, main->square},
        {"training.dade_adam.mean", HALO_F32, 1, {encoder->count}, encoder->mean},
        {"training.dade_adam.square", HALO_F32, 1, {encoder->count}, encoder->square},
    };
    memcpy(list, tensors, sizeof tensors);
}

halo_status halo_checkpoint_save(const char *path, const halo_training *training, const halo_scenario *scenario,
                                 halo_message *message) {
    const halo_curve *curve = &training->curve;
    double counters[COUNTERS] = {training->stage, training->iteration, (double)training->ppo.optimisers[0].steps,
                                 (double)training->ppo.optimisers[1].steps, curve->count};
    halo_arena memory = {0};
    double(*rows)[HALO_CURVE_COLUMNS] = halo_arena_take(&memory, curve->count, sizeof *rows);
    if (!rows)
        return halo_out_of_memory(message);
    for (int row = 0; row < curve->count; row++)
        for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
            rows[row][column] = isfinite(curve->rows[row][column]) ? curve->rows[row][column] : absent;
    halo_stored_tensor tensors[TENSORS];
    list_tensors(training, counters, rows, curve->count, tensors);
    const halo_status status = halo_policy_save(path, &training->policy, scenario, tensors, TENSORS, message);
    halo_arena_free(&memory);
    return status;
}

static void take_policy(halo_policy *to, const halo_policy *from) {
    to->has_residual = from->has_residual;
    memcpy(to->residual_scale, from->residual_scale, sizeof to->residual_scale);
    memcpy(to->base_parameters, from->base_parameters, halo_mlp_parameter_count(&to->base) * sizeof(float));
    memcpy(to->residual_parameters, from->residual_parameters, to->residual.parameter_count * sizeof(float));
}

static bool counters_are_sound(const double counters[COUNTERS]) {
    const double most[COUNTERS] = {4, INT32_MAX, 1e15, 1e15, 1e7};
    for (int i = 0; i < COUNTERS; i++)
        if (counters[i] < (i == STAGE) || counters[i] > most[i])
            return false;
    return true;
}

static halo_status restore(const char *path, halo_policy_file *opened, halo_training *training, halo_message *message) {
    double counters[COUNTERS];
    halo_stored_tensor tensors[TENSORS];
    list_tensors(training, counters, NULL, 0, tensors);
    HALO_TRY(halo_safetensors_read(opened->file, &tensors[COUNTER_TENSOR], message));
    if (!counters_are_sound(counters))
        return halo_refuse(message, "%s: training.counters is damaged; train again without --resume", path);
    const size_t count = (size_t)counters[CURVE_ROWS];
    double(*rows)[HALO_CURVE_COLUMNS] = halo_arena_take(&opened->memory, count, sizeof *rows);
    if (!rows)
        return halo_out_of_memory(message);
    list_tensors(training, counters, rows, count, tensors);
    for (int i = CURVE_TENSOR; i < TENSORS; i++)
        HALO_TRY(halo_safetensors_read(opened->file, &tensors[i], message));

    training->stage = (int)counters[STAGE];
    training->iteration = (int)counters[ITERATION];
    training->ppo.optimisers[0].steps = (int64_t)counters[MAIN_STEPS];
    training->ppo.optimisers[1].steps = (int64_t)counters[ENCODER_STEPS];
    take_policy(&training->policy, &opened->policy);
    for (size_t i = 0; i < count; i++) {
        double *row = halo_curve_add(&training->curve, 0, 0);
        if (!row)
            return halo_out_of_memory(message);
        for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
            row[column] = rows[i][column] == absent ? NAN : rows[i][column];
    }
    return HALO_OK;
}

halo_status halo_checkpoint_load(const char *path, halo_training *training, const halo_scenario *scenario,
                                 halo_message *message) {
    halo_policy_file opened;
    halo_difference change;
    halo_status status = halo_policy_open(path, &opened, message);
    if (status == HALO_OK && halo_scenario_difference(opened.trained_for, scenario, 0, &change))
        status = halo_refuse(message, "%s: %s was %s and is now %s; resume with the inputs that the run began with",
                             path, change.key, change.first, change.second);
    if (status == HALO_OK)
        status = restore(path, &opened, training, message);
    halo_policy_close(&opened);
    return status;
}
