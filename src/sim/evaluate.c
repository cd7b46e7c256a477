#include "sim/evaluate.h"

#include "base/status.h"
#include "sim/flight.h"

#include <omp.h>
#include <string.h>

enum { MAX_TRACE_ROWS = 200000, STEPS_BETWEEN_REPORTS = 256 };

/* What the threads share. Each flies one block of episodes at a time. */
typedef struct {
    const halo_scenario *scenario;
    const halo_controller_callbacks *controller;
    halo_random random;
    int skipped; /* episodes of the stream before the evaluation's first */
    halo_meter *meter;
    halo_evaluation *evaluation;
    int episodes_done;
    bool stop;
    int failed_block; /* the earliest, so that the message does not depend on the threads */
    halo_status status;
    halo_message *message;
} job;

/* A flight, and the controller's side of it. */
typedef struct {
    halo_flight flight;
    void *states[HALO_MAX_BATCH], *scratch;
    double signals[HALO_MAX_BATCH][HALO_MAX_SIGNALS], signal_sums[HALO_MAX_BATCH][HALO_MAX_SIGNALS];
    int decisions;
    int trace_stride; /* steps between rows; 0 unless it holds the first episode */
} loop;

static void trace_step(halo_trace *trace, const loop *l) {
    double *row = trace->values + (size_t)trace->rows++ * trace->columns;
    row[HALO_TRACE_TIME] = halo_flight_time(&l->flight);
    l->flight.task->trace(&l->flight, row);
    memcpy(row + trace->commands, l->flight.commands[0], (trace->signals - trace->commands) * sizeof *row);
    memcpy(row + trace->signals, l->signals[0], (trace->columns - trace->signals) * sizeof *row);
}

static halo_status begin_trace(halo_evaluation *evaluation, loop *l, halo_message *message) {
    const halo_flight *flight = &l->flight;
    halo_trace *trace = &evaluation->trace;
    l->trace_stride = 1 + (flight->step_limit - 1) / MAX_TRACE_ROWS;
    trace->values =
        HALO_TAKE(&evaluation->memory, double, (size_t)(flight->step_limit / l->trace_stride + 2) * trace->columns);
    if (flight->task->keep)
        flight->task->keep(flight, trace, &evaluation->memory);
    if (evaluation->memory.failed)
        return halo_out_of_memory(message);
    trace_step(trace, l);
    return HALO_OK;
}

static halo_status begin(job *work, loop *l, int first, int count, halo_message *message) {
    const halo_controller_callbacks *controller = work->controller;
    halo_arena *memory = &l->flight.memory;
    HALO_TRY(halo_flight_begin(&l->flight, work->scenario, work->random, work->skipped + first, count, message));
    l->scratch = halo_arena_take(memory, 1, controller->scratch_size);
    for (int i = 0; i < count; i++)
        l->states[i] = halo_arena_take(memory, 1, controller->state_size);
    if (memory->failed)
        return halo_out_of_memory(message);
    for (int i = 0; i < count; i++) {
        if (controller->reset)
            controller->reset(controller->context, l->states[i]);
        for (int s = 0; s < controller->signal_count; s++)
            l->signals[i][s] = NAN;
    }
    return first == 0 ? begin_trace(work->evaluation, l, message) : HALO_OK;
}

static void decide(const halo_controller_callbacks *controller, loop *l) {
    halo_flight *flight = &l->flight;
    const int count = flight->flying_count;
    if (count < 1)
        return;
    halo_measurement measurements[HALO_MAX_BATCH];
    void *states[HALO_MAX_BATCH];
    double commands[HALO_MAX_BATCH][HALO_MAX_THRUSTERS];
    memset(commands, 0, count * sizeof *commands);
    for (int k = 0; k < count; k++) {
        halo_flight_measure(flight, flight->flying[k], &measurements[k]);
        states[k] = l->states[flight->flying[k]];
    }
    controller->act(controller->context, count, states, measurements, commands, l->scratch);
    l->decisions++;
    for (int k = 0; k < count; k++) {
        const int i = flight->flying[k];
        halo_flight_command(flight, i, commands[k]);
        if (controller->signal_count > 0)
            controller->publish(controller->context, states[k], l->signals[i]);
        for (int s = 0; s < controller->signal_count; s++)
            l->signal_sums[i][s] += l->signals[i][s];
    }
}

static halo_status record(job *work, const loop *l, int i, halo_message *message) {
    const halo_flight *flight = &l->flight;
    const halo_evaluation *evaluation = work->evaluation;
    if (flight->endings[i] == HALO_END_NOT_FINITE)
        return halo_fail(message,
                         "episode %d went non-finite at %.3f s under %s; check its commands%s, or try a shorter step",
                         flight->first + i + 1, halo_flight_time(flight), work->controller->name,
                         work->scenario->disturbance_count > 0 ? " and the disturbances' expressions" : "");
    const int episode = flight->first - work->skipped + i;
    evaluation->endings[episode] = flight->endings[i];
#pragma omp atomic
    work->evaluation->decisions += l->decisions;
    double *score = halo_score(evaluation, episode);
    memcpy(score, flight->scores[i], flight->task->metric_count * sizeof *score);
    score += flight->task->metric_count;
    for (int s = 0; s < evaluation->signal_count; s++) {
        const halo_signal_summary summary = evaluation->signals[s].summary;
        if (summary != HALO_SIGNAL_TRACED)
            *score++ = summary == HALO_SIGNAL_MEAN ? l->signal_sums[i][s] / l->decisions : l->signals[i][s];
    }
    return HALO_OK;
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

static halo_status fly(job *work, loop *l, halo_message *message) {
    halo_flight *flight = &l->flight;
    while (flight->flying_count > 0) {
        if (flight->steps % STEPS_BETWEEN_REPORTS == 0 &&
            should_stop(work, flight->count * fmax(flight->done, (double)flight->steps / flight->step_limit)))
            return HALO_OK;
        if (flight->steps % work->controller->steps_per_decision == 0)
            decide(work->controller, l);
        int flew[HALO_MAX_BATCH];
        const int count = flight->flying_count;
        memcpy(flew, flight->flying, sizeof flew);
        halo_flight_step(flight);
        if (l->trace_stride && flew[0] == 0 &&
            (flight->endings[0] != HALO_RUNNING || flight->steps % l->trace_stride == 0))
            trace_step(&work->evaluation->trace, l);
        for (int k = 0; flight->flying_count < count && k < count; k++)
            if (flight->endings[flew[k]] != HALO_RUNNING)
                HALO_TRY(record(work, l, flew[k], message));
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
    loop l = {0};
    halo_message message;
    halo_status status = begin(work, &l, first, count, &message);
    if (status == HALO_OK)
        status = fly(work, &l, &message);
    halo_arena_free(&l.flight.memory);
#pragma omp critical(halo_evaluation_failure)
    if (status != HALO_OK && first < work->failed_block) {
#pragma omp atomic write
        work->failed_block = first;
        work->status = status;
        *work->message = message;
    }
}

static halo_status evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                            halo_stream stream, int skipped, halo_meter *meter, halo_evaluation *evaluation,
                            halo_message *message) {
    HALO_TRY(halo_evaluation_init(evaluation, scenario, controller, message));
    const int episodes = scenario->episodes, lanes = evaluation->task->lanes ? evaluation->task->lanes(scenario) : 1;
    job work = {.scenario = scenario,
                .controller = controller,
                .random = halo_stream_random(scenario, stream),
                .skipped = skipped,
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

halo_status halo_evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_stream stream, halo_meter *meter, halo_evaluation *evaluation, halo_message *message) {
    return evaluate(scenario, controller, stream, 0, meter, evaluation, message);
}

halo_status halo_evaluate_some(const halo_scenario *scenario, const halo_controller_callbacks *controller, int first,
                               int count, halo_meter *meter, halo_evaluation *evaluation, halo_message *message) {
    halo_scenario some = *scenario;
    some.episodes = count;
    return evaluate(&some, controller, HALO_STREAM_EVALUATION, first, meter, evaluation, message);
}
