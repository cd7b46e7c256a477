/* The update of soft actor-critic (Haarnoja et al. 2018) and of DDPG (Lillicrap et al. 2016), in Stable-Baselines3's
 * order. DDPG is SAC with one critic, a target actor, and neither noise nor entropy in the update. Results are
 * bit-identical at any thread count. */
#ifndef HALO_LEARN_OFF_POLICY_LEARNER_H
#define HALO_LEARN_OFF_POLICY_LEARNER_H

#include "layers/actor.h"
#include "learn/off_policy/replay_buffer.h"
#include "nn/adam.h"
#include "sim/keys/learner_settings.h"

typedef enum { HALO_SAC, HALO_DDPG } halo_algorithm;

/* A network's activations and their derivatives, with a row for each of the minibatch's. */
typedef struct {
    float *hidden, *d_hidden, *output, *d_output;
} halo_activations;

typedef struct {
    const halo_learner_settings *settings;
    bool soft; /* SAC */
    int observations, actions, critics;
    halo_mlp actor;  /* gives the means and then, if soft, the logarithms of the deviations */
    halo_mlp critic; /* reads [action | observation] */

    /* The parameters are each critic's, the actor's, and the logarithm of the temperature. */
    size_t critic_size, actor_at, temperature_at, parameter_count;
    float *parameters, *targets, *gradient;
    halo_adam critic_optimiser, actor_optimiser;

    /* The minibatch. */
    float *frames;
    float *trial;                /* [action | observation], the action being the actor's */
    float *noise, *deviations;   /* [actions], behind that action */
    float *log_densities;        /* of that action */
    float *wanted;               /* what the critics should give */
    float *losses;               /* each row's */
    float *d_actions, *d_chosen; /* [actions]: of the loss, by row and by place among one critic's rows */
    int *least;                  /* which critic gave the lower value */
    halo_activations of_actor, of_critics[2];
    halo_arena memory;
} halo_learner;

typedef struct {
    double critic, actor, temperature;
} halo_losses;

/* The shape of the deterministic actor that training leaves. */
halo_mlp halo_actor_shape(const halo_learner_settings *settings, int observations, int actions);

/* False when out of memory. Free it either way. */
bool halo_learner_init(halo_learner *learner, halo_algorithm algorithm, const halo_learner_settings *settings,
                       int observations, int actions, halo_random random);
void halo_learner_free(halo_learner *learner);

double halo_learner_temperature(const halo_learner *learner);
/* Copies the actor without its noise to one of halo_actor_shape. */
void halo_learner_export(const halo_learner *learner, const halo_actor *actor);
/* The reverse, for SAC: its noise then has this deviation whatever it sees. */
void halo_learner_import(halo_learner *learner, const halo_actor *actor, double deviation);
/* Acts with exploration noise, after `frames` frames. It overwrites the minibatch. */
void halo_learner_explore(halo_learner *learner, int rows, const float *observations, double frames, halo_random random,
                          float *actions);

/* The two halves of an update. Each fills its part of the gradient and of `losses`; the first draws the minibatch.
 * Every thread of a team calls them, or one thread outside any. */
void halo_learner_critic_gradient(halo_learner *learner, const halo_replay_buffer *replay, halo_random random,
                                  halo_losses *losses);
void halo_learner_actor_gradient(halo_learner *learner, halo_random random, halo_losses *losses);

/* One gradient step of everything, at this share of the learning rates. False if it went non-finite. */
bool halo_learner_update(halo_learner *learner, const halo_replay_buffer *replay, double rate_share, halo_random random,
                         halo_losses *losses);

#endif
