/* Trains an actor by SAC or DDPG, with progress, checkpoints and a controller file. */
#ifndef HALO_LEARN_OFF_POLICY_OFF_POLICY_H
#define HALO_LEARN_OFF_POLICY_OFF_POLICY_H

#include "base/meter.h"
#include "layers/actor.h"
#include "learn/checkpoint.h"
#include "learn/curve.h"
#include "learn/off_policy/environment.h"
#include "learn/off_policy/learner.h"

/* For SAC as one stage in the training of a policy that follows a route. */
typedef struct {
    halo_actor actor;                  /* where training begins, and where it leaves its result */
    double deviation;                  /* of the first exploration, before tanh */
    const halo_contents *contents;     /* what checkpoints hold of the policy, that actor included */
    int stage;                         /* of the curve's new rows; their frames go on from those of earlier stages */
    halo_replay_buffer demonstrations; /* may be empty; they are the first experience, and count as no frames */
    int first_updates;                 /* on those */
} halo_off_policy_start;

typedef struct {
    halo_algorithm algorithm;
    const halo_learner_settings *settings;
    halo_environment environment;
    /* May be NULL. It is given the environment's context and the actor as it stands at each checkpoint, and finds a
     * cost on tuning episodes. The controller file then gets the actor of least cost, not the last. */
    halo_status (*judge)(const void *context, const halo_actor *actor, double *cost, halo_message *message);
    const halo_scenario *scenario; /* gives the seed, and goes into the files */
    const char *kind;              /* of controller, in the files */
    const char *folder;
    bool resume;
    const halo_off_policy_start *start; /* NULL for an untrained actor */
} halo_off_policy_job;

/* Writes progress.csv and HALO_CHECKPOINT_FILE as it goes, and without a `start` HALO_CONTROLLER_FILE at the end. It
 * reports to the meter's present activity. It adds to `curve`, or replaces it on resuming; that is the caller's to free
 * whatever the status. */
halo_status halo_off_policy_train(const halo_off_policy_job *job, halo_curve *curve, halo_meter *meter,
                                  halo_message *message);

/* The actor in either file. `settings` are those of file->trained_for. */
halo_status halo_actor_read(const halo_controller_file *file, const halo_learner_settings *settings, int observations,
                            int actions, halo_arena *memory, halo_actor *actor, halo_message *message);

#endif
