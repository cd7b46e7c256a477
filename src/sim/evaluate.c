#include "sim/evaluate.h"

#include "base/status.h"
#include "math/vector.h"
#include "sim/flight.h"

#include <omp.h>
#include <string.h>

enum { MAX_TRACE_ROWS = 200000, STEPS_BETWEEN_REPORTS = 256 };

/* What the threads share. Each flies one block of episodes at a time. */
typedef struct {
    const halo_scenario *scenario;
    const halo_controller_callbacks *controller;
    halo_random random;
    halo_meter *meter;
    halo_evaluation *evaluation;
    int episodes_done;
    bool stop;
    int failed_block; /* the earliest, so that the message does not depend on the threads */
    halo_status status;
    halo_message *message;
} job;

static void score_step(halo_episode_score *score, const halo_readout *now, double step, double *travelled) {
    const vec3 offset = splat3(now->offset);
    const double error = norm3(offset);
    score->mean_error += error;
    score->rmse += error * error;
    score->max_error = greater(score->max_error, error);
    score->horizontal_error += horizontal_norm(offset);
    score->vertical_error += fabs(offset.z);
    *travelled += now->progress;
    score->progress = greater(score->progress, *travelled);
    score->energy += now->power * step;
    score->least_clearance = lesser(score->least_clearance, now->clearance);
}

/* Turns the sums into means. */
static void finish_score(halo_episode_score *score, const halo_flight *flight, int i) {
    const halo_episode *episode = &flight->episodes[i];
    const double steps = flight->steps;
    score->ending = flight->outcomes[i].ending;
    score->duration = steps * flight->scenario->step;
    score->mean_error /= steps;
    score->rmse = sqrt(score->rmse / steps);
    score->horizontal_error /= steps;
    score->vertical_error /= steps;
    score->command_change /= steps;
    score->progress = fmin(score->progress, episode->route->length);
    score->mean_speed = score->progress / score->duration;
    for (int k = 0; k < episode->obstacle_count; k++)
        score->obstacles_passed +=
            flight->readouts[i].route_time >= episode->obstacles[k].passed * episode->route->period;
    get_lane3(scale3(episode->current_speed, splat3(episode->current_direction)), 0, score->current);
    score->mass_scale = episode->mass_scale;
}

/* Returns the number of steps between rows, or 0 when memory runs out. */
static int begin_trace(halo_evaluation *evaluation, const halo_scenario *scenario, const halo_episode *episode) {
    halo_trace *trace = &evaluation->trace;
    const int stride = 1 + (episode->step_limit - 1) / MAX_TRACE_ROWS;
    trace->columns = HALO_TRACE_COMMANDS + scenario->vehicle.thruster_count;
    trace->values = HALO_TAKE(&evaluation->memory, double, (size_t)(episode->step_limit / stride + 2) * trace->columns);
    trace->route = *episode->route;
    const size_t samples = (size_t)trace->route.goal + 1 + HALO_ROUTE_TAIL;
    halo_route_sample *copy = HALO_TAKE(&evaluation->memory, halo_route_sample, samples);
    if (evaluation->memory.failed)
        return 0;
    trace->route.samples = memcpy(copy, trace->route.samples, samples * sizeof *copy);
    trace->sphere_count = episode->obstacle_count;
    for (int i = 0; i < episode->obstacle_count; i++)
        trace->spheres[i] = episode->obstacles[i].sphere;
    return stride;
}

static void trace_step(halo_trace *trace, const halo_flight *flight) {
    const halo_readout *now = &flight->readouts[0];
    const rotation r = rotation_of((quaternion){now->attitude[0], splat3(now->attitude + 1)});
    double *row = trace->values + (size_t)trace->rows++ * trace->columns;
    row[HALO_TRACE_TIME] = flight->steps * flight->scenario->step;
    memcpy(row + HALO_TRACE_POSITION, now->position, sizeof now->position);
    get_lane3(euler_of(&r), 0, row + HALO_TRACE_EULER);
    memcpy(row + HALO_TRACE_VELOCITY, now->velocity, sizeof now->velocity);
    get_lane3(add3(splat3(now->position), splat3(now->offset)), 0, row + HALO_TRACE_NEAREST);
    row[HALO_TRACE_HEADING] = halo_route_at(&trace->route, now->route_time).heading;
    for (int column = HALO_TRACE_COMMANDS; column < trace->columns; column++)
        row[column] = flight->commands[column - HALO_TRACE_COMMANDS];
}

/* The calling thread reports; every thread learns whether to stop. */
static bool should_stop(job *work, double episodes_under_way) {
    int done;
    bool stop;
#pragma omp atomic read
    done = work->episodes_done;
    halo_message unused;
    const double share = fmin(1, (done + episodes_under_way) / work->scenario->episodes);
    if (omp_get_thread_num() == 0 && halo_meter_report(work->meter, share, &unused) != HALO_OK) {
#pragma omp atomic write
        work->stop = true;
    }
#pragma omp atomic read
    stop = work->stop;
    return stop;
}

static halo_status fly(job *work, halo_flight *flight, int first, halo_message *message) {
    halo_episode_score *scores = work->evaluation->scores + first;
    halo_trace *trace = &work->evaluation->trace;
    const int trace_stride = first == 0 ? begin_trace(work->evaluation, work->scenario, &flight->episodes[0]) : 1;
    if (trace_stride == 0)
        return halo_out_of_memory(message);
    if (first == 0)
        trace_step(trace, flight);
    double travelled[HALO_MAX_BATCH] = {0};
    for (int i = 0; i < flight->count; i++)
        scores[i].least_clearance = INFINITY;

    while (flight->flying_count > 0) {
        if (flight->steps % STEPS_BETWEEN_REPORTS == 0) {
            const int leader = flight->flying[0];
            const double share = scores[leader].progress / flight->episodes[leader].route->length;
            if (should_stop(work, share * flight->count))
                return HALO_OK;
        }
        if (flight->steps % work->controller->steps_per_decision == 0) {
            double changes[HALO_MAX_BATCH];
            halo_flight_decide(flight, changes);
            for (int k = 0; k < flight->flying_count; k++)
                scores[flight->flying[k]].command_change += changes[k];
        }
        halo_flight_step(flight);
        for (int k = 0; k < flight->flying_count; k++) {
            const int i = flight->flying[k];
            const halo_ending ending = flight->outcomes[i].ending;
            if (ending == HALO_END_NOT_FINITE)
                return halo_fail(message,
                                 "episode %d went non-finite at %.3f s under %s; check its commands, or try a "
                                 "shorter step",
                                 first + i + 1, flight->steps * work->scenario->step, work->controller->name);
            score_step(&scores[i], &flight->readouts[i], work->scenario->step, &travelled[i]);
            if (first + i == 0 && (ending != HALO_RUNNING || flight->steps % trace_stride == 0))
                trace_step(trace, flight);
            if (ending != HALO_RUNNING)
                finish_score(&scores[i], flight, i);
        }
        halo_flight_drop_ended(flight);
    }
#pragma omp atomic
    work->episodes_done += flight->count;
    return HALO_OK;
}

static void fly_block(job *work, int first, int count) {
    int failed_block;
#pragma omp atomic read
    failed_block = work->failed_block;
    if (first > failed_block || should_stop(work, 0))
        return;
    halo_flight flight;
    halo_message message;
    halo_status status =
        halo_flight_begin(&flight, work->scenario, work->controller, work->random, first, count, &message);
    if (status == HALO_OK)
        status = fly(work, &flight, first, &message);
    halo_arena_free(&flight.memory);
#pragma omp critical(halo_evaluation_failure)
    if (status != HALO_OK && first < work->failed_block) {
#pragma omp atomic write
        work->failed_block = first;
        work->status = status;
        *work->message = message;
    }
}

halo_status halo_evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_stream stream, halo_meter *meter, halo_evaluation *evaluation, halo_message *message) {
    const int episodes = scenario->episodes, lanes = halo_batch_lanes(scenario);
    *evaluation = (halo_evaluation){.episodes = episodes};
    evaluation->scores = HALO_TAKE(&evaluation->memory, halo_episode_score, episodes);
    if (!evaluation->scores)
        return halo_out_of_memory(message);
    job work = {.scenario = scenario,
                .controller = controller,
                .random = halo_stream_random(scenario, stream),
                .meter = meter,
                .evaluation = evaluation,
                .failed_block = episodes,
                .message = message};
    /* An episode's result does not depend on its neighbours, so a few episodes are spread over all threads. */
    const int each = (episodes + omp_get_max_threads() - 1) / omp_get_max_threads(), size = each < lanes ? each : lanes;
#pragma omp parallel for schedule(dynamic) if (episodes > 1)
    for (int first = 0; first < episodes; first += size)
        fly_block(&work, first, episodes - first < size ? episodes - first : size);
    if (work.status == HALO_OK && work.stop) {
        halo_message_set(message, "interrupted");
        return HALO_INTERRUPTED;
    }
    return work.status;
}
