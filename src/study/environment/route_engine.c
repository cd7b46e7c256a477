/* Environments of the task `track`, with the batch's own observation and reward. */
#include "base/status.h"
#include "sim/environments.h"
#include "sim/sensors.h"
#include "sim/task.h"
#include "study/environment/engine.h"
#include "study/environment/view.h"

#include <string.h>

enum { GROUP = HALO_ENVIRONMENT_GROUP };

typedef struct {
    halo_environments environments;
    halo_episode *episodes;
    int *steps;
    bool sensed; /* measurements depend on more than the present state */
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
    own->sensed = !halo_sensors_are_exact(&scenario->sensors) || scenario->fault.detection == HALO_DETECT_THRESHOLD;
    if (own->sensed)
        halo_batch_add_sensors(own->environments.batch, batch->count, &batch->memory);
    return batch->memory.failed ? halo_out_of_memory(message) : HALO_OK;
}

static halo_status start(halo_environment_batch *batch, int environment, halo_message *message) {
    (void)message;
    routes *own = batch->own;
    halo_episode *episode = &own->episodes[environment];
    halo_environments_restart(&own->environments, environment, episode);
    own->steps[environment] = 0;
    if (own->sensed)
        halo_batch_start_sensors(own->environments.batch, environment,
                                 (halo_random){halo_random_bits(&batch->streams[environment])});
    return HALO_OK;
}

static void step(halo_environment_batch *batch, int first, int count, const float *commands, halo_outcome *outcomes) {
    const routes *own = batch->own;
    float padded[GROUP * HALO_MAX_THRUSTERS];
    if (count < GROUP) {
        memset(padded, 0, sizeof *padded * halo_batch_padded(count) * batch->shape.commands);
        commands = memcpy(padded, commands, sizeof *padded * count * batch->shape.commands);
    }
    halo_batch_step(own->environments.batch, first, count, commands, batch->shape.steps_per_decision, outcomes);
    for (int i = 0; i < count; i++)
        own->steps[first + i] += batch->shape.steps_per_decision;
}

static void observe_group(const halo_environment_batch *batch, int first, int count, float *observations) {
    const routes *own = batch->own;
    halo_batch_observe(own->environments.batch, first, count, observations);
}

static void read_group(const halo_environment_batch *batch, int first, int count, halo_truth *truths,
                       halo_measurement *measurements) {
    const routes *own = batch->own;
    halo_readout readouts[GROUP];
    halo_batch_read(own->environments.batch, first, count, readouts);
    halo_measurement exact = {0};
    for (int i = 0; i < count; i++) {
        halo_measure(batch->scenario, &own->episodes[first + i], &readouts[i],
                     own->steps[first + i] * batch->shape.step, &exact);
        if (measurements)
            measurements[i] = exact;
        if (measurements && own->sensed)
            halo_batch_read_sensors(own->environments.batch, first + i, &measurements[i]);
        if (truths) {
            double row[HALO_TRACE_OWN];
            halo_state_trace(&readouts[i].state, row);
            truths[i] = halo_truth_of(row, &exact, readouts[i].clearance);
        }
    }
}

const halo_environment_engine halo_route_engine = {create, start, step, observe_group, read_group};
