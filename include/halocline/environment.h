/* Batches of a scenario's episodes, for a learner of your own. docs/python.md gives each task's observation and reward.
 *
 *     halo_environment_reset(batch, &seed, NULL, observations, &message);
 *     for (;;) halo_environment_step(batch, commands, &outputs, &message);
 *
 * Episodes come from the scenario's training stream, so evaluation meets none of them. They depend on neither the
 * threads nor the size of the batch. One thread at a time may use a batch. */
#ifndef HALOCLINE_ENVIRONMENT_H
#define HALOCLINE_ENVIRONMENT_H

#include "halocline/halocline.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HALO_MAX_ENVIRONMENTS = 65536, HALO_MAX_STEPS_PER_DECISION = 1000 };

typedef struct {
    int observations, commands; /* numbers in a row of each */
    int steps_per_decision;     /* the default */
    double step;                /* s of a physics step */
} halo_environment_shape;

HALO_API halo_environment_shape halo_environment_shape_of(const halo_scenario *scenario);

/* What was assumed or changed as the scenario was loaded, which a run would give as its notes; NULL past the last. */
HALO_API const char *halo_environment_note(const halo_scenario *scenario, int index);

/* Zero means the default. */
typedef struct {
    int count;              /* of environments; default: 1 */
    int steps_per_decision; /* physics steps for which a command is held */
    int threads;            /* default: one a core, in a batch large enough to gain by that */
    /* A reward is by default 1 / (1 + cost). That is positive, so failing is no way to escape the costs to come. Raw
     * rewards are those of the `reward` keys on a route, and the negative cost in the other tasks. */
    bool raw_rewards;
} halo_environment_options;

typedef struct halo_environment_batch halo_environment_batch;

/* The scenario must outlive the batch. `options` may be NULL. */
HALO_API halo_status halo_environment_create(const halo_scenario *scenario, const halo_environment_options *options,
                                             halo_environment_batch **batch, halo_message *message);
HALO_API void halo_environment_free(halo_environment_batch *batch);

/* Starts a new episode in each environment that is `chosen`, and writes only their rows of `observations`; NULL
 * chooses all, as the first call must. With a `seed`, environment i starts its stream of episodes again from
 * *seed + i. With NULL, each carries on with its own, which was at first seeded with i. */
HALO_API halo_status halo_environment_reset(halo_environment_batch *batch, const uint64_t *seed, const bool *chosen,
                                            float *observations, halo_message *message);

/* The caller's arrays, with a row for each environment. */
typedef struct {
    float *observations;
    float *rewards;
    bool *terminated; /* the vehicle failed */
    bool *truncated;  /* the time or the route ran out, so a learner should not count the reward to come as lost */
    uint8_t *endings; /* 0 while the episode runs; see halo_environment_ending */
} halo_environment_outputs;

/* Holds commands[environment][thruster], clipped to [-1, 1], for one decision. An environment whose episode ended in
 * the step before, and was not reset, ignores them: it starts its next episode, with a reward of zero. */
HALO_API halo_status halo_environment_step(halo_environment_batch *batch, const float *commands,
                                           const halo_environment_outputs *outputs, halo_message *message);

/* An ending's name in episodes.csv, such as "goal" or "off_route"; NULL past the last. */
HALO_API const char *halo_environment_ending(int ending);

/* Where a vehicle really is, whatever its sensors show. */
typedef struct {
    double time;                  /* s since the episode began */
    double position[3];           /* world */
    double euler[3];              /* roll, pitch, yaw */
    double velocity[6];           /* u, v, w, p, q, r: body axes, over ground */
    double reference_position[3]; /* of the route's nearest point, or the setpoint. A glider's has only its depth */
    double reference_euler[3];    /* not wrapped */
    double reference_velocity[3]; /* world */
    double clearance;             /* m to the nearest obstacle after the last step; infinite if there is none */
} halo_truth;

/* After a reset or a step: each environment's truth, and what a controller is shown of it. Either array may be NULL.
 * The measurements' routes live as long as the batch. */
HALO_API void halo_environment_read(const halo_environment_batch *batch, halo_truth *truths,
                                    halo_measurement *measurements);

/* The environment's observations, from measurements of the same scenario and commands[count][thruster] held before
 * them. With these, a policy that was trained in the environment flies as a controller. */
HALO_API void halo_environment_observe(const halo_scenario *scenario, int count, const halo_measurement *measurements,
                                       const double *commands, float *observations);

/* references[count][time_count]: where each vehicle should be, so many seconds ahead of its route's nearest point.
 * A task without a route extrapolates its setpoint. */
HALO_API void halo_environment_look_ahead(int count, const halo_measurement *measurements, int time_count,
                                          const double *seconds, halo_reference *references);

/* A loaded controller's callbacks, to fly it in an environment or inside a controller of your own. */
HALO_API const halo_controller_callbacks *halo_controller_callbacks_of(const halo_controller *controller);

#ifdef __cplusplus
}
#endif

#endif
