/* Environments of the task `track`, with the batch's own observation and reward. */
#include "base/status.h"
#include "control/observation.h"
#include "sim/belief.h"
#include "sim/environments.h"
#include "sim/task.h"
#include "study/environment/engine.h"
#include "study/environment/view.h"

#include <string.h>

enum { GROUP = HALO_ENVIRONMENT_GROUP };

/* An environment whose measurements depend on its past. */
typedef struct {
    halo_belief belief;
    halo_measurement measurement;
    double commands[HALO_MAX_THRUSTERS];
} watched;

typedef struct {
    halo_environments environments;
    halo_episode *episodes;
    int *steps;
    watched *watched; /* NULL if the present state tells all, so that whole blocks are observed at once */
} routes;

static halo_status create(halo_environment_batch *batch, halo_message *message) {
    const halo_scenario *scenario = batch->scenario;
    routes *own = batch->own = HALO_TAKE(&batch->memory, routes, 1);
    if (!own)
        return halo_out_of_memory(message);
    HALO_TRY(halo_environments_create(&own->environments, scenario, batch->count, scenario->train.survey_share,
                                      halo_stream_random(scenario, HALO_STREAM_TRAINING), &batch->memory, message));
    const int steps = batch->shape.steps_per_decision;
    batch->flawless = scenario->reward.progress * scenario->speed * scenario->step * steps;
    batch->cost_unit = batch->flawless > 0 ? batch->flawless : steps;
    batch->streams = own->environments.streams;
    own->episodes = HALO_TAKE(&batch->memory, halo_episode, batch->count);
    own->steps = HALO_TAKE(&batch->memory, int, batch->count);
    if (!halo_sensors_are_exact(&scenario->sensors) || scenario->fault.detection == HALO_DETECT_THRESHOLD)
        own->watched = HALO_TAKE(&batch->memory, watched, batch->count);
    return batch->memory.failed ? halo_out_of_memory(message) : HALO_OK;
}

static void measure_exactly(const halo_environment_batch *batch, int environment, const halo_readout *readout,
                            halo_measurement *measurement) {
    const routes *own = batch->own;
    measurement->setpoint = (halo_setpoint){0};
    halo_measure(batch->scenario, &own->episodes[environment], readout, own->steps[environment] * batch->shape.step,
                 measurement);
}

static void measure(halo_environment_batch *batch, int environment, const halo_readout *readout) {
    const routes *own = batch->own;
    watched *w = &own->watched[environment];
    const bool detected = w->measurement.adapt;
    measure_exactly(batch, environment, readout, &w->measurement);
    const vec3 offset = halo_belief_read(&w->belief, &w->measurement);
    w->measurement.adapt =
        halo_fault_is_detected(&batch->scenario->fault, detected, readout->failing, horizontal_norm(offset));
}

static halo_status start(halo_environment_batch *batch, int environment, halo_message *message) {
    (void)message;
    routes *own = batch->own;
    halo_episode *episode = &own->episodes[environment];
    halo_environments_restart(&own->environments, environment, episode);
    own->steps[environment] = 0;
    if (!own->watched)
        return HALO_OK;

    halo_readout readouts[HALO_MAX_BATCH];
    const int lane = environment % halo_batch_lanes(batch->scenario);
    halo_batch_read(own->environments.batch, environment - lane, 1, readouts);
    watched *w = memset(&own->watched[environment], 0, sizeof *w);
    const halo_random random = {halo_random_bits(&batch->streams[environment])};
    halo_belief_begin(&w->belief, batch->scenario, episode, random, &readouts[lane].state);
    measure(batch, environment, &readouts[lane]);
    return HALO_OK;
}

/* The sensors sample between physics steps. */
static void step_watched(halo_environment_batch *batch, int first, int count, const float *commands,
                         halo_outcome *outcomes) {
    const routes *own = batch->own;
    halo_batch *simulator = own->environments.batch;
    halo_readout readouts[GROUP];
    float rewards[GROUP] = {0};
    int left = batch->shape.steps_per_decision;
    do {
        halo_batch_step(simulator, first, count, commands, 1, outcomes);
        halo_batch_read(simulator, first, count, readouts);
        for (int i = 0; i < count; i++) {
            rewards[i] += outcomes[i].reward;
            own->steps[first + i]++;
            halo_belief_sample(&own->watched[first + i].belief, simulator, first + i, &readouts[i].state);
        }
    } while (--left > 0);
    for (int i = 0; i < count; i++) {
        outcomes[i].reward = rewards[i];
        for (int t = 0; t < batch->shape.commands; t++)
            own->watched[first + i].commands[t] = clamp(*commands++, -1, 1);
        measure(batch, first + i, &readouts[i]);
    }
}

static void step(halo_environment_batch *batch, int first, int count, const float *commands, halo_outcome *outcomes) {
    const routes *own = batch->own;
    float padded[GROUP * HALO_MAX_THRUSTERS];
    if (count < GROUP) {
        memset(padded, 0, sizeof *padded * halo_batch_padded(count) * batch->shape.commands);
        commands = memcpy(padded, commands, sizeof *padded * count * batch->shape.commands);
    }
    if (own->watched) {
        step_watched(batch, first, count, commands, outcomes);
        return;
    }
    halo_batch_step(own->environments.batch, first, count, commands, batch->shape.steps_per_decision, outcomes);
    for (int i = 0; i < count; i++)
        own->steps[first + i] += batch->shape.steps_per_decision;
}

static void observe_group(const halo_environment_batch *batch, int first, int count, float *observations) {
    const routes *own = batch->own;
    if (!own->watched) {
        halo_batch_observe(own->environments.batch, first, count, observations);
        return;
    }
    for (int i = first; i < first + count; i++, observations += batch->shape.observations)
        halo_environment_observe(batch->scenario, 1, &own->watched[i].measurement, own->watched[i].commands,
                                 observations);
}

static void read_group(const halo_environment_batch *batch, int first, int count, halo_truth *truths,
                       halo_measurement *measurements) {
    const routes *own = batch->own;
    halo_readout readouts[GROUP];
    halo_batch_read(own->environments.batch, first, count, readouts);
    halo_measurement exact = {0};
    for (int i = 0; i < count; i++) {
        measure_exactly(batch, first + i, &readouts[i], &exact);
        if (measurements)
            measurements[i] = own->watched ? own->watched[first + i].measurement : exact;
        if (truths) {
            double row[HALO_TRACE_OWN];
            halo_state_trace(&readouts[i].state, row);
            truths[i] = halo_truth_of(row, &exact, readouts[i].clearance);
        }
    }
}

const halo_environment_engine halo_route_engine = {create, start, step, observe_group, read_group};
