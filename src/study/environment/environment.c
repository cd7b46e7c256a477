/* What every task's environments share: seeds, restarts, threads and the caller's arrays. */
#include "base/status.h"
#include "control/observation.h"
#include "study/controllers.h"
#include "study/environment/engine.h"
#include "study/metrics.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP = HALO_ENVIRONMENT_GROUP, LEAST_FOR_A_THREAD = 4 * GROUP, MAX_THREADS = 1024 };

static void seed_stream(halo_environment_batch *batch, int environment, uint64_t seed) {
    const halo_random training = halo_stream_random(batch->scenario, HALO_STREAM_TRAINING);
    batch->streams[environment] = halo_random_fork(halo_random_fork(training, UINT64_MAX), seed + environment);
}

static halo_status check_option(const char *name, int value, int most, halo_message *message) {
    return value >= 0 && value <= most ? HALO_OK : halo_refuse(message, "%s is %d; give 1 to %d", name, value, most);
}

static halo_status create(halo_environment_batch *batch, const halo_scenario *scenario,
                          halo_environment_options options, halo_message *message) {
    HALO_TRY(check_option("the number of environments", options.count, HALO_MAX_ENVIRONMENTS, message));
    HALO_TRY(check_option("steps_per_decision", options.steps_per_decision, HALO_MAX_STEPS_PER_DECISION, message));
    HALO_TRY(check_option("threads", options.threads, MAX_THREADS, message));
    batch->scenario = scenario;
    batch->engine = scenario->task == HALO_TASK_TRACK ? &halo_route_engine : &halo_flight_engine;
    batch->shape = halo_environment_shape_of(scenario);
    if (options.steps_per_decision)
        batch->shape.steps_per_decision = options.steps_per_decision;
    batch->raw_rewards = options.raw_rewards;
    batch->count = options.count ? options.count : 1;
    const int worthwhile = 1 + (batch->count - 1) / LEAST_FOR_A_THREAD;
    batch->threads = options.threads ? options.threads : (int)fmin(omp_get_max_threads(), worthwhile);
    if (!(batch->ended = HALO_TAKE(&batch->memory, bool, batch->count)))
        return halo_out_of_memory(message);
    HALO_TRY(batch->engine->create(batch, message));
    for (int i = 0; i < batch->count; i++)
        seed_stream(batch, i, 0);
    return HALO_OK;
}

halo_status halo_environment_create(const halo_scenario *scenario, const halo_environment_options *options,
                                    halo_environment_batch **batch, halo_message *message) {
    if (!(*batch = calloc(1, sizeof **batch)))
        return halo_out_of_memory(message);
    const halo_status status = create(*batch, scenario, options ? *options : (halo_environment_options){0}, message);
    if (status != HALO_OK) {
        halo_environment_free(*batch);
        *batch = NULL;
    }
    return status;
}

void halo_environment_free(halo_environment_batch *batch) {
    if (batch)
        halo_arena_free(&batch->memory);
    free(batch);
}

/* The arguments of a reset or a step. */
typedef struct {
    const uint64_t *seed;
    const bool *chosen;
    const float *commands;
    halo_environment_outputs outputs;
} request;

typedef halo_status group_work(halo_environment_batch *batch, int first, int count, const request *call,
                               halo_message *message);

static int group_size(const halo_environment_batch *batch, int first) {
    return batch->count - first < GROUP ? batch->count - first : GROUP;
}

/* Reports the first group that fails, whatever the threads. The batch must then be reset. */
static halo_status work_on_groups(halo_environment_batch *batch, group_work *work, const request *call,
                                  halo_message *message) {
    halo_status status = HALO_OK;
    int failed = batch->count;
    if (batch->threads == 1) { /* starting a team, even of one, takes as long as a block's step */
        for (int first = 0; first < batch->count && status == HALO_OK; first += GROUP)
            status = work(batch, first, group_size(batch, first), call, message);
    } else {
#pragma omp parallel for schedule(static) num_threads(batch->threads)
        for (int first = 0; first < batch->count; first += GROUP) {
            halo_message own_message;
            const halo_status own = work(batch, first, group_size(batch, first), call, &own_message);
            if (own == HALO_OK)
                continue;
#pragma omp critical(halo_environment_failure)
            if (first < failed) {
                failed = first;
                status = own;
                *message = own_message;
            }
        }
    }
    batch->started = status == HALO_OK;
    return status;
}

/* `chosen` may be NULL for all. The engine writes straight into the caller's rows where it can. */
static void observe_group(const halo_environment_batch *batch, int first, int count, const bool *chosen,
                          float *observations) {
    const size_t width = batch->shape.observations;
    if (count == GROUP && !chosen) {
        batch->engine->observe(batch, first, count, observations + first * width);
        return;
    }
    float rows[GROUP * HALO_MAX_OBSERVATION];
    batch->engine->observe(batch, first, count, rows);
    for (int i = 0; i < count; i++)
        if (!chosen || chosen[first + i])
            memcpy(observations + (first + i) * width, rows + i * width, width * sizeof *rows);
}

static halo_status reset_group(halo_environment_batch *batch, int first, int count, const request *call,
                               halo_message *message) {
    bool some = false;
    for (int i = first; i < first + count; i++) {
        if (call->chosen && !call->chosen[i])
            continue;
        if (call->seed)
            seed_stream(batch, i, *call->seed);
        HALO_TRY(batch->engine->start(batch, i, message));
        batch->ended[i] = false;
        some = true;
    }
    if (some)
        observe_group(batch, first, count, call->chosen, call->outputs.observations);
    return HALO_OK;
}

static halo_status refuse_unstarted(halo_message *message) {
    return halo_refuse(message, "no episode is under way; reset every environment first");
}

halo_status halo_environment_reset(halo_environment_batch *batch, const uint64_t *seed, const bool *chosen,
                                   float *observations, halo_message *message) {
    if (chosen && !batch->started)
        return refuse_unstarted(message);
    return work_on_groups(batch, reset_group, &(request){seed, chosen, .outputs.observations = observations}, message);
}

/* A bonus can make the cost negative; there the curve goes on straight. */
static float reward_of(const halo_environment_batch *batch, float raw) {
    const float unit = (float)batch->cost_unit, shortfall = (float)batch->flawless - raw;
    if (batch->raw_rewards)
        return raw;
    return shortfall > 0 ? unit / (unit + shortfall) : 1 - shortfall / unit;
}

static halo_status step_group(halo_environment_batch *batch, int first, int count, const request *call,
                              halo_message *message) {
    const halo_environment_outputs out = call->outputs;
    halo_outcome outcomes[GROUP];
    batch->engine->step(batch, first, count, call->commands + (size_t)first * batch->shape.commands, outcomes);
    for (int i = first; i < first + count; i++) {
        halo_outcome outcome = outcomes[i - first];
        if (batch->ended[i]) {
            HALO_TRY(batch->engine->start(batch, i, message));
            outcome = (halo_outcome){0};
        }
        if (outcome.ending == HALO_END_NOT_FINITE)
            return halo_fail(message, "environment %d went non-finite; check its commands, or try a shorter step", i);
        out.rewards[i] = batch->ended[i] ? 0 : reward_of(batch, outcome.reward);
        out.terminated[i] = halo_is_failure(outcome.ending);
        out.truncated[i] = outcome.ending != HALO_RUNNING && !halo_is_failure(outcome.ending);
        out.endings[i] = (uint8_t)outcome.ending;
        batch->ended[i] = outcome.ending != HALO_RUNNING;
    }
    observe_group(batch, first, count, NULL, out.observations);
    return HALO_OK;
}

halo_status halo_environment_step(halo_environment_batch *batch, const float *commands,
                                  const halo_environment_outputs *outputs, halo_message *message) {
    if (!batch->started)
        return refuse_unstarted(message);
    return work_on_groups(batch, step_group, &(request){.commands = commands, .outputs = *outputs}, message);
}

void halo_environment_read(const halo_environment_batch *batch, halo_truth *truths, halo_measurement *measurements) {
    if (!batch->started)
        return;
#pragma omp parallel for schedule(static) num_threads(batch->threads)
    for (int first = 0; first < batch->count; first += GROUP)
        batch->engine->read(batch, first, group_size(batch, first), truths ? truths + first : NULL,
                            measurements ? measurements + first : NULL);
}

const char *halo_environment_note(const halo_scenario *scenario, int index) {
    return index >= 0 && index < scenario->notes.count ? scenario->notes.text[index] : NULL;
}

const char *halo_environment_ending(int ending) {
    return ending >= HALO_RUNNING && ending < HALO_END_NOT_FINITE ? halo_ending_name((halo_ending)ending) : NULL;
}

const halo_controller_callbacks *halo_controller_callbacks_of(const halo_controller *controller) {
    return &controller->callbacks;
}
