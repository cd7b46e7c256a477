#include "learn/odarrl/ppo.h"

#include "base/status.h"
#include "math/real.h"

#include <stdlib.h>

static const double value_weight = 0.5;

void halo_advantages(halo_experience *e, double gamma, double lambda) {
    for (int environment = 0; environment < e->environments; environment++) {
        double advantage = 0;
        for (int i = (e->decisions - 1) * e->stride + environment; i >= 0; i -= e->stride) {
            const double later = e->ended[i] ? 0 : gamma * (e->values[i + e->stride] + lambda * advantage);
            advantage = e->rewards[i] + later - e->values[i];
            e->advantages[i] = (float)advantage;
            e->returns[i] = (float)advantage + e->values[i];
        }
    }
}

float halo_gaussian_sample(int count, const float *mean, const float *log_std, halo_random *random, float *action) {
    float log_density = 0;
    for (int i = 0; i < count; i++) {
        const float z = (float)halo_random_normal(random);
        action[i] = mean[i] + expf(log_std[i]) * z;
        log_density -= 0.5F * z * z + log_std[i];
    }
    return log_density;
}

halo_status halo_ppo_init(halo_ppo *ppo, const halo_train_settings *settings, const halo_darrl *network,
                          float *parameters, int samples, halo_message *message) {
    const int minibatch = settings->minibatch < samples ? settings->minibatch : samples;
    *ppo = (halo_ppo){.settings = settings, .network = network};
    ppo->parameters = parameters;
    ppo->trainer = halo_darrl_trainer_create(network, minibatch);
    ppo->gradient = HALO_TAKE(&ppo->memory, float, network->parameter_count);
    ppo->order = HALO_TAKE(&ppo->memory, int, samples);
    ppo->dropout = HALO_TAKE(&ppo->memory, halo_random, samples);
    ppo->shard_sums = HALO_TAKE(&ppo->memory, halo_ppo_sums, halo_shard_count(minibatch));
    if (!ppo->trainer || ppo->memory.failed || !halo_adam_init(&ppo->optimisers[0], 0, network->dade_at, 0) ||
        !halo_adam_init(&ppo->optimisers[1], network->dade_at, network->parameter_count - network->dade_at, 0))
        return halo_out_of_memory(message);
    return HALO_OK;
}

void halo_ppo_free(halo_ppo *ppo) {
    halo_darrl_trainer_free(ppo->trainer);
    halo_adam_free(&ppo->optimisers[0]);
    halo_adam_free(&ppo->optimisers[1]);
    halo_arena_free(&ppo->memory);
}

void halo_ppo_use_rmsprop(halo_ppo *ppo) {
    for (int i = 0; i < 2; i++) {
        ppo->optimisers[i].beta1 = 0;
        ppo->optimisers[i].beta2 = 0.99;
        ppo->optimisers[i].epsilon = 1e-5;
    }
}

halo_ppo_loss halo_ppo_loss_of(const halo_train_settings *settings, int actions, const float *log_std, int rows) {
    halo_ppo_loss loss = {.settings = settings, .actions = actions, .rows = rows};
    for (int a = 0; a < actions; a++) {
        loss.inverse_std[a] = expf(-log_std[a]);
        loss.log_std_sum += log_std[a];
    }
    return loss;
}

void halo_ppo_add_loss(const halo_ppo_loss *loss, const halo_experience *e, size_t sample,
                       const halo_darrl_heads *heads, int row, halo_ppo_sums *total) {
    const halo_train_settings *settings = loss->settings;
    const int actions = loss->actions;
    float z[HALO_MAX_THRUSTERS], log_density = -loss->log_std_sum;
    for (int a = 0; a < actions; a++) {
        z[a] = (e->actions[sample * actions + a] - heads->means[row * actions + a]) * loss->inverse_std[a];
        log_density -= 0.5F * z[a] * z[a];
    }
    const double log_ratio = log_density - e->log_probabilities[sample], ratio = exp(log_ratio);
    const double gain = ratio * e->advantages[sample];
    const double clipped_gain = clamp(ratio, 1 - settings->clip, 1 + settings->clip) * e->advantages[sample];
    const float d_log_density = clipped_gain < gain ? 0 : (float)(-gain / loss->rows);
    for (int a = 0; a < actions; a++) {
        heads->d_means[row * actions + a] = d_log_density * z[a] * loss->inverse_std[a];
        heads->d_log_std[a] += d_log_density * (z[a] * z[a] - 1) - (float)(settings->entropy / loss->rows);
    }
    const double miss = heads->values[row] - e->returns[sample];
    heads->d_values[row] = (float)(2 * value_weight * miss / loss->rows);

    total->policy_loss -= lesser(gain, clipped_gain);
    total->value_loss += miss * miss;
    total->divergence += ratio - 1 - log_ratio;
    total->clipped += fabs(ratio - 1) > settings->clip;
    total->rows++;
}

typedef struct {
    halo_ppo *ppo;
    const halo_experience *experience;
    const int *samples;
    halo_ppo_loss loss;
} minibatch;

static void shard_loss(void *context, halo_shard shard, const halo_darrl_heads *heads) {
    const minibatch *batch = context;
    halo_ppo_sums total = {0};
    for (int row = 0; row < shard.count; row++)
        halo_ppo_add_loss(&batch->loss, batch->experience, batch->samples[shard.first + row], heads, row, &total);
    batch->ppo->shard_sums[shard.index] = total;
}

static void add_shards(const halo_ppo *ppo, int rows, halo_ppo_sums *total) {
    for (int shard = 0; shard < halo_shard_count(rows); shard++) {
        const halo_ppo_sums *part = &ppo->shard_sums[shard];
        total->policy_loss += part->policy_loss;
        total->value_loss += part->value_loss;
        total->divergence += part->divergence;
        total->clipped += part->clipped;
        total->rows += part->rows;
    }
}

double halo_ppo_gradient(halo_ppo *ppo, const halo_experience *experience, const int *samples, int count,
                         bool with_encoder) {
    const float *log_std = ppo->parameters + ppo->network->log_std_at;
    minibatch batch = {ppo, experience, samples,
                       halo_ppo_loss_of(ppo->settings, ppo->network->actions, log_std, count)};
    halo_darrl_input input = experience->input;
    if (with_encoder) {
        input.features = NULL;
        input.dropout = ppo->network->dade.dropout > 0 ? ppo->dropout : NULL;
    }
    halo_darrl_gradient(ppo->trainer, ppo->parameters,
                        &(halo_darrl_minibatch){count, samples, input, shard_loss, &batch}, ppo->gradient);
    halo_ppo_sums total = {0};
    add_shards(ppo, count, &total);
    return (total.policy_loss + value_weight * total.value_loss) / count -
           ppo->settings->entropy * batch.loss.log_std_sum;
}

static double variance_of(const float *values, const int *samples, int count, double *mean) {
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++)
        sum += values[samples[i]];
    *mean = sum / count;
    for (int i = 0; i < count; i++)
        squares += square(values[samples[i]] - *mean);
    return squares / count;
}

/* Returns the share of the returns' variance that the critic explained. */
static double standardise_advantages(halo_experience *e, const int *samples, int count) {
    double mean;
    const double returns = variance_of(e->returns, samples, count, &mean);
    const double variance = variance_of(e->advantages, samples, count, &mean);
    for (int i = 0; i < count; i++)
        e->advantages[samples[i]] = halo_standardised(e->advantages[samples[i]], mean, variance);
    return 1 - variance / returns;
}

static double mean_std(const halo_ppo *ppo) {
    double sum = 0;
    for (int a = 0; a < ppo->network->actions; a++)
        sum += expf(ppo->parameters[ppo->network->log_std_at + a]);
    return sum / ppo->network->actions;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

/* By environment, then by decision, so that windows which share tokens come together. */
static void sort_along_histories(const halo_experience *e, int *samples, int count) {
    for (int i = 0; i < count; i++)
        samples[i] = samples[i] % e->stride * e->decisions + samples[i] / e->stride;
    qsort(samples, count, sizeof *samples, ascending);
    for (int i = 0; i < count; i++)
        samples[i] = samples[i] % e->decisions * e->stride + samples[i] / e->decisions;
}

/* Returns their number. */
static int list_samples(const halo_experience *e, int *samples) {
    const int count = e->decisions * e->environments;
    for (int i = 0; i < count; i++)
        samples[i] = i / e->environments * e->stride + i % e->environments;
    return count;
}

bool halo_ppo_epochs(halo_ppo *ppo, const halo_experience *experience, double learning_rate, halo_random random,
                     halo_ppo_step *step, void *context) {
    const halo_train_settings *settings = ppo->settings;
    const int count = list_samples(experience, ppo->order);
    const int ranks = halo_ranks_count(ppo->ranks), share = (settings->minibatch + ranks - 1) / ranks;
    ppo->optimisers[0].rate = ppo->optimisers[1].rate = learning_rate;
    for (int epoch = 0; epoch < settings->epochs; epoch++) {
        /* Until DADE's first step, the features kept from the rollout are exactly what it would give again. */
        const bool with_encoder = epoch >= settings->epochs - settings->encoder_epochs;
        halo_random_shuffle(&random, ppo->order, count);
        for (int i = 0; with_encoder && i < count; i++)
            ppo->dropout[ppo->order[i]] = (halo_random){halo_random_bits(&random)};
        for (int first = 0; first < count; first += share) {
            const int rows = count - first < share ? count - first : share;
            if (with_encoder && halo_dade_present(&ppo->network->dade))
                sort_along_histories(experience, ppo->order + first, rows);
            if (!step(context, ppo->order + first, rows, with_encoder))
                return false;
        }
    }
    return true;
}

void halo_ppo_report(const halo_ppo *ppo, const halo_ppo_sums *total, double *row) {
    row[HALO_CURVE_LEARNING_RATE] = ppo->optimisers[0].rate;
    row[HALO_CURVE_POLICY_LOSS] = total->policy_loss / total->rows;
    row[HALO_CURVE_VALUE_LOSS] = total->value_loss / total->rows;
    row[HALO_CURVE_APPROXIMATE_KL] = total->divergence / total->rows;
    row[HALO_CURVE_CLIP_FRACTION] = total->clipped / total->rows;
    row[HALO_CURVE_STD] = mean_std(ppo);
}

typedef struct {
    halo_ppo *ppo;
    const halo_experience *experience;
    halo_ppo_sums total;
} update;

static bool descend(void *context, const int *samples, int rows, bool with_encoder) {
    update *u = context;
    halo_ppo *ppo = u->ppo;
    halo_ppo_gradient(ppo, u->experience, samples, rows, with_encoder);
    add_shards(ppo, rows, &u->total);
    const size_t trained = with_encoder ? ppo->network->parameter_count : ppo->network->dade_at;
    return halo_ranks_average(ppo->ranks, ppo->gradient, trained) &&
           isfinite(halo_adam_step(ppo->optimisers, with_encoder ? 2 : 1, ppo->parameters, ppo->gradient,
                                   HALO_PPO_MAX_GRADIENT_NORM));
}

bool halo_ppo_update(halo_ppo *ppo, halo_experience *experience, double learning_rate, halo_random random,
                     double *row) {
    halo_advantages(experience, ppo->settings->gamma, ppo->settings->lambda);
    const int count = list_samples(experience, ppo->order);
    row[HALO_CURVE_EXPLAINED_VARIANCE] = standardise_advantages(experience, ppo->order, count);
    update u = {.ppo = ppo, .experience = experience};
    if (!halo_ppo_epochs(ppo, experience, learning_rate, random, descend, &u))
        return false;
    halo_ppo_report(ppo, &u.total, row);
    return true;
}
