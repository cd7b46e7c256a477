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

typedef struct {
    const halo_policy *policy;
    halo_environments environments;
    halo_fleet fleet;
    halo_experience experience;
    int threads; /* the most that it has scratch for */
    int group;   /* environments that a thread takes at a time */
    float *rows, *features, *tapes;
    halo_history *histories;
    struct halo_rollout_lane *lanes;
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

#endif
