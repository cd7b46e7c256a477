/* What an off-policy learner trains on: several copies of a problem, which it steps together. */
#ifndef HALO_LEARN_OFF_POLICY_ENVIRONMENT_H
#define HALO_LEARN_OFF_POLICY_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

#include "halocline/status.h"
#include "math/random.h"

typedef struct {
    double reward;
    bool terminated; /* nothing follows: the value of what comes next is zero */
    bool truncated;  /* cut short: what would have followed still counts */
    double error;    /* m from a route, if there is one */
} halo_feedback;

/* Each copy has a state of its own, and `step` may be called from several threads at once. An episode must depend only
 * on the stream given to `reset` and on its actions: a resumed run flies it again up to where it stood. Observations
 * should be of order 1. */
typedef struct {
    int observations, actions;
    int longest; /* decisions, after which the learner truncates an episode */
    const void *context;
    size_t state_size;
    /* `state` comes zeroed. */
    halo_status (*reset)(const void *context, void *state, halo_random random, float *observation,
                         halo_message *message);
    /* Each action is in [-1, 1]. It writes the observation even when the episode ends. */
    halo_feedback (*step)(const void *context, void *state, const float *action, float *observation);
    /* May be NULL. Frees what a state holds, which may be all zeros. */
    void (*release)(const void *context, void *state);
} halo_environment;

#endif
