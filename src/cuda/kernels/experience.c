/* learn/odarrl/rollout.h and ppo.h. Unless said, a thread has an environment. */
#include "cuda/kernels/kernels.h"

static void observe_sample(const halo_rollout_job *job, int environment, ptrdiff_t sample) {
    const halo_fleet *fleet = &job->rollout->fleet;
    halo_fleet_observe(fleet, environment, 1, job->seen.rows + sample * job->seen.width);
    job->seen.known[sample] = fleet->sorties[environment].decisions + 1;
}

HALO_KERNEL(rollout_scatter) { halo_rollout_scatter_one(job->rollout, i, job->random); }

/* Value j of the last rollout's newest tokens. */
HALO_KERNEL(rollout_carry) {
    const ptrdiff_t apart = (ptrdiff_t)job->seen.stride * job->seen.width;
    float *values = job->seen.rows + (ptrdiff_t)i * job->seen.width + j;
    for (ptrdiff_t decision = -HALO_PAST; decision < 0; decision++)
        values[decision * apart] = values[(decision + job->rollout->experience.decisions) * apart];
}

HALO_KERNEL(rollout_begin) {
    job->rollout->lanes[i].error = 0;
    job->samples[i] = i;
    observe_sample(job, i, i);
}

HALO_KERNEL(rollout_step) {
    halo_rollout *rollout = job->rollout;
    const int sample = job->samples[i], next = sample + job->seen.stride;
    float means[HALO_MAX_THRUSTERS], commands[HALO_MAX_THRUSTERS];
    halo_get_row(job->means, i, rollout->policy->observer.thrusters, means);
    halo_get_row(job->commands, i, rollout->policy->observer.thrusters, commands);
    halo_rollout_explore(rollout, i, sample, means, commands);
    halo_outcome outcome;
    halo_fleet_step(&rollout->fleet, i, 1, commands, &outcome);
    const bool ended = outcome.ending != HALO_RUNNING;
    observe_sample(job, i, ended ? next + job->seen.finals : next);
    rollout->experience.rewards[sample] = halo_rollout_count(rollout, i, &outcome);
    job->endings[sample] = (uint8_t)outcome.ending;
    if (ended)
        observe_sample(job, i, next);
    job->samples[i] = next;
}

static void add_moments(double sums[2], double value) {
    sums[0] += value;
    sums[1] += value * value;
}

/* Once the states in which episodes were cut short have their values. */
HALO_KERNEL(advantages) {
    const halo_scenario *scenario = job->rollout->fleet.scenario;
    halo_experience e = job->rollout->experience;
    e.environments = 1;
    e.values += i, e.rewards += i, e.ended += i, e.advantages += i, e.returns += i;
    for (int s = 0; s < e.decisions * e.stride; s += e.stride) {
        const halo_ending ending = job->endings[s + i];
        const double later = halo_is_truncation(ending) ? e.values[s + e.stride + job->seen.finals] : 0;
        e.rewards[s] = halo_learnt_reward(scenario, e.rewards[s], ending, later);
        e.ended[s] = ending != HALO_RUNNING;
    }
    halo_advantages(&e, scenario->train.gamma, scenario->train.lambda);
    halo_moments moments = {0};
    for (int s = 0; s < e.decisions * e.stride; s += e.stride) {
        add_moments(moments.advantages, e.advantages[s]);
        add_moments(moments.returns, e.returns[s]);
    }
    job->moments[i] = moments;
}

/* A thread for each sample. */
HALO_KERNEL(standardise) {
    float *advantage = &job->rollout->experience.advantages[i];
    *advantage = halo_standardised(*advantage, job->mean, job->variance);
}

/* A thread for each row of a minibatch. */
HALO_KERNEL(loss) {
    const halo_policy *policy = job->rollout->policy;
    const int actions = policy->residual.actions;
    const halo_ppo_loss loss = halo_ppo_loss_of(&job->rollout->fleet.scenario->train, actions,
                                                policy->residual_parameters + policy->residual.log_std_at, job->rows);
    float means[HALO_MAX_THRUSTERS], d_means[HALO_MAX_THRUSTERS], terms[HALO_LOSS_SUMS + HALO_MAX_THRUSTERS] = {0};
    halo_get_row(job->means, i, actions, means);
    const halo_darrl_heads heads = {means, job->values.at + i, d_means, job->d_values.at + i, terms + HALO_LOSS_SUMS};
    union {
        halo_ppo_sums named;
        double at[HALO_LOSS_SUMS];
    } sums = {.at = {0}};
    halo_ppo_add_loss(&loss, &job->rollout->experience, job->samples[i], &heads, 0, &sums.named);
    for (int k = 0; k < HALO_LOSS_SUMS; k++)
        terms[k] = (float)sums.at[k];
    halo_set_row(job->d_means, i, actions, d_means);
    halo_set_row(job->terms, i, HALO_LOSS_SUMS + actions, terms);
}
