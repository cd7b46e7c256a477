#include "learn/odarrl/rollout.h"

#include "base/status.h"

#include <omp.h>
#include <string.h>

enum { PAST = HALO_DADE_MAX_WINDOW - 1 };

typedef halo_rollout_lane lane;

static size_t width_of(const halo_rollout *r) { return halo_observation_width(r->policy->observer.thrusters); }

/* An environment's tokens lie on a tape of its own: PAST from before the rollout, then one for each decision. */
static float *token_at(const halo_rollout *r, int environment, int decision) {
    const size_t length = PAST + r->experience.decisions + 1;
    return r->tapes + (environment * length + PAST + decision) * r->policy->residual.dade.token_width;
}

halo_status halo_rollout_init(halo_rollout *r, const halo_scenario *scenario, const halo_policy *policy,
                              halo_random random, halo_message *message) {
    const halo_train_settings *train = &scenario->train;
    const int stride = halo_batch_padded(train->environments);
    const size_t samples = (size_t)stride * (train->rollout + 1);
    *r = (halo_rollout){.policy = policy,
                        .threads = omp_get_max_threads(),
                        .group = halo_environments_group(train->environments, HALO_MAX_GROUP)};
    halo_arena *memory = &r->memory;
    HALO_TRY(halo_environments_create(&r->environments, scenario, train->environments, train->survey_share, random,
                                      memory, message));
    r->fleet = (halo_fleet){scenario, policy, r->environments.batch, HALO_TAKE(memory, halo_sortie, stride)};
    r->rows = HALO_TAKE(memory, float, samples *width_of(r));
    r->features = HALO_TAKE(memory, float, samples *HALO_DADE_FEATURES);
    r->tapes = HALO_TAKE(memory, float, (samples + (size_t)stride * PAST) * policy->residual.dade.token_width);
    r->histories = HALO_TAKE(memory, halo_history, samples);
    r->lanes = HALO_TAKE(memory, lane, stride);
    r->scratch_floats = halo_policy_scratch_floats(policy, r->group);
    r->scratch = HALO_TAKE(memory, float, r->scratch_floats * r->threads);
    r->experience = (halo_experience){
        .environments = train->environments,
        .stride = stride,
        .decisions = train->rollout,
        .input = {.rows = r->rows, .stride = (int)width_of(r), .histories = r->histories, .features = r->features},
        .actions = HALO_TAKE(memory, float, samples * policy->observer.thrusters),
        .log_probabilities = HALO_TAKE(memory, float, samples),
        .values = HALO_TAKE(memory, float, samples),
        .rewards = HALO_TAKE(memory, float, samples),
        .ended = HALO_TAKE(memory, bool, samples),
        .advantages = HALO_TAKE(memory, float, samples),
        .returns = HALO_TAKE(memory, float, samples),
    };
    return memory->failed ? halo_out_of_memory(message) : HALO_OK;
}

void halo_rollout_scatter_one(halo_rollout *r, int environment, halo_random random) {
    r->lanes[environment] = (lane){0};
    halo_environments_scatter(&r->environments, environment, random, &r->fleet.sorties[environment].episode);
    halo_fleet_begin(&r->fleet, environment, &r->environments.streams[environment]);
}

void halo_rollout_scatter(halo_rollout *r, halo_random random) {
    for (int i = 0; i < r->environments.count; i++)
        halo_rollout_scatter_one(r, i, random);
}

/* The environments that one thread flies. */
typedef struct {
    halo_rollout *rollout;
    int first, count;
    float *scratch;
} group;

static size_t sample_of(const group *g, int decision) {
    return (size_t)decision * g->rollout->experience.stride + g->first;
}

static void observe_group(const group *g, int decision) {
    halo_rollout *r = g->rollout;
    const size_t sample = sample_of(g, decision);
    halo_fleet_observe(&r->fleet, g->first, g->count, r->rows + sample * width_of(r));
    for (int i = 0; i < g->count; i++) {
        float *token = token_at(r, g->first + i, decision);
        memcpy(token, r->rows + (sample + i) * width_of(r), r->policy->residual.dade.token_width * sizeof *token);
        r->histories[sample + i] = (halo_history){token, r->fleet.sorties[g->first + i].decisions + 1};
    }
}

/* Stores the values and features of `count` samples; `means` may be NULL. */
static void run_network(const group *g, size_t sample, int count, float *means) {
    halo_rollout *r = g->rollout;
    const halo_darrl_input input = {
        .rows = r->rows + sample * width_of(r), .stride = (int)width_of(r), .histories = r->histories + sample};
    halo_darrl_output output = {.values = r->experience.values + sample,
                                .features = r->features + sample * HALO_DADE_FEATURES};
    output.means = means;
    halo_darrl_forward(&r->policy->residual, r->policy->residual_parameters, r->policy->prepared, count, &input,
                       &output, g->scratch);
}

void halo_rollout_explore(halo_rollout *r, int environment, size_t sample, const float *means, float *commands) {
    const halo_policy *policy = r->policy;
    const int thrusters = policy->observer.thrusters;
    const float *log_std = policy->residual_parameters + policy->residual.log_std_at;
    float *action = r->experience.actions + sample * thrusters;
    r->experience.log_probabilities[sample] =
        halo_gaussian_sample(thrusters, means, log_std, &r->environments.streams[environment], action);
    for (int t = 0; t < thrusters; t++)
        commands[t] += policy->residual_scale[t] * action[t];
}

static void decide(const group *g, int decision, float *commands) {
    halo_rollout *r = g->rollout;
    const halo_policy *policy = r->policy;
    const size_t sample = sample_of(g, decision), thrusters = policy->observer.thrusters;
    float means[HALO_MAX_GROUP * HALO_MAX_THRUSTERS];
    run_network(g, sample, g->count, means);
    halo_policy_base(policy, g->count, r->rows + sample * width_of(r), commands, g->scratch);
    for (int i = 0; i < g->count; i++)
        halo_rollout_explore(r, g->first + i, sample + i, means + i * thrusters, commands + i * thrusters);
}

static double value_after(const group *g, halo_ending ending, size_t next_sample) {
    if (!halo_is_truncation(ending))
        return 0;
    run_network(g, next_sample, 1, NULL);
    return g->rollout->experience.values[next_sample];
}

static void end_episode(halo_rollout *r, int environment, halo_ending ending) {
    lane *l = &r->lanes[environment];
    halo_sortie *sortie = &r->fleet.sorties[environment];
    l->ended.count++;
    l->ended.reward += l->reward;
    l->ended.decisions += sortie->decisions;
    l->ended.successes += !halo_is_failure(ending);
    l->went_non_finite |= ending == HALO_END_NOT_FINITE;
    l->reward = 0;
    halo_environments_restart(&r->environments, environment, &sortie->episode);
    halo_fleet_begin(&r->fleet, environment, &r->environments.streams[environment]);
}

float halo_rollout_count(halo_rollout *r, int environment, const halo_outcome *outcome) {
    const float reward = halo_fleet_reward(&r->fleet, environment, outcome);
    r->lanes[environment].reward += reward;
    r->lanes[environment].error += outcome->error;
    if (outcome->ending != HALO_RUNNING)
        end_episode(r, environment, outcome->ending);
    return reward;
}

static void step_group(const group *g, int decision) {
    halo_rollout *r = g->rollout;
    float commands[HALO_MAX_GROUP * HALO_MAX_THRUSTERS] = {0};
    halo_outcome outcomes[HALO_MAX_GROUP];
    decide(g, decision, commands);
    halo_fleet_step(&r->fleet, g->first, g->count, commands, outcomes);
    observe_group(g, decision + 1);
    bool restarted = false;
    for (int i = 0; i < g->count; i++) {
        const size_t sample = sample_of(g, decision) + i;
        const double later = value_after(g, outcomes[i].ending, sample + r->experience.stride);
        const float reward = halo_rollout_count(r, g->first + i, &outcomes[i]);
        r->experience.rewards[sample] = halo_learnt_reward(r->fleet.scenario, reward, outcomes[i].ending, later);
        restarted |= r->experience.ended[sample] = outcomes[i].ending != HALO_RUNNING;
    }
    if (restarted)
        observe_group(g, decision + 1);
}

static void collect_group(const group *g) {
    halo_rollout *r = g->rollout;
    const int decisions = r->experience.decisions;
    for (int i = g->first; i < g->first + g->count; i++) {
        memmove(token_at(r, i, -PAST), token_at(r, i, decisions - PAST),
                sizeof(float) * PAST * r->policy->residual.dade.token_width);
        r->lanes[i].error = 0;
    }
    observe_group(g, 0);
    for (int decision = 0; decision < decisions; decision++)
        step_group(g, decision);
    run_network(g, sample_of(g, decisions), g->count, NULL);
}

bool halo_rollout_collect(halo_rollout *r, double *row) {
    const int count = r->environments.count;
    halo_darrl_prepare(&r->policy->residual, r->policy->residual_parameters, r->policy->prepared);
#pragma omp parallel for schedule(dynamic) \
    num_threads(omp_get_max_threads() < r->threads ? omp_get_max_threads() : r->threads)
    for (int first = 0; first < count; first += r->group)
        collect_group(&(group){r, first, count - first < r->group ? count - first : r->group,
                               r->scratch + r->scratch_floats * omp_get_thread_num()});
    return halo_rollout_report(r, row);
}

bool halo_rollout_report(const halo_rollout *r, double *row) {
    const int count = r->environments.count;
    lane total = {0};
    for (const lane *l = r->lanes; l < r->lanes + count; l++) {
        total.error += l->error;
        total.ended.count += l->ended.count;
        total.ended.reward += l->ended.reward;
        total.ended.decisions += l->ended.decisions;
        total.ended.successes += l->ended.successes;
        total.went_non_finite |= l->went_non_finite;
    }
    row[HALO_CURVE_MEAN_ERROR] = total.error / ((double)count * r->experience.decisions);
    if (total.ended.count > 0) {
        row[HALO_CURVE_EPISODE_REWARD] = total.ended.reward / total.ended.count;
        row[HALO_CURVE_EPISODE_LENGTH] = total.ended.decisions / total.ended.count;
        row[HALO_CURVE_SUCCESS_RATE] = total.ended.successes / total.ended.count;
    }
    return !total.went_non_finite;
}
