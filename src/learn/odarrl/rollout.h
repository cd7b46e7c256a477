/* Flies the residual policy with exploration noise, and keeps the experience for PPO. */
#ifndef HALO_LEARN_ODARRL_ROLLOUT_H
#define HALO_LEARN_ODARRL_ROLLOUT_H

#include "learn/odarrl/fleet.h"
#include "learn/odarrl/ppo.h"
#include "sim/environments.h"

enum { HALO_MAX_ROLLOUT = 1 << 22 }; /* decisions, over all environments */

/* Sums over the episodes that ended. */
typedef struct {
    double count, reward, decisions, successes;
} halo_episode_sums;

/* One environment's running totals. */
typedef struct {
    double reward, error;
    halo_episode_sums ended;
    bool went_non_finite;
} halo_rollout_lane;

typedef struct {
    const halo_policy *policy;
    halo_environments environments;
    halo_fleet fleet;
    halo_experience experience;
    int threads; /* the most that it has scratch for */
    int group;   /* environments that a thread takes at a time */
    float *rows, *features, *tapes;
    halo_history *histories;
    halo_rollout_lane *lanes;
    float *scratch;
    size_t scratch_floats; /* for each thread */
    halo_arena memory;
} halo_rollout;

/* Sized by scenario->train. Free `memory` whatever the status. */
halo_status halo_rollout_init(halo_rollout *rollout, const halo_scenario *scenario, const halo_policy *policy,
                              halo_random random, halo_message *message);

/* Starts every environment afresh, anywhere along a route. What follows depends only on `random` and the policy. */
void halo_rollout_scatter(halo_rollout *rollout, halo_random random);

/* Fills the experience, and the rollout/ columns of a curve's row: the error over this rollout, the rest over the
 * episodes since the last scatter. False if an environment went non-finite. */
bool halo_rollout_collect(halo_rollout *rollout, double *row);

/* ---- The parts of a rollout that a GPU shares */

void halo_rollout_scatter_one(halo_rollout *rollout, int environment, halo_random random);
/* Draws a sample's action about the means, and adds it to the base policy's commands. */
void halo_rollout_explore(halo_rollout *rollout, int environment, size_t sample, const float *means, float *commands);
/* Counts a decision, once the state that it led to has been observed, and returns its reward. If that ended the
 * episode, the next is started. */
float halo_rollout_count(halo_rollout *rollout, int environment, const halo_outcome *outcome);
/* The end of halo_rollout_collect. */
bool halo_rollout_report(const halo_rollout *rollout, double *row);

/* The goal is out of the policy's sight, so reaching it is a truncation like the time limit. */
static inline bool halo_is_truncation(halo_ending ending) { return ending != HALO_RUNNING && !halo_is_failure(ending); }

#endif
