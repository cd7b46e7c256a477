/* An iteration of PPO or A2C: a graph for each decision of the rollout, and one for each minibatch. The host only deals
 * out the minibatches and adds up the statistics. */
#include "cuda/darrl.h"
#include "cuda/learners.h"
#include "cuda/world.h"
#include "layers/dade_layout.h"

typedef struct {
    halo_gpu *gpu;
    halo_rollout *rollout; /* the host's, whose `lanes` are kept up to date */
    halo_ppo *ppo;
    halo_gpu_adam adam;
    halo_gpu_darrl network;
    halo_gpu_mlp base;
    halo_rollout copy; /* of what job.rollout points to */
    halo_rollout_job job;
    halo_loss_job loss;
    float *base_parameters, *sums;
    int *chosen; /* the samples of a minibatch */
    int most_rows;
    bool with_encoder;
    halo_recording decision, minibatches[2];
    struct {
        uint8_t *endings;
        int *samples;
        uint32_t *keys;
        halo_moments *moments;
    } host;
} learner;

static halo_gpu_pass pass_of(const learner *l, int rows) {
    return (halo_gpu_pass){l->gpu, l->adam.job.parameters, l->adam.job.gradient, rows, 1};
}

static halo_columns output_of(const halo_gpu_mlp *mlp) { return mlp->values[mlp->shape.layers]; }
static halo_columns d_output_of(const halo_gpu_mlp *mlp) { return mlp->slopes[mlp->shape.layers]; }

/* Keeps their values and features. */
static void judge(const learner *l, const int *samples, int rows) {
    const halo_gpu_pass pass = pass_of(l, rows);
    halo_gpu_darrl_forward(&pass, &l->network, samples, HALO_KEEP_FEATURES);
    HALO_LAUNCH(l->gpu, keep, rows, 1,
                &(halo_gather_job){output_of(&l->network.critic), samples, l->copy.experience.values, 1});
}

static void queue_decision(void *self) {
    const learner *l = self;
    const int count = l->copy.environments.count;
    judge(l, l->job.samples, count);
    const halo_gpu_pass base = {l->gpu, l->base_parameters, .rows = count};
    halo_gpu_gather(&base, &l->job.seen, l->job.samples, halo_policy_base_column(l->rollout->policy),
                    l->base.shape.widths[0], l->base.values[0]);
    halo_gpu_mlp_forward(&base, &l->base, 0);
    HALO_LAUNCH(l->gpu, rollout_step, count, 1, &l->job);
}

/* The states in which episodes were cut short, all together after the rollout. */
static void judge_truncations(const learner *l) {
    const int all = l->copy.experience.decisions * l->job.seen.stride;
    halo_gpu_get(l->gpu, l->host.endings, l->job.endings, all);
    for (int sample = 0, rows = 0; sample < all; sample++) {
        if (halo_is_truncation(l->host.endings[sample]))
            l->host.samples[rows++] = sample + l->job.seen.stride + l->job.seen.finals;
        if (rows == l->most_rows || (rows > 0 && sample == all - 1)) {
            halo_gpu_put(l->gpu, l->chosen, l->host.samples, rows * sizeof *l->chosen);
            judge(l, l->chosen, rows);
            rows = 0;
        }
    }
}

static bool collect(learner *l, double *row) {
    const int count = l->copy.environments.count;
    HALO_LAUNCH(l->gpu, rollout_carry, count, l->network.shape.dade.token_width, &l->job);
    HALO_LAUNCH(l->gpu, rollout_begin, count, 1, &l->job);
    for (int decision = 0; decision < l->copy.experience.decisions; decision++)
        halo_gpu_repeat(l->gpu, &l->decision, queue_decision, l);
    judge(l, l->job.samples, count);
    judge_truncations(l);
    halo_gpu_get(l->gpu, l->rollout->lanes, l->copy.lanes, count * sizeof *l->copy.lanes);
    return halo_rollout_report(l->rollout, row);
}

/* Returns the share of the returns' variance that the critic explained. */
static double find_advantages(learner *l) {
    const halo_experience *e = &l->copy.experience;
    HALO_LAUNCH(l->gpu, advantages, e->environments, 1, &l->job);
    halo_gpu_get(l->gpu, l->host.moments, l->job.moments, e->environments * sizeof *l->job.moments);
    halo_moments means = {0};
    for (int i = 0; i < e->environments; i++)
        for (int k = 0; k < 2; k++) {
            means.advantages[k] += l->host.moments[i].advantages[k] / e->environments / e->decisions;
            means.returns[k] += l->host.moments[i].returns[k] / e->environments / e->decisions;
        }
    halo_rollout_job job = l->job;
    job.mean = means.advantages[0];
    job.variance = fmax(0, means.advantages[1] - square(job.mean));
    HALO_LAUNCH(l->gpu, standardise, e->decisions * e->stride, 1, &job);
    return 1 - job.variance / (means.returns[1] - square(means.returns[0]));
}

static void queue_minibatch(void *self) {
    const learner *l = self;
    const halo_gpu_pass pass = pass_of(l, l->loss.rows);
    const halo_feature_use use = l->with_encoder ? HALO_TRAIN_FEATURES : HALO_REUSE_FEATURES;
    const halo_darrl *shape = &l->network.shape;
    const halo_columns terms = l->loss.terms, ones = halo_part(terms, 0, HALO_LOSS_SUMS + shape->actions);
    halo_gpu_darrl_forward(&pass, &l->network, l->chosen, use);
    HALO_LAUNCH(l->gpu, loss, pass.rows, 1, &l->loss);
    halo_gpu_multiply(l->gpu, &(halo_gpu_product){HALO_LOSS_SUMS,
                                                  1,
                                                  pass.rows,
                                                  terms,
                                                  ones,
                                                  {l->sums, HALO_LOSS_SUMS},
                                                  .a_turned = true,
                                                  .result = HALO_ADD,
                                                  .weight = 1});
    halo_layer_gradient(&pass, (halo_gpu_layer){shape->log_std_at, 0, shape->actions}, ones,
                        halo_part(terms, 0, HALO_LOSS_SUMS));
    halo_gpu_darrl_reverse(&pass, &l->network, use);
    halo_gpu_adam_step(&l->adam, 1 + l->with_encoder);
}

static void put_dropout(const learner *l, const int *samples, int rows) {
    const halo_dade *dade = &l->network.shape.dade;
    const halo_gpu_encoder *encoder = l->network.branches;
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        if (dade->windows[branch] == 0)
            continue;
        for (int i = 0; i < rows; i++)
            l->host.keys[i] =
                halo_dade_window(dade, branch, &(halo_history){0}, l->ppo->dropout + samples[i], 0).dropout_key;
        halo_gpu_put(l->gpu, (encoder++)->keys, l->host.keys, rows * sizeof *l->host.keys);
    }
}

static bool descend(void *self, const int *samples, int rows, bool with_encoder) {
    learner *l = self;
    l->loss.rows = rows;
    l->with_encoder = with_encoder;
    halo_gpu_put(l->gpu, l->chosen, samples, rows * sizeof *samples);
    if (with_encoder && l->network.shape.dade.dropout > 0)
        put_dropout(l, samples, rows);
    halo_gpu_adam_count(&l->adam, 1 + with_encoder);
    if (rows == l->ppo->settings->minibatch)
        halo_gpu_repeat(l->gpu, &l->minibatches[with_encoder], queue_minibatch, l);
    else
        queue_minibatch(l);
    return !halo_gpu_failed(l->gpu);
}

static bool iterate(void *self, double learning_rate, halo_random random, double *row) {
    learner *l = self;
    if (!l || !collect(l, row))
        return false;
    row[HALO_CURVE_EXPLAINED_VARIANCE] = find_advantages(l);
    float sums[HALO_LOSS_SUMS] = {0};
    halo_gpu_put(l->gpu, l->sums, sums, sizeof sums);
    if (!halo_ppo_epochs(l->ppo, &l->rollout->experience, learning_rate, random, descend, l))
        return false;
    halo_gpu_get(l->gpu, sums, l->sums, sizeof sums);
    if (!halo_gpu_adam_get(&l->adam))
        return false;
    halo_ppo_report(l->ppo, &(halo_ppo_sums){sums[0], sums[1], sums[2], sums[3], sums[4]}, row);
    return true;
}

static void scatter(void *self, halo_random random) {
    const learner *l = self;
    if (!l)
        return;
    halo_gpu_adam_put(&l->adam);
    halo_rollout_job job = l->job;
    job.random = random;
    HALO_LAUNCH(l->gpu, rollout_scatter, l->copy.environments.count, 1, &job);
}

/* What kernels use of a rollout, for that many samples. */
static halo_rollout copy_rollout(halo_gpu *gpu, const halo_rollout *host, float *parameters, int samples) {
    halo_policy policy = *host->policy;
    policy.residual_parameters = parameters;
    const halo_experience *e = &host->experience;
    halo_rollout copy = {
        .policy = halo_gpu_copy(gpu, &policy, sizeof policy),
        .environments = halo_gpu_environments(gpu, &host->environments, e->environments),
        .experience = {e->environments, e->stride, e->decisions,
                       .actions = halo_gpu_take(gpu, samples, policy.residual.actions * sizeof(float)),
                       .log_probabilities = HALO_GPU_TAKE(gpu, float, samples),
                       .values = HALO_GPU_TAKE(gpu, float, 2 * samples), .rewards = HALO_GPU_TAKE(gpu, float, samples),
                       .ended = HALO_GPU_TAKE(gpu, bool, samples), .advantages = HALO_GPU_TAKE(gpu, float, samples),
                       .returns = HALO_GPU_TAKE(gpu, float, samples)},
        .lanes = HALO_GPU_TAKE(gpu, halo_rollout_lane, e->environments),
    };
    copy.fleet = (halo_fleet){copy.environments.scenario, copy.policy, copy.environments.batch,
                              HALO_GPU_TAKE(gpu, halo_sortie, e->environments)};
    return copy;
}

static halo_observations take_observations(halo_gpu *gpu, const halo_experience *e) {
    const int width = e->input.stride, samples = (e->decisions + 1) * e->stride, past = HALO_PAST * e->stride;
    float *rows = halo_gpu_take(gpu, past + 2 * samples, width * sizeof(float));
    return (halo_observations){rows + (ptrdiff_t)past * width, HALO_GPU_TAKE(gpu, int, 2 * samples), width, e->stride,
                               samples};
}

static void *begin(void *gpu, halo_rollout *rollout, halo_ppo *ppo) {
    halo_gpu_clear(gpu); /* of the stage before */
    halo_gpu_allow_rounding(gpu, ppo->settings->bfloat16);
    const halo_policy *policy = rollout->policy;
    const halo_observations seen = take_observations(gpu, &rollout->experience);
    const int count = rollout->environments.count, samples = seen.finals;
    const int rows = (int)fmax(count, fmin(ppo->settings->minibatch, samples));
    learner l = {
        .gpu = gpu,
        .rollout = rollout,
        .ppo = ppo,
        .adam = halo_gpu_adam_create(gpu, ppo->parameters, ppo->optimisers, 2, HALO_PPO_MAX_GRADIENT_NORM),
        .network = halo_gpu_darrl_create(gpu, ppo->network, seen, 2 * samples, rows),
        .base = {.shape = policy->base},
        .base_parameters =
            halo_gpu_copy(gpu, policy->base_parameters, halo_mlp_parameter_count(&policy->base) * sizeof(float)),
        .sums = HALO_GPU_TAKE(gpu, float, HALO_LOSS_SUMS),
        .chosen = HALO_GPU_TAKE(gpu, int, rows),
        .most_rows = rows,
        .host = {halo_gpu_take_host(gpu, samples, 1), halo_gpu_take_host(gpu, rows, sizeof(int)),
                 halo_gpu_take_host(gpu, rows, sizeof(uint32_t)), halo_gpu_take_host(gpu, count, sizeof(halo_moments))},
    };
    halo_gpu_mlp_complete(gpu, &l.base, count);
    l.copy = copy_rollout(gpu, rollout, l.adam.job.parameters, samples);
    const halo_gpu_mlp *actor = &l.network.actor, *critic = &l.network.critic;
    l.job = (halo_rollout_job){
        .rollout = halo_gpu_copy(gpu, &l.copy, sizeof l.copy),
        .seen = seen,
        .samples = HALO_GPU_TAKE(gpu, int, count),
        .endings = HALO_GPU_TAKE(gpu, uint8_t, samples),
        .moments = HALO_GPU_TAKE(gpu, halo_moments, count),
        .means = output_of(actor),
        .commands = output_of(&l.base),
    };
    l.loss = (halo_loss_job){l.job.rollout,
                             l.chosen,
                             output_of(actor),
                             output_of(critic),
                             d_output_of(actor),
                             d_output_of(critic),
                             .terms = halo_gpu_matrix(gpu, rows, HALO_LOSS_SUMS + ppo->network->actions)};
    learner *kept = halo_gpu_take_host(gpu, 1, sizeof l); /* NULL after any failure */
    return kept ? memcpy(kept, &l, sizeof l) : NULL;
}

halo_ppo_device halo_gpu_ppo(halo_gpu *gpu) { return (halo_ppo_device){gpu, NULL, begin, scatter, iterate}; }
