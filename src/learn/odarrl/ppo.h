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

typedef struct {
    const halo_train_settings *settings;
    const halo_darrl *network;
    float *parameters;
    halo_adam optimisers[2]; /* of all but DADE, and of DADE, which takes fewer steps */
    halo_darrl_trainer *trainer;
    float *gradient;
    int *order;
    halo_random *dropout;
    struct halo_ppo_sums *shard_sums;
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

#endif
