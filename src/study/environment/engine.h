/* What flies a batch of environments: the vector simulator along routes, and a flight each in the other tasks. */
#ifndef HALO_STUDY_ENVIRONMENT_ENGINE_H
#define HALO_STUDY_ENVIRONMENT_ENGINE_H

#include "halocline/environment.h"
#include "sim/batch.h"

/* A thread takes this many neighbouring environments at a time, or the last few. */
enum { HALO_ENVIRONMENT_GROUP = 2 * HALO_MAX_BATCH };

/* Calls with a `first` and a `count` are for one group, and their arrays start at its first environment. */
typedef struct {
    halo_status (*create)(halo_environment_batch *batch, halo_message *message);
    /* Begins the next episode of the environment's stream. */
    halo_status (*start)(halo_environment_batch *batch, int environment, halo_message *message);
    /* Outcomes have room for a whole group, and their rewards are raw. Those of an environment that has ended mean
     * nothing. */
    void (*step)(halo_environment_batch *batch, int first, int count, const float *commands, halo_outcome *outcomes);
    /* Observations have room for a whole group. */
    void (*observe)(const halo_environment_batch *batch, int first, int count, float *observations);
    void (*read)(const halo_environment_batch *batch, int first, int count, halo_truth *truths,
                 halo_measurement *measurements);
} halo_environment_engine;

struct halo_environment_batch {
    const halo_scenario *scenario;
    const halo_environment_engine *engine;
    halo_environment_shape shape; /* with the steps for a decision that were asked for */
    int count, threads;
    bool raw_rewards, started;
    double flawless, cost_unit; /* a decision costs (flawless - its raw reward) / cost_unit; `create` sets them */
    halo_random *streams;       /* of each environment's episodes; the engine's `create` provides them */
    bool *ended;
    void *own; /* the engine's */
    halo_arena memory;
};

extern const halo_environment_engine halo_route_engine, halo_flight_engine;

#endif
