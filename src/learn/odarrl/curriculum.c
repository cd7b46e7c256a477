#include "learn/odarrl/curriculum.h"

#include "base/file.h"
#include "learn/odarrl/clone.h"
#include "learn/odarrl/rollout.h"
#include "sim/controllers/classical.h"

#include <stdio.h>
#include <string.h>

enum { DECISIONS_BETWEEN_CHECKPOINTS = 512 };
enum { DRAW_WEIGHTS, DRAW_LESSONS, DRAW_ROUTES, DRAW_STARTS, DRAW_UPDATES };

static const char *const stage_names[] = {NULL, "Stage I", "Stage II", "Stage III"};

void halo_stage_scenario(const halo_scenario *scenario, int stage, halo_scenario *copy) {
    *copy = *scenario;
    if (stage < HALO_STAGE_OBSTACLES && halo_scenario_has_obstacles(scenario)) {
        copy->obstacles.at_count = copy->obstacles.sphere_count = copy->obstacles.plane_count = 0;
        snprintf(copy->name, sizeof copy->name, "no obstacles");
    }
    if (stage < HALO_STAGE_CURRENTS) {
        copy->current.speed[0] = copy->current.speed[1] = copy->current.swing = 0;
        copy->current.gust = copy->current.vertical_gust = 0;
        snprintf(copy->name, sizeof copy->name, "calm water");
    }
}

static int stage_iterations(const halo_scenario *scenario, int stage) {
    const halo_train_settings *train = &scenario->train;
    const double frames = stage == HALO_STAGE_CURRENTS ? train->current_frames : train->obstacle_frames;
    return (int)ceil(frames / train->environments / train->rollout);
}

bool halo_stage_runs(const halo_scenario *scenario, int stage) {
    if (stage == HALO_STAGE_OBSTACLES && !halo_scenario_has_obstacles(scenario))
        return false;
    return stage == HALO_STAGE_CLONE || stage_iterations(scenario, stage) > 0;
}

const char *halo_stage_file(const halo_scenario *scenario, int stage) {
    for (int later = stage + 1; later < HALO_STAGES_DONE; later++)
        if (halo_stage_runs(scenario, later))
            return stage == HALO_STAGE_CLONE ? HALO_STAGE1_FILE : HALO_STAGE2_FILE;
    return HALO_CONTROLLER_FILE;
}

static halo_random stage_random(const halo_scenario *scenario, int stage, int use) {
    return halo_random_fork(halo_random_fork(halo_stream_random(scenario, HALO_STREAM_TRAINING), stage), use);
}

halo_status halo_training_init(halo_training *training, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message) {
    const halo_train_settings *train = &scenario->train;
    halo_policy *policy = &training->policy;
    *training = (halo_training){.stage = HALO_STAGE_CLONE};
    const double samples = (double)halo_batch_padded(train->environments) * train->rollout;
    if (samples > HALO_MAX_ROLLOUT)
        return halo_refuse(message, "train.environments x train.rollout is %.0f decisions; keep it to %d", samples,
                           HALO_MAX_ROLLOUT);
    HALO_TRY(halo_policy_create(policy, scenario, memory, message));
    halo_mlp_initialise(&policy->base, stage_random(scenario, HALO_STAGE_CLONE, DRAW_WEIGHTS), 0.1,
                        policy->base_parameters);
    const double range = halo_range_needed(scenario);
    for (int t = 0; t < policy->observer.thrusters; t++) {
        const double upright = square(scenario->vehicle.thrusters[t].direction[2]);
        policy->residual_scale[t] =
            (float)(range * (upright * train->residual_vertical + (1 - upright) * train->residual_horizontal));
    }
    return halo_ppo_init(&training->ppo, train, &policy->residual, policy->residual_parameters, (int)samples, message);
}

static void set_exploration(halo_policy *policy, double std) {
    for (int t = 0; t < policy->observer.thrusters; t++)
        policy->residual_parameters[policy->residual.log_std_at + t] = (float)log(std);
}

void halo_training_add_residual(halo_training *training, const halo_scenario *scenario) {
    halo_policy *policy = &training->policy;
    const halo_darrl *network = &policy->residual;
    /* DADE's feature starts at zero, as (31) has it. So does the effect of the obstacle, which Stage II never shows. */
    halo_darrl_initialise(network, stage_random(scenario, HALO_STAGE_CURRENTS, DRAW_WEIGHTS), 0,
                          policy->residual_parameters);
    const size_t units = network->encoder.widths[1], first_row = network->state_width - HALO_OBSTACLE_WIDTH;
    memset(policy->residual_parameters + network->encoder_at + first_row * units, 0,
           HALO_OBSTACLE_WIDTH * units * sizeof(float));
    set_exploration(policy, scenario->train.initial_std);
    policy->has_residual = true;
}

/* One call of halo_curriculum_run. */
typedef struct {
    halo_training *training;
    const halo_scenario *scenario;
    halo_scenario stage;
    const char *folder;
    halo_meter *meter;
} course;

static halo_status save_progress(const course *c, halo_message *message) {
    return halo_training_save(c->folder, c->training, c->scenario, message);
}

static halo_status clone_expert(course *c, halo_message *message) {
    halo_arena memory = {0};
    halo_controller_callbacks expert;
    c->stage.mpc_nominal.steps_per_decision = c->stage.train.steps_per_decision;
    halo_status status = halo_classical_named("mpc-nominal")->build(&c->stage, &memory, &expert, message);
    if (status == HALO_OK)
        status = halo_clone(&c->stage, &expert, stage_random(c->scenario, HALO_STAGE_CLONE, DRAW_LESSONS),
                            &c->training->policy, &c->training->curve, c->meter, message);
    halo_arena_free(&memory);
    return status;
}

static halo_status iterate(course *c, halo_rollout *rollout, halo_message *message) {
    halo_training *training = c->training;
    const halo_train_settings *train = &c->scenario->train;
    const int stage = training->stage, total = stage_iterations(c->scenario, stage);
    const int between_checkpoints = 1 + (DECISIONS_BETWEEN_CHECKPOINTS - 1) / train->rollout;
    for (; training->iteration < total; training->iteration++) {
        const int iteration = training->iteration;
        const double done = (double)iteration / total;
        if (iteration % between_checkpoints == 0) {
            HALO_TRY(save_progress(c, message));
            halo_rollout_scatter(rollout, halo_random_fork(stage_random(c->scenario, stage, DRAW_STARTS), iteration));
        }
        HALO_TRY(halo_meter_report(c->meter, done, message));
        const double frames = halo_curve_frames(&training->curve) + (double)train->environments * train->rollout;
        double *row = halo_curve_add(&training->curve, stage, frames);
        if (!row)
            return halo_out_of_memory(message);
        const double rate = train->learning_rate + done * (train->final_learning_rate - train->learning_rate);
        const halo_random random = halo_random_fork(stage_random(c->scenario, stage, DRAW_UPDATES), iteration);
        if (!halo_rollout_collect(rollout, row) ||
            !halo_ppo_update(&training->ppo, &rollout->experience, rate, random, row))
            return halo_fail(message,
                             "%s went non-finite in iteration %d; %s/%s is its last good checkpoint. Train again "
                             "with a lower train.learning_rate",
                             stage_names[stage], iteration + 1, c->folder, HALO_CHECKPOINT_FILE);
    }
    return HALO_OK;
}

static halo_status train_residual(course *c, halo_message *message) {
    halo_training *training = c->training;
    if (!training->policy.has_residual)
        halo_training_add_residual(training, c->scenario);
    else if (training->iteration == 0)
        set_exploration(&training->policy, c->scenario->train.initial_std);
    halo_rollout rollout;
    halo_status status = halo_rollout_init(&rollout, &c->stage, &training->policy,
                                           stage_random(c->scenario, training->stage, DRAW_ROUTES), message);
    if (status == HALO_OK)
        status = iterate(c, &rollout, message);
    halo_arena_free(&rollout.memory);
    return status;
}

static halo_status run_stage(course *c, halo_message *message) {
    const int stage = c->training->stage;
    halo_stage_scenario(c->scenario, stage, &c->stage);
    HALO_TRY(stage == HALO_STAGE_CLONE ? clone_expert(c, message) : train_residual(c, message));
    halo_path path;
    HALO_TRY(halo_path_join(c->folder, halo_stage_file(c->scenario, stage), &path, message));
    return halo_policy_save(path.text, &c->training->policy, &c->stage, message);
}

/* Roughly in proportion to time, for the estimate of what is left. The unit is one pass of a frame through the MLPs. */
static double stage_work(const halo_scenario *scenario, int stage) {
    const halo_train_settings *train = &scenario->train;
    if (stage == HALO_STAGE_CLONE)
        return train->clone_samples * (10 + 0.2 * train->clone_epochs * (train->clone_rounds + 1));
    const double encoder = (train->short_window + train->long_window) / 10.0;
    const double frame = 1 + 3 * train->epochs + encoder * (1 + 3 * fmin(train->epochs, train->encoder_epochs));
    return halo_stage_runs(scenario, stage) * frame * stage_iterations(scenario, stage) * train->environments *
           train->rollout;
}

halo_status halo_curriculum_run(halo_training *training, const halo_scenario *scenario, const char *folder,
                                halo_meter *meter, double share, halo_message *message) {
    double before[HALO_STAGES_DONE + 1] = {0};
    for (int stage = HALO_STAGE_CLONE; stage < HALO_STAGES_DONE; stage++)
        before[stage + 1] = before[stage] + stage_work(scenario, stage);
    const double scale = share / before[HALO_STAGES_DONE];
    course c = {.training = training, .scenario = scenario, .folder = folder, .meter = meter};
    HALO_TRY(save_progress(&c, message));
    while (training->stage < HALO_STAGES_DONE) {
        const int stage = training->stage;
        halo_meter_begin(meter, stage_names[stage], scale * before[stage], scale * before[stage + 1]);
        if (halo_stage_runs(scenario, stage))
            HALO_TRY(run_stage(&c, message));
        training->stage++;
        training->iteration = 0;
        HALO_TRY(save_progress(&c, message));
    }
    return HALO_OK;
}
