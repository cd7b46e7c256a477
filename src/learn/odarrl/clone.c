#include "learn/odarrl/clone.h"

#include "base/status.h"
#include "learn/odarrl/fleet.h"
#include "nn/adam.h"
#include "nn/darrl_trainer.h"
#include "nn/mlp_trainer.h"
#include "sim/environments.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = HALO_MAX_BATCH, GROUPS = 5, ENVIRONMENTS = GROUP * GROUPS, MINIBATCH = 256, DECISIONS_AT_A_TIME = 64 };

static const double peak_rate = 2e-3;
static const double noise_seconds = 1.5; /* the time constant of the noise on the commands */

typedef struct {
    void *expert_state;
    double noise_size, noise[HALO_MAX_THRUSTERS];
} pupil;

/* Samples lie as [decision][environment]. The last group of environments gives the validation samples. */
typedef struct {
    const halo_scenario *scenario;
    const halo_controller_callbacks *expert; /* the teacher, or else */
    const halo_policy *original;             /* its base is */
    halo_policy *policy;
    int thrusters, width;
    halo_environments environments;
    halo_fleet fleet;
    pupil pupils[ENVIRONMENTS];
    void *expert_scratch[GROUPS];
    float *scratch[GROUPS];
    int decisions; /* gathered so far in each environment */
    float *rows, *labels;
    int *order;
    const int *minibatch;
    double shard_losses[MINIBATCH / HALO_SHARD_ROWS];
    float *gradient;
    halo_mlp_trainer *base_trainer; /* one of these two */
    halo_darrl_trainer *residual_trainer;
    halo_adam adam;
    halo_arena memory;
} lesson;

static void begin_episode(lesson *l, int index) {
    pupil *p = &l->pupils[index];
    halo_fleet_begin(&l->fleet, index, &l->environments.streams[index]);
    if (l->expert)
        memset(p->expert_state, 0, l->expert->state_size);
    if (l->expert && l->expert->reset)
        l->expert->reset(l->expert->context, p->expert_state);
    /* Squared, so that most episodes stay near the route, where the clone must be exact. */
    p->noise_size = l->scenario->train.clone_noise * square(halo_random_uniform(&l->environments.streams[index], 0, 1));
    memset(p->noise, 0, sizeof p->noise);
}

static void ask_expert(lesson *l, int first, float *labels) {
    halo_measurement measurements[GROUP];
    void *states[GROUP];
    double commands[GROUP][HALO_MAX_THRUSTERS] = {0};
    halo_fleet_measure_exactly(&l->fleet, first, GROUP, measurements);
    for (int i = 0; i < GROUP; i++)
        states[i] = l->pupils[first + i].expert_state;
    l->expert->act(l->expert->context, GROUP, states, measurements, commands, l->expert_scratch[first / GROUP]);
    for (int i = 0; i < GROUP; i++)
        for (int t = 0; t < l->thrusters; t++)
            labels[i * l->thrusters + t] = (float)commands[i][t];
}

/* From the outputs of the network that is fitted. */
static float command_of(const lesson *l, int thruster, float output) {
    if (l->policy->has_residual)
        return l->policy->residual_scale[thruster] * output;
    return l->policy->base_is_actor ? tanhf(output) : output;
}

static float slope_of(const lesson *l, int thruster, float command) {
    if (l->policy->has_residual)
        return l->policy->residual_scale[thruster];
    return l->policy->base_is_actor ? 1 - command * command : 1;
}

static void ask_clone(const lesson *l, const float *rows, float *commands, float *scratch) {
    const halo_policy *policy = l->policy;
    if (!policy->has_residual) {
        halo_policy_base(policy, GROUP, rows, commands, scratch);
        return;
    }
    halo_darrl_forward(&policy->residual, policy->residual_parameters, NULL, GROUP,
                       &(halo_darrl_input){.rows = rows, .stride = l->width}, &(halo_darrl_output){.means = commands},
                       scratch);
    for (int i = 0; i < GROUP * l->thrusters; i++)
        commands[i] = command_of(l, i % l->thrusters, commands[i]);
}

static void add_noise(lesson *l, int index, float *commands) {
    pupil *p = &l->pupils[index];
    const double kept = exp(-l->policy->period / noise_seconds);
    for (int t = 0; t < l->thrusters; t++) {
        p->noise[t] = kept * p->noise[t] + sqrt(1 - kept * kept) * halo_random_normal(&l->environments.streams[index]);
        commands[t] += (float)(p->noise_size * p->noise[t]) * l->policy->residual_scale[t];
    }
}

static void gather_decision(lesson *l, int first, int decision, bool clone_flies) {
    const size_t sample = (size_t)decision * ENVIRONMENTS + first;
    float *rows = l->rows + sample * l->width, *labels = l->labels + sample * l->thrusters;
    float commands[GROUP * HALO_MAX_THRUSTERS];
    halo_outcome outcomes[GROUP];
    halo_fleet_observe(&l->fleet, first, GROUP, rows);
    if (l->expert)
        ask_expert(l, first, labels);
    else
        halo_policy_base(l->original, GROUP, rows, labels, l->scratch[first / GROUP]);
    if (clone_flies)
        ask_clone(l, rows, commands, l->scratch[first / GROUP]);
    else
        memcpy(commands, labels, sizeof *labels * GROUP * l->thrusters);
    for (int i = 0; i < GROUP; i++)
        add_noise(l, first + i, commands + (size_t)i * l->thrusters);
    halo_fleet_step(&l->fleet, first, GROUP, commands, outcomes);
    for (int i = 0; i < GROUP; i++) {
        if (outcomes[i].ending != HALO_RUNNING) {
            halo_environments_restart(&l->environments, first + i, &l->fleet.sorties[first + i].episode);
            begin_episode(l, first + i);
        }
    }
}

static void gather(lesson *l, int decisions, bool clone_flies) {
#pragma omp parallel for schedule(dynamic)
    for (int group = 0; group < GROUPS; group++)
        for (int i = 0; i < decisions; i++)
            gather_decision(l, group * GROUP, l->decisions + i, clone_flies);
    l->decisions += decisions;
}

static void squared_error(void *context, halo_shard shard, const float *outputs, float *d_outputs) {
    lesson *l = context;
    double sum = 0;
    for (int i = 0; i < shard.count; i++) {
        const float *label = l->labels + (size_t)l->minibatch[shard.first + i] * l->thrusters;
        for (int t = 0; t < l->thrusters; t++) {
            const float command = command_of(l, t, outputs[i * l->thrusters + t]), miss = command - label[t];
            d_outputs[i * l->thrusters + t] = 2 * miss / MINIBATCH * slope_of(l, t, command);
            sum += miss * miss;
        }
    }
    l->shard_losses[shard.index] = sum;
}

static void residual_error(void *context, halo_shard shard, const halo_darrl_heads *heads) {
    squared_error(context, shard, heads->means, heads->d_means);
    memset(heads->d_values, 0, shard.count * sizeof *heads->d_values);
}

/* One step on the minibatch. False if it was not finite. */
static bool descend(lesson *l, int rows) {
    halo_policy *policy = l->policy;
    float *parameters = policy->has_residual ? policy->residual_parameters : policy->base_parameters;
    if (policy->has_residual) {
        const halo_darrl_minibatch batch = {
            rows, l->minibatch, {.rows = l->rows, .stride = l->width}, residual_error, l};
        halo_darrl_gradient(l->residual_trainer, parameters, &batch, l->gradient);
    } else {
        const float *input = l->rows + halo_policy_base_column(policy);
        const halo_mlp_minibatch batch = {rows, l->minibatch, input, l->width, squared_error, l};
        halo_mlp_gradient(l->base_trainer, parameters, &batch, l->gradient);
    }
    return isfinite(halo_adam_step(&l->adam, 1, parameters, l->gradient, 1));
}

/* Returns the mean of (17), which is not finite if a step was not. The rate falls to zero over a round's epochs. */
static double fit_epoch(lesson *l, int epoch, halo_random *random) {
    int count = 0;
    for (int sample = 0; sample < l->decisions * ENVIRONMENTS; sample++)
        if (sample % ENVIRONMENTS < ENVIRONMENTS - GROUP)
            l->order[count++] = sample;
    halo_random_shuffle(random, l->order, count);
    double sum = 0;
    for (int first = 0; first < count; first += MINIBATCH) {
        const int rows = count - first < MINIBATCH ? count - first : MINIBATCH;
        l->minibatch = l->order + first;
        l->adam.rate = peak_rate * (1 - (epoch + (double)first / count) / l->scenario->train.clone_epochs);
        if (!descend(l, rows))
            return NAN;
        for (int shard = 0; shard < halo_shard_count(rows); shard++)
            sum += l->shard_losses[shard];
    }
    return sum / count;
}

static double validation_loss(const lesson *l) {
    double sum = 0;
    for (int decision = 1; decision <= l->decisions; decision++) {
        const size_t sample = (size_t)decision * ENVIRONMENTS - GROUP;
        float commands[GROUP * HALO_MAX_THRUSTERS];
        ask_clone(l, l->rows + sample * l->width, commands, l->scratch[0]);
        for (int i = 0; i < GROUP * l->thrusters; i++)
            sum += square(commands[i] - l->labels[sample * l->thrusters + i]);
    }
    return sum / (l->decisions * GROUP);
}

static int decisions_in_a_round(const halo_train_settings *train) {
    return 1 + (train->clone_samples - 1) / (train->clone_rounds * ENVIRONMENTS);
}

static halo_status prepare(lesson *l, halo_random random, halo_message *message) {
    const halo_train_settings *train = &l->scenario->train;
    halo_arena *memory = &l->memory;
    HALO_TRY(halo_environments_create(&l->environments, l->scenario, ENVIRONMENTS, train->survey_share, random, memory,
                                      message));
    const size_t samples = (size_t)decisions_in_a_round(train) * train->clone_rounds * ENVIRONMENTS;
    const halo_policy *policy = l->policy;
    const size_t parameters =
        policy->has_residual ? policy->residual.parameter_count : halo_mlp_parameter_count(&policy->base);
    l->fleet = (halo_fleet){l->scenario, policy, l->environments.batch, HALO_TAKE(memory, halo_sortie, ENVIRONMENTS)};
    l->rows = HALO_TAKE(memory, float, samples * l->width);
    l->labels = HALO_TAKE(memory, float, samples * l->thrusters);
    l->order = HALO_TAKE(memory, int, samples);
    l->gradient = HALO_TAKE(memory, float, parameters);
    for (int i = 0; l->expert && i < ENVIRONMENTS; i++)
        l->pupils[i].expert_state = halo_arena_take(memory, 1, l->expert->state_size);
    for (int group = 0; group < GROUPS; group++) {
        l->expert_scratch[group] = l->expert ? halo_arena_take(memory, 1, l->expert->scratch_size) : NULL;
        l->scratch[group] = HALO_TAKE(memory, float, halo_policy_scratch_floats(policy, GROUP));
    }
    if (policy->has_residual)
        l->residual_trainer = halo_darrl_trainer_create(&policy->residual, MINIBATCH);
    else
        l->base_trainer = halo_mlp_trainer_create(&policy->base, MINIBATCH);
    if (memory->failed || !(l->base_trainer || l->residual_trainer) ||
        !halo_adam_init(&l->adam, 0, parameters, peak_rate))
        return halo_out_of_memory(message);
    return HALO_OK;
}

static halo_status teach_round(lesson *l, int round, halo_random random, halo_curve *curve, halo_meter *meter,
                               halo_message *message) {
    const halo_train_settings *train = &l->scenario->train;
    const int decisions = decisions_in_a_round(train);
    for (int i = 0; i < ENVIRONMENTS; i++) {
        halo_environments_scatter(&l->environments, i, random, &l->fleet.sorties[i].episode);
        begin_episode(l, i);
    }
    for (int done = 0; done < decisions; done += DECISIONS_AT_A_TIME) {
        HALO_TRY(halo_meter_report(meter, (round + 0.5 * done / decisions) / train->clone_rounds, message));
        gather(l, decisions - done < DECISIONS_AT_A_TIME ? decisions - done : DECISIONS_AT_A_TIME, round > 0);
    }
    for (int epoch = 0; epoch < train->clone_epochs; epoch++) {
        HALO_TRY(
            halo_meter_report(meter, (round + 0.5 + 0.5 * epoch / train->clone_epochs) / train->clone_rounds, message));
        const double loss = fit_epoch(l, epoch, &random);
        if (!isfinite(loss))
            return halo_fail(message, "cloning went non-finite in round %d", round + 1);
        double *row = halo_curve_add(curve, 1, (double)l->decisions * ENVIRONMENTS);
        if (!row)
            return halo_out_of_memory(message);
        row[HALO_CURVE_CLONE_LOSS] = loss;
        row[HALO_CURVE_CLONE_VALIDATION_LOSS] = validation_loss(l);
    }
    return HALO_OK;
}

static halo_status teach(lesson *l, halo_random random, halo_curve *curve, halo_meter *meter, halo_message *message) {
    l->thrusters = l->policy->observer.thrusters;
    l->width = halo_observation_width(l->thrusters);
    halo_status status = prepare(l, halo_random_fork(random, 0), message);
    for (int round = 0; status == HALO_OK && round < l->scenario->train.clone_rounds; round++)
        status = teach_round(l, round, halo_random_fork(random, 1 + round), curve, meter, message);
    halo_adam_free(&l->adam);
    halo_mlp_trainer_free(l->base_trainer);
    halo_darrl_trainer_free(l->residual_trainer);
    halo_arena_free(&l->memory);
    return status;
}

halo_status halo_clone(const halo_scenario *scenario, const halo_controller_callbacks *expert, halo_random random,
                       halo_policy *policy, halo_curve *curve, halo_meter *meter, halo_message *message) {
    return teach(&(lesson){.scenario = scenario, .expert = expert, .policy = policy}, random, curve, meter, message);
}

halo_status halo_distil(const halo_scenario *scenario, const halo_policy *original, halo_random random,
                        halo_policy *policy, halo_meter *meter, halo_message *message) {
    halo_scenario shorter = *scenario;
    shorter.train.clone_rounds = 2;
    shorter.train.clone_samples /= 2;
    halo_curve curve = {0};
    const halo_status status =
        teach(&(lesson){.scenario = &shorter, .original = original, .policy = policy}, random, &curve, meter, message);
    free(curve.rows);
    return status;
}
