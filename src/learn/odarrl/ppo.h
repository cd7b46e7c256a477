/* Proximal policy optimisation with generalised advantage estimation: ODARRL's equations (29) to (35). It knows nothing
 * of vehicles: it learns from whatever experience it is given. */
#ifndef HALO_LEARN_ODARRL_PPO_H
#define HALO_LEARN_ODARRL_PPO_H

#include "base/ranks.h"
#include "learn/curve.h"
#include "nn/adam.h"
#include "nn/darrl_trainer.h"
#include "sim/scenario.h"

/* Arrays lie as [decision][environment], with `stride` entries to a decision; those past `environments` are unused. */
typedef struct {
    int environments, stride, decisions;
    halo_darrl_input input; /* with histories and the features that they gave, if there is an encoder */
    float *actions;         /* as sampled, before any scaling */
    float *log_probabilities;
    float *values;  /* with one decision more, for the state that the rollout stopped in */
    float *rewards; /* an episode's last includes the discounted value of what would have followed */
    bool *ended;
    float *advantages, *returns; /* filled by halo_advantages */
} halo_experience;

/* (32) and (33). */
void halo_advantages(halo_experience *experience, double gamma, double lambda);

/* Draws from the Gaussian and returns the log density, less its constant. */
float halo_gaussian_sample(int count, const float *mean, const float *log_std, halo_random *random, float *action);

/* Over the rows of a shard, a minibatch or an iteration. */
typedef struct {
    double policy_loss, value_loss, divergence, clipped, rows;
} halo_ppo_sums;

typedef struct {
    const halo_train_settings *settings;
    const halo_darrl *network;
    float *parameters;
    halo_adam optimisers[2]; /* of all but DADE, and of DADE, which takes fewer steps */
    halo_darrl_trainer *trainer;
    float *gradient;
    int *order;
    halo_random *dropout;
    halo_ppo_sums *shard_sums;
    halo_ranks *ranks; /* or NULL. Each gives its share of a minibatch, and their gradients are averaged */
    halo_arena memory;
} halo_ppo;

/* For experience of up to `samples` entries. Free it whatever the status. */
halo_status halo_ppo_init(halo_ppo *ppo, const halo_train_settings *settings, const halo_darrl *network,
                          float *parameters, int samples, halo_message *message);
void halo_ppo_free(halo_ppo *ppo);
/* With one epoch of one minibatch the ratio is 1, and the gradient is A2C's (Mnih et al. 2016). This gives it A2C's
 * optimiser too: RMSprop, with the mean square corrected for its start at zero. */
void halo_ppo_use_rmsprop(halo_ppo *ppo);

/* Leaves the gradient of (35) over those samples in ppo->gradient, and returns the loss. */
double halo_ppo_gradient(halo_ppo *ppo, const halo_experience *experience, const int *samples, int count,
                         bool with_encoder);

/* All the epochs of one iteration. Fills the train/ columns of a curve's row. False if a gradient was not finite, or
 * another rank has failed. */
bool halo_ppo_update(halo_ppo *ppo, halo_experience *experience, double learning_rate, halo_random random, double *row);

/* ---- The parts of an update that a GPU shares */

#define HALO_PPO_MAX_GRADIENT_NORM 1

/* What the rows of a minibatch have in common. */
typedef struct {
    const halo_train_settings *settings;
    int actions, rows;
    float inverse_std[HALO_MAX_THRUSTERS], log_std_sum;
} halo_ppo_loss;

halo_ppo_loss halo_ppo_loss_of(const halo_train_settings *settings, int actions, const float *log_std, int rows);
/* One sample's part of (35), where it is that row of `heads`. */
void halo_ppo_add_loss(const halo_ppo_loss *loss, const halo_experience *experience, size_t sample,
                       const halo_darrl_heads *heads, int row, halo_ppo_sums *total);

static inline float halo_standardised(float advantage, double mean, double variance) {
    return (float)((advantage - mean) / (sqrt(variance) + 1e-8));
}

/* Learns from one minibatch. False ends the epochs. */
typedef bool halo_ppo_step(void *context, const int *samples, int rows, bool with_encoder);

/* Deals out the minibatches of every epoch, and draws their dropout. */
bool halo_ppo_epochs(halo_ppo *ppo, const halo_experience *experience, double learning_rate, halo_random random,
                     halo_ppo_step *step, void *context);
/* Fills the train/ columns of a curve's row, but for the explained variance. */
void halo_ppo_report(const halo_ppo *ppo, const halo_ppo_sums *total, double *row);

#endif
