#include "learn/odarrl/clone.h"

#include "base/status.h"
#include "nn/adam.h"
#include "nn/mlp_trainer.h"
#include "sim/environments.h"

#include <string.h>

enum { GROUP = HALO_MAX_BATCH, GROUPS = 5, ENVIRONMENTS = GROUP * GROUPS, MINIBATCH = 256, DECISIONS_AT_A_TIME = 64 };

static const double peak_rate = 2e-3;
static const double noise_seconds = 1.5; /* the time constant of the noise on the commands */

typedef struct {
    halo_episode episode;
    void *expert_state;
    int decisions;
    double noise_size, noise[HALO_MAX_THRUSTERS];
} pupil;

/* Samples lie as [decision][environment]. The last group of environments gives the validation samples. */
typedef struct {
    const halo_scenario *scenario;
    const halo_controller_callbacks *expert;
    halo_policy *policy;
    int thrusters, width;
    halo_environments environments;
    pupil pupils[ENVIRONMENTS];
    void *expert_scratch[GROUPS];
    float *scratch[GROUPS];
    int decisions; /* gathered so far in each environment */
    float *rows, *labels;
    int *order;
    const int *minibatch;
    double shard_losses[MINIBATCH / HALO_SHARD_ROWS];
    float *gradient;
    halo_mlp_trainer *trainer;
    halo_adam adam;
    halo_arena memory;
} lesson;

static void begin_episode(lesson *l, int index) {
    pupil *p = &l->pupils[index];
    memset(p->expert_state, 0, l->expert->state_size);
    if (l->expert->reset)
        l->expert->reset(l->expert->context, p->expert_state);
    p->decisions = 0;
    /* Squared, so that most episodes stay near the route, where the clone must be exact. */
    p->noise_size = l->scenario->train.clone_noise * square(halo_random_uniform(&l->environments.streams[index], 0, 1));
    memset(p->noise, 0, sizeof p->noise);
}

static void ask_expert(lesson *l, int first, float *labels) {
    halo_readout readouts[GROUP];
    halo_measurement measurements[GROUP];
    void *states[GROUP];
    double commands[GROUP][HALO_MAX_THRUSTERS] = {0};
    halo_batch_read(l->environments.batch, first, GROUP, readouts);
    for (int i = 0; i < GROUP; i++) {
        pupil *p = &l->pupils[first + i];
        halo_measure(l->scenario, &p->episode, &readouts[i], p->decisions++ * l->policy->period, &measurements[i]);
        states[i] = p->expert_state;
    }
    l->expert->act(l->expert->context, GROUP, states, measurements, commands, l->expert_scratch[first / GROUP]);
    for (int i = 0; i < GROUP; i++)
        for (int t = 0; t < l->thrusters; t++)
            labels[i * l->thrusters + t] = (float)commands[i][t];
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
    halo_batch_observe(l->environments.batch, first, GROUP, rows);
    ask_expert(l, first, labels);
    if (clone_flies)
        halo_policy_base(l->policy, GROUP, rows, commands, l->scratch[first / GROUP]);
    else
        memcpy(commands, labels, sizeof *labels * GROUP * l->thrusters);
    for (int i = 0; i < GROUP; i++)
        add_noise(l, first + i, commands + (size_t)i * l->thrusters);
    halo_batch_step(l->environments.batch, first, GROUP, commands, l->scenario->train.steps_per_decision, outcomes);
    for (int i = 0; i < GROUP; i++) {
        if (outcomes[i].ending != HALO_RUNNING) {
            halo_environments_restart(&l->environments, first + i, &l->pupils[first + i].episode);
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
            const float miss = outputs[i * l->thrusters + t] - label[t];
            d_outputs[i * l->thrusters + t] = 2 * miss / MINIBATCH;
            sum += miss * miss;
        }
    }
    l->shard_losses[shard.index] = sum;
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
        const halo_mlp_minibatch batch = {rows, l->minibatch, l->rows + l->thrusters, l->width, squared_error, l};
        halo_mlp_gradient(l->trainer, l->policy->base_parameters, &batch, l->gradient);
        l->adam.rate = peak_rate * (1 - (epoch + (double)first / count) / l->scenario->train.clone_epochs);
        if (!isfinite(halo_adam_step(&l->adam, 1, l->policy->base_parameters, l->gradient, 1)))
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
        halo_policy_base(l->policy, GROUP, l->rows + sample * l->width, commands, l->scratch[0]);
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
    const size_t parameters = halo_mlp_parameter_count(&l->policy->base);
    l->rows = HALO_TAKE(memory, float, samples * l->width);
    l->labels = HALO_TAKE(memory, float, samples * l->thrusters);
    l->order = HALO_TAKE(memory, int, samples);
    l->gradient = HALO_TAKE(memory, float, parameters);
    for (int i = 0; i < ENVIRONMENTS; i++)
        l->pupils[i].expert_state = halo_arena_take(memory, 1, l->expert->state_size);
    for (int group = 0; group < GROUPS; group++) {
        l->expert_scratch[group] = halo_arena_take(memory, 1, l->expert->scratch_size);
        l->scratch[group] = HALO_TAKE(memory, float, halo_mlp_scratch_floats(&l->policy->base, GROUP));
    }
    l->trainer = halo_mlp_trainer_create(&l->policy->base, MINIBATCH);
    if (memory->failed || !l->trainer || !halo_adam_init(&l->adam, 0, parameters, peak_rate))
        return halo_out_of_memory(message);
    return HALO_OK;
}

static halo_status teach_round(lesson *l, int round, halo_random random, halo_curve *curve, halo_meter *meter,
                               halo_message *message) {
    const halo_train_settings *train = &l->scenario->train;
    const int decisions = decisions_in_a_round(train);
    for (int i = 0; i < ENVIRONMENTS; i++) {
        halo_environments_scatter(&l->environments, i, random, &l->pupils[i].episode);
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
            return halo_fail(message, "Stage I went non-finite in round %d", round + 1);
        double *row = halo_curve_add(curve, 1, (double)l->decisions * ENVIRONMENTS);
        if (!row)
            return halo_out_of_memory(message);
        row[HALO_CURVE_CLONE_LOSS] = loss;
        row[HALO_CURVE_CLONE_VALIDATION_LOSS] = validation_loss(l);
    }
    return HALO_OK;
}

halo_status halo_clone(const halo_scenario *scenario, const halo_controller_callbacks *expert, halo_random random,
                       halo_policy *policy, halo_curve *curve, halo_meter *meter, halo_message *message) {
    const int thrusters = policy->observer.thrusters;
    lesson l = {.scenario = scenario,
                .expert = expert,
                .policy = policy,
                .thrusters = thrusters,
                .width = halo_observation_width(thrusters)};
    halo_status status = prepare(&l, halo_random_fork(random, 0), message);
    for (int round = 0; status == HALO_OK && round < scenario->train.clone_rounds; round++)
        status = teach_round(&l, round, halo_random_fork(random, 1 + round), curve, meter, message);
    halo_adam_free(&l.adam);
    halo_mlp_trainer_free(l.trainer);
    halo_arena_free(&l.memory);
    return status;
}
