#include "sim/evaluation.h"

#include "base/status.h"

#include <stdio.h>
#include <string.h>

static const char *copy_text(halo_arena *memory, const char *text) {
    char *copy = text ? HALO_TAKE(memory, char, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* The results outlive the controller, so they hold its signals' names themselves. */
static void describe_signals(halo_evaluation *evaluation, const halo_controller_callbacks *controller) {
    halo_arena *memory = &evaluation->memory;
    halo_signal *signals = HALO_TAKE(memory, halo_signal, controller->signal_count);
    halo_metric *metrics = HALO_TAKE(memory, halo_metric, evaluation->metric_count + controller->signal_count);
    if (memory->failed)
        return;
    evaluation->metrics = memcpy(metrics, evaluation->task->metrics, evaluation->metric_count * sizeof *metrics);
    evaluation->signals = signals;
    evaluation->signal_count = controller->signal_count;
    for (int i = 0; i < controller->signal_count; i++) {
        const halo_signal *given = &controller->signals[i];
        halo_signal *signal = &signals[i];
        *signal = (halo_signal){copy_text(memory, given->key), copy_text(memory, given->label),
                                copy_text(memory, given->unit), given->summary, copy_text(memory, given->estimates)};
        if (signal->summary != HALO_SIGNAL_TRACED)
            metrics[evaluation->metric_count++] =
                (halo_metric){signal->key, signal->label, signal->unit, HALO_SIGNIFICANT,
                              .aggregate = signal->summary == HALO_SIGNAL_NAMES ? HALO_FIRST : HALO_MEAN};
    }
}

static void name_columns(halo_evaluation *evaluation, int actuators) {
    static const char *const common[HALO_TRACE_OWN] = {"t", "north", "east", "down", "roll", "pitch", "yaw",
                                                       "u", "v",     "w",    "p",    "q",    "r"};
    halo_trace *trace = &evaluation->trace;
    trace->commands = HALO_TRACE_OWN + evaluation->task->column_count;
    trace->signals = trace->commands + actuators;
    trace->columns = trace->signals + evaluation->signal_count;
    trace->names = HALO_TAKE(&evaluation->memory, const char *, trace->columns);
    for (int column = 0; trace->names && column < trace->columns; column++) {
        char command[16];
        snprintf(command, sizeof command, "u%d", column - trace->commands + 1);
        trace->names[column] = column < HALO_TRACE_OWN    ? common[column]
                               : column < trace->commands ? evaluation->task->columns[column - HALO_TRACE_OWN]
                               : column < trace->signals  ? copy_text(&evaluation->memory, command)
                                                          : evaluation->signals[column - trace->signals].key;
    }
}

/* Lookups find the first of a name, and the signals come last. */
static halo_status refuse_taken_keys(const halo_evaluation *evaluation, halo_message *message) {
    for (int i = 0; i < evaluation->signal_count; i++) {
        const char *key = evaluation->signals[i].key;
        bool taken = halo_trace_column(&evaluation->trace, key) != evaluation->trace.signals + i;
        for (int metric = 0; metric < evaluation->task->metric_count; metric++)
            taken |= strcmp(evaluation->metrics[metric].key, key) == 0;
        if (taken)
            return halo_refuse(message, "the controller's signal %s has the name of a metric or a column; rename it",
                               key);
    }
    return HALO_OK;
}

halo_status halo_evaluation_init(halo_evaluation *evaluation, const halo_scenario *scenario,
                                 const halo_controller_callbacks *controller, halo_message *message) {
    const halo_task *task = halo_task_of(scenario);
    *evaluation = (halo_evaluation){.task = task, .episodes = scenario->episodes, .metric_count = task->metric_count};
    evaluation->determined = task->episodes(scenario) < HALO_RANDOM_EPISODES;
    describe_signals(evaluation, controller);
    name_columns(evaluation, scenario->vehicle.thruster_count);
    evaluation->scores = HALO_TAKE(&evaluation->memory, double, (size_t)scenario->episodes * evaluation->metric_count);
    evaluation->endings = HALO_TAKE(&evaluation->memory, halo_ending, scenario->episodes);
    return evaluation->memory.failed ? halo_out_of_memory(message) : refuse_taken_keys(evaluation, message);
}

int halo_metric_named(const halo_evaluation *evaluation, const char *name) {
    for (int i = 0; i < evaluation->metric_count; i++) {
        const halo_metric *metric = &evaluation->metrics[i];
        const size_t length = strlen(metric->key);
        if (strncmp(name, metric->key, length) == 0 &&
            (metric->part ? name[length] == '.' && strcmp(name + length + 1, metric->part) == 0 : !name[length]))
            return i;
    }
    return -1;
}

int halo_trace_column(const halo_trace *trace, const char *name) {
    for (int column = 0; column < trace->columns; column++)
        if (strcmp(trace->names[column], name) == 0)
            return column;
    return -1;
}
