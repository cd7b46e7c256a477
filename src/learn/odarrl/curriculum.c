#include "learn/odarrl/curriculum.h"

#include "base/file.h"
#include "learn/odarrl/clone.h"
#include "learn/odarrl/full_sac.h"
#include "learn/odarrl/rollout.h"
#include "learn/odarrl/warm_start.h"
#include "sim/controllers/classical.h"

#include <stdio.h>
#include <string.h>

enum { DECISIONS_BETWEEN_CHECKPOINTS = 512, MAX_MINIBATCH = 65536 };
enum { DRAW_WEIGHTS, DRAW_LESSONS, DRAW_ROUTES, DRAW_STARTS, DRAW_UPDATES, DRAW_DISTILLING };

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

void halo_method_scenario(const halo_scenario *scenario, const char *method, halo_scenario *copy) {
    *copy = *scenario;
    halo_train_settings *train = &copy->train;
    if (strcmp(method, HALO_KIND_ODARRL) == 0)
        return;
    train->short_window = train->long_window = 0;
    copy->reward.failure = fmax(scenario->reward.failure, scenario->reward.baseline_failure);
    if (strcmp(method, HALO_KIND_A2C) == 0) {
        train->rollout = scenario->a2c.rollout;
        train->epochs = 1;
        train->minibatch = (int)fmin((double)train->environments * train->rollout, MAX_MINIBATCH);
        train->final_learning_rate *= scenario->a2c.learning_rate / train->learning_rate;
        train->learning_rate = scenario->a2c.learning_rate;
    }
}

int halo_stage_frames(const halo_train_settings *train, int stage) {
    return stage == HALO_STAGE_CURRENTS ? train->current_frames : train->obstacle_frames;
}

static int stage_iterations(const halo_scenario *scenario, int stage) {
    const halo_train_settings *train = &scenario->train;
    return (int)ceil((double)halo_stage_frames(train, stage) / train->environments / train->rollout);
}

bool halo_stage_runs(const halo_scenario *scenario, int stage) {
    if (stage == HALO_STAGE_OBSTACLES && !halo_scenario_has_obstacles(scenario))
        return false;
    if (stage == HALO_STAGE_CLONE)
        return *scenario->train.from || scenario->train.clone_rounds > 0;
    return stage_iterations(scenario, stage) > 0;
}

static bool is_last(const halo_scenario *scenario, int stage) {
    for (int later = stage + 1; later < HALO_STAGES_DONE; later++)
        if (halo_stage_runs(scenario, later))
            return false;
    return true;
}

const char *halo_stage_file(const halo_scenario *scenario, int stage) {
    if (is_last(scenario, stage))
        return HALO_CONTROLLER_FILE;
    return stage == HALO_STAGE_CLONE ? HALO_STAGE1_FILE : HALO_STAGE2_FILE;
}

static halo_random stage_random(const halo_scenario *scenario, int stage, int use) {
    return halo_random_fork(halo_random_fork(halo_stream_random(scenario, HALO_STREAM_TRAINING), stage), use);
}

halo_status halo_training_init(halo_training *training, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message) {
    const halo_train_settings *train = &scenario->train;
    halo_policy *policy = &training->policy;
    *training = (halo_training){.method = HALO_KIND_ODARRL, .stage = HALO_STAGE_CLONE, .memory = memory};
    if (is_last(scenario, HALO_STAGE_CLONE) && (*train->from || train->clone_rounds == 0))
        return halo_refuse(message, "no stage would learn anything; give train.current_frames above 0");
    const double samples = (double)halo_batch_padded(train->environments) * train->rollout;
    if (samples > HALO_MAX_ROLLOUT)
        return halo_refuse(message, "train.environments x train.rollout is %.0f decisions; keep it to %d", samples,
                           HALO_MAX_ROLLOUT);
    HALO_TRY(halo_policy_create(policy, scenario, memory, message));
    halo_darrl_use_bfloat16(&policy->residual, train->bfloat16);
    if (train->clone_rounds > 0)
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

void halo_training_begin_stage(halo_training *training, halo_rollout *rollout) {
    if (training->device.gpu)
        training->device.stage = training->device.begin(training->device.gpu, rollout, &training->ppo);
}

void halo_training_scatter(const halo_training *training, halo_rollout *rollout, halo_random random) {
    if (training->device.gpu)
        training->device.scatter(training->device.stage, random);
    else
        halo_rollout_scatter(rollout, random);
}

bool halo_training_iterate(halo_training *training, halo_rollout *rollout, double learning_rate, halo_random random,
                           double *row) {
    if (training->device.gpu)
        return training->device.iterate(training->device.stage, learning_rate, random, row);
    return halo_rollout_collect(rollout, row) &&
           halo_ppo_update(&training->ppo, &rollout->experience, learning_rate, random, row);
}

/* One call of halo_curriculum_run. */
typedef struct {
    halo_training *training;
    const halo_scenario *scenario;
    halo_scenario stage; /* as it is flown */
    const char *folder;
    halo_meter *meter;
    double begins_at; /* where the meter stands at the start of the stage */
} course;

static halo_ranks *ranks_of(const course *c) { return c->meter->options->ranks; }

static halo_status save_progress(const course *c, halo_message *message) {
    return halo_ranks_leads(ranks_of(c)) ? halo_training_save(c->folder, c->training, c->scenario, message) : HALO_OK;
}

static halo_status save_controller(const course *c, const char *name, halo_message *message) {
    if (!halo_ranks_leads(ranks_of(c)))
        return HALO_OK;
    halo_scenario trained_for;
    halo_stage_scenario(c->scenario, c->training->stage, &trained_for);
    halo_path path;
    HALO_TRY(halo_path_join(c->folder, name, &path, message));
    return halo_policy_save(path.text, halo_training_kind(c->training), &c->training->policy, &trained_for, message);
}

/* The expert decides as often as the policy does. It lives in `memory`. */
static halo_status build_expert(const course *c, halo_arena *memory, halo_controller_callbacks *expert,
                                halo_message *message) {
    halo_scenario *paced = HALO_TAKE(memory, halo_scenario, 1);
    if (!paced)
        return halo_out_of_memory(message);
    *paced = c->stage;
    paced->mpc_nominal.steps_per_decision = paced->train.steps_per_decision;
    return halo_classical_named("mpc-nominal")->build(paced, memory, expert, message);
}

static halo_status make_clone(course *c, halo_message *message) {
    halo_training *training = c->training;
    if (*c->scenario->train.from)
        return halo_warm_start(c->scenario, training->method, &training->policy, message);
    halo_controller_callbacks expert;
    HALO_TRY(build_expert(c, training->memory, &expert, message));
    return halo_clone(&c->stage, &expert, stage_random(c->scenario, HALO_STAGE_CLONE, DRAW_LESSONS), &training->policy,
                      &training->curve, c->meter, message);
}

/* Replaces the clone with a network of the baseline's own shape, which flies as it did. */
static halo_status make_whole_policy(course *c, halo_message *message) {
    halo_training *training = c->training;
    halo_policy *policy = &training->policy;
    const halo_policy clone = *policy;
    const halo_random random = stage_random(c->scenario, training->stage, DRAW_DISTILLING);
    HALO_TRY(halo_policy_become(policy, training->method, c->scenario, training->memory, message));
    if (policy->base_is_actor)
        halo_mlp_initialise(&policy->base, halo_random_fork(random, 0), 0.1, policy->base_parameters);
    else
        halo_training_add_residual(training, c->scenario);
    halo_meter still = *c->meter;
    halo_meter_begin(&still, "Copying the clone", c->begins_at, c->begins_at);
    if (halo_stage_runs(c->scenario, HALO_STAGE_CLONE))
        HALO_TRY(halo_distil(&c->stage, &clone, halo_random_fork(random, 1), policy, &still, message));
    memset(clone.base_parameters, 0, halo_mlp_parameter_count(&clone.base) * sizeof(float));
    return save_controller(c, HALO_START_FILE, message);
}

/* If the iteration just done passed a multiple of train.keep_every. */
static halo_status keep_copy(const course *c, halo_message *message) {
    const halo_train_settings *train = &c->scenario->train;
    const long long each = (long long)train->environments * train->rollout,
                    frames = each * (c->training->iteration + 1);
    if (!train->keep_every || frames % train->keep_every >= each || !is_last(c->scenario, c->training->stage))
        return HALO_OK;
    char name[48];
    snprintf(name, sizeof name, "frames-%lld.safetensors", frames - frames % train->keep_every);
    return save_controller(c, name, message);
}

static bool is_a2c(const halo_training *training) { return strcmp(training->method, HALO_KIND_A2C) == 0; }

/* Each rank flies other episodes. */
static halo_random iteration_random(const course *c, int use) {
    const halo_random random =
        halo_random_fork(stage_random(c->scenario, c->training->stage, use), c->training->iteration);
    return ranks_of(c) ? halo_random_fork(random, halo_ranks_own(ranks_of(c))) : random;
}

/* Each measured column becomes the mean over the ranks that have it. */
static bool average_row(halo_ranks *ranks, double *row) {
    float parts[HALO_CURVE_COLUMNS][2] = {0};
    for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
        if (isfinite(row[column])) {
            parts[column][0] = (float)row[column];
            parts[column][1] = 1;
        }
    if (!halo_ranks_average(ranks, *parts, sizeof parts / sizeof **parts))
        return false;
    for (int column = HALO_CURVE_FRAMES + 1; ranks && column < HALO_CURVE_COLUMNS; column++)
        row[column] = parts[column][1] > 0 ? parts[column][0] / parts[column][1] : NAN;
    return true;
}

static halo_status iterate(course *c, halo_rollout *rollout, halo_message *message) {
    halo_training *training = c->training;
    const halo_train_settings *train = &c->scenario->train;
    const int stage = training->stage, total = stage_iterations(c->scenario, stage);
    const int between_checkpoints = 1 + (DECISIONS_BETWEEN_CHECKPOINTS - 1) / train->rollout;
    halo_training_begin_stage(training, rollout);
    for (; training->iteration < total; training->iteration++) {
        const int iteration = training->iteration;
        const double done = (double)iteration / total;
        if (iteration % between_checkpoints == 0) {
            HALO_TRY(save_progress(c, message));
            halo_training_scatter(training, rollout, iteration_random(c, DRAW_STARTS));
        }
        HALO_TRY(halo_meter_report(c->meter, done, message));
        const double frames = halo_curve_frames(&training->curve) + (double)train->environments * train->rollout;
        double *row = halo_curve_add(&training->curve, stage, frames);
        if (!row)
            return halo_out_of_memory(message);
        const double rate = train->learning_rate + done * (train->final_learning_rate - train->learning_rate);
        const halo_random random = iteration_random(c, DRAW_UPDATES);
        if (!halo_training_iterate(training, rollout, rate, random, row) || !average_row(ranks_of(c), row))
            return halo_fail(message,
                             "%s went non-finite in iteration %d; %s/%s is its last good checkpoint. Train again "
                             "with a lower %s.learning_rate",
                             stage_names[stage], iteration + 1, c->folder, HALO_CHECKPOINT_FILE,
                             is_a2c(training) ? "a2c" : "train");
        HALO_TRY(keep_copy(c, message));
    }
    return HALO_OK;
}

static halo_status train_on_policy(course *c, halo_message *message) {
    halo_training *training = c->training;
    if (!training->policy.has_residual)
        halo_training_add_residual(training, c->scenario);
    else if (training->iteration == 0)
        set_exploration(&training->policy, c->scenario->train.initial_std);
    if (is_a2c(training))
        halo_ppo_use_rmsprop(&training->ppo);
    training->ppo.ranks = ranks_of(c);
    c->stage.train.environments /= halo_ranks_count(ranks_of(c));
    halo_rollout rollout;
    halo_status status = halo_rollout_init(&rollout, &c->stage, &training->policy,
                                           stage_random(c->scenario, training->stage, DRAW_ROUTES), message);
    if (status == HALO_OK)
        status = iterate(c, &rollout, message);
    halo_arena_free(&rollout.memory);
    return status;
}

/* SAC's checkpoints hold the curriculum's. Each stage starts with new critics and no experience. */
static halo_status train_off_policy(course *c, halo_message *message) {
    halo_training *training = c->training;
    const int stage = training->stage;
    halo_full_sac sac = {&c->stage, &training->policy, halo_stage_frames(&c->scenario->train, stage), NULL,
                         stage_random(c->scenario, stage, DRAW_ROUTES)};
    halo_controller_callbacks expert;
    if (strcmp(training->method, HALO_KIND_VNRS_SAC) == 0) {
        HALO_TRY(build_expert(c, training->memory, &expert, message));
        sac.expert = &expert;
    }
    const halo_off_policy_job job = {
        .scenario = c->scenario, .kind = training->method, .folder = c->folder, .resume = training->iteration > 0};
    training->iteration = 1;
    halo_training_numbers numbers;
    halo_contents contents = {0};
    halo_training_list(training, c->scenario, &numbers, &contents);
    return halo_full_sac_train(&sac, job, (halo_off_policy_start){.contents = &contents, .stage = stage},
                               &training->curve, c->meter, message);
}

static halo_status reinforce(course *c, halo_message *message) {
    const halo_training *training = c->training;
    if (strcmp(training->method, HALO_KIND_ODARRL) != 0 && strcmp(halo_training_kind(training), HALO_KIND_CLONE) == 0)
        HALO_TRY(make_whole_policy(c, message));
    return training->policy.base_is_actor ? train_off_policy(c, message) : train_on_policy(c, message);
}

static halo_status run_stage(course *c, halo_message *message) {
    halo_policy *policy = &c->training->policy;
    const int stage = c->training->stage;
    halo_stage_scenario(c->scenario, stage, &c->stage);
    if (c->training->ignores_sensors)
        c->stage.sensors = (halo_sensor_suite){0};
    HALO_TRY(stage == HALO_STAGE_CLONE ? make_clone(c, message) : reinforce(c, message));
    const bool has_residual = policy->has_residual;
    policy->has_residual &= stage != HALO_STAGE_CLONE; /* train.from may have brought one */
    HALO_TRY(save_controller(c, halo_stage_file(c->scenario, stage), message));
    policy->has_residual = has_residual;
    return HALO_OK;
}

/* Roughly in proportion to time, for the estimate of what is left. The unit is one pass of a frame through the MLPs. */
static double stage_work(const halo_scenario *scenario, int stage) {
    const halo_train_settings *train = &scenario->train;
    if (stage == HALO_STAGE_CLONE)
        return (!*train->from && train->clone_rounds > 0) * train->clone_samples *
               (10 + 0.2 * train->clone_epochs * (train->clone_rounds + 1));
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
    if (scenario->train.environments % halo_ranks_count(ranks_of(&c)) != 0)
        return halo_refuse(message, "train.environments is %d, which %d ranks cannot share equally; give a multiple",
                           scenario->train.environments, halo_ranks_count(ranks_of(&c)));
    if (!*scenario->train.from)
        HALO_TRY(save_progress(&c, message));
    while (training->stage < HALO_STAGES_DONE) {
        const int stage = training->stage;
        c.begins_at = scale * before[stage];
        halo_meter_begin(meter, stage_names[stage], c.begins_at, scale * before[stage + 1]);
        if (halo_stage_runs(scenario, stage))
            HALO_TRY(run_stage(&c, message));
        training->stage++;
        training->iteration = 0;
        HALO_TRY(save_progress(&c, message));
    }
    return HALO_OK;
}
