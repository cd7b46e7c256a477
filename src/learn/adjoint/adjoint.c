#include "learn/adjoint/adjoint.h"

#include "learn/adjoint/follower_file.h"
#include "learn/checkpoint.h"
#include "sim/episode.h"

/* Environments are scattered afresh after each checkpoint, which therefore holds nothing of the simulator. */
enum { UPDATES_IN_A_ROW = 20, UPDATES_BETWEEN_CHECKPOINTS = 25 * UPDATES_IN_A_ROW };
enum { DRAW_WEIGHTS, DRAW_ROUTES, DRAW_STARTS };

static halo_random random_for(const halo_scenario *scenario, int use) {
    return halo_random_fork(halo_stream_random(scenario, HALO_STREAM_TRAINING), use);
}

halo_status halo_adjoint_init(halo_adjoint *adjoint, const halo_scenario *scenario, halo_message *message) {
    *adjoint = (halo_adjoint){.scenario = scenario};
    halo_follower *follower = &adjoint->follower;
    HALO_TRY(halo_follower_create(follower, scenario, &adjoint->memory, message));
    follower->network.bfloat16 = scenario->adjoint.bfloat16;
    halo_mlp_initialise(&follower->network, random_for(scenario, DRAW_WEIGHTS), 0.1, follower->parameters);
    if (!halo_adam_init(&adjoint->adam, 0, halo_mlp_parameter_count(&follower->network), 0))
        return halo_out_of_memory(message);
    adjoint->adam.beta2 = 0.99;
    return halo_window_init(&adjoint->window, scenario, follower, random_for(scenario, DRAW_ROUTES), &adjoint->memory,
                            message);
}

void halo_adjoint_free(halo_adjoint *adjoint) {
    halo_adam_free(&adjoint->adam);
    halo_arena_free(&adjoint->memory);
}

bool halo_adjoint_update(halo_adjoint *adjoint, halo_window_score *score) {
    const halo_adjoint_settings *settings = &adjoint->scenario->adjoint;
    halo_adam *adam = &adjoint->adam;
    const halo_adjoint_device *device = &adjoint->device;
    if (adam->steps % UPDATES_BETWEEN_CHECKPOINTS == 0) {
        const halo_random random = halo_random_fork(random_for(adjoint->scenario, DRAW_STARTS), adam->steps);
        device->scatter ? device->scatter(device->self, random) : halo_window_scatter(&adjoint->window, random);
    }
    adam->rate = settings->learning_rate * (1 - (double)adam->steps / settings->updates);
    if (device->update)
        return device->update(device->self, score);
    *score = halo_window_fly(&adjoint->window);
    return isfinite(halo_adam_step(adam, 1, adjoint->follower.parameters, adjoint->window.gradient,
                                   HALO_ADJOINT_MAX_GRADIENT_NORM));
}

static void list_contents(halo_adjoint *adjoint, double *updates, halo_contents *contents) {
    const halo_adam *adam = &adjoint->adam;
    const halo_stored_tensor tensors[] = {
        {"training.updates", HALO_F64, 1, {1}, updates},
        {"training.adam.mean", HALO_F32, 1, {adam->count}, adam->mean},
        {"training.adam.square", HALO_F32, 1, {adam->count}, adam->square},
    };
    halo_follower_list(&adjoint->follower, contents);
    halo_contents_add(contents, tensors, HALO_COUNT(tensors));
}

static halo_status save_checkpoint(halo_adjoint *adjoint, const char *folder, const halo_curve *curve,
                                   halo_message *message) {
    if (!halo_ranks_leads(adjoint->window.ranks))
        return HALO_OK;
    double updates = (double)adjoint->adam.steps;
    halo_contents contents = {0};
    list_contents(adjoint, &updates, &contents);
    return halo_checkpoint_save(folder, HALO_KIND_ADJOINT, adjoint->scenario, &contents, curve, message);
}

static halo_status restore(halo_adjoint *adjoint, const halo_controller_file *file, halo_message *message) {
    double updates;
    halo_contents contents = {0};
    list_contents(adjoint, &updates, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    const int all = adjoint->scenario->adjoint.updates;
    if (updates != all && !(updates < all && halo_is_count(updates / UPDATES_BETWEEN_CHECKPOINTS, all)))
        return halo_checkpoint_damaged(file, message);
    adjoint->adam.steps = (int64_t)updates;
    return HALO_OK;
}

static halo_status resume_from(halo_adjoint *adjoint, const char *folder, halo_curve *curve, halo_message *message) {
    halo_controller_file file;
    halo_status status = halo_checkpoint_open(folder, HALO_KIND_ADJOINT, adjoint->scenario, &file, curve, message);
    if (status == HALO_OK)
        status = restore(adjoint, &file, message);
    halo_controller_file_close(&file);
    return status;
}

/* The updates of one row of the curve. */
static halo_status train_row(halo_adjoint *adjoint, const char *folder, halo_curve *curve, halo_message *message) {
    const halo_adam *adam = &adjoint->adam;
    halo_window_score sums = {0}, score;
    int count = 0;
    for (; count < UPDATES_IN_A_ROW && adam->steps < adjoint->scenario->adjoint.updates; count++) {
        if (!halo_adjoint_update(adjoint, &score))
            return halo_fail(message,
                             "training went non-finite in update %d; %s/%s is its last good checkpoint. Train again "
                             "with a lower adjoint.learning_rate or adjoint.window",
                             (int)adam->steps + 1, folder, HALO_CHECKPOINT_FILE);
        halo_window_score_add(&sums, score);
    }
    double *row = halo_curve_add(curve, HALO_NO_STAGE, (double)adam->steps * halo_window_frames(&adjoint->window));
    if (!row)
        return halo_out_of_memory(message);
    row[HALO_CURVE_UPDATES] = (double)adam->steps;
    row[HALO_CURVE_LEARNING_RATE] = adam->rate;
    row[HALO_CURVE_ACTOR_LOSS] = sums.cost / count;
    row[HALO_CURVE_MEAN_ERROR] = sums.error / count;
    row[HALO_CURVE_SUCCESS_RATE] = sums.ended ? 1 - (double)sums.failed / sums.ended : NAN;
    return HALO_OK;
}

halo_status halo_adjoint_train(halo_adjoint *adjoint, const char *folder, bool resume, halo_curve *curve,
                               halo_meter *meter, halo_message *message) {
    const int all = adjoint->scenario->adjoint.updates;
    if (meter && meter->options->ranks)
        HALO_TRY(halo_window_share(&adjoint->window, meter->options->ranks, &adjoint->memory, message));
    if (resume)
        HALO_TRY(resume_from(adjoint, folder, curve, message));
    while (adjoint->adam.steps < all) {
        if (adjoint->adam.steps % UPDATES_BETWEEN_CHECKPOINTS == 0)
            HALO_TRY(save_checkpoint(adjoint, folder, curve, message));
        HALO_TRY(halo_meter_report(meter, (double)adjoint->adam.steps / all, message));
        HALO_TRY(train_row(adjoint, folder, curve, message));
    }
    HALO_TRY(save_checkpoint(adjoint, folder, curve, message));
    if (!halo_ranks_leads(adjoint->window.ranks))
        return HALO_OK;
    halo_path path;
    HALO_TRY(halo_path_join(folder, HALO_CONTROLLER_FILE, &path, message));
    halo_contents contents = {0};
    halo_follower_list(&adjoint->follower, &contents);
    return halo_controller_file_save(path.text, HALO_KIND_ADJOINT, adjoint->scenario, &contents, message);
}
