#include "learn/tune/tuning_cost.h"

#include "base/status.h"
#include "sim/evaluate.h"

#include <stdio.h>
#include <string.h>

/* Each penalty equals the whole of the untuned error when one episode in 100 fails, when the pace is 10% below its
 * tolerance, or when commands change twice as fast as they may. */
static const double failure_weight = 100, pace_weight = 10, pace_tolerance = 0.005, chatter_weight = 1;

halo_status halo_objective_of(const halo_scenario *scenario, halo_objective *objective, halo_message *message) {
    const halo_task *task = halo_task_of(scenario);
    const halo_evaluation known = {.metric_count = task->metric_count, .metrics = task->metrics};
    *objective = (halo_objective){.pace = task->pace ? halo_metric_named(&known, task->pace) : -1};
    char names[sizeof scenario->tune.metrics], *rest;
    snprintf(names, sizeof names, "%s",
             *scenario->tune.metrics ? scenario->tune.metrics
             : task->tuned           ? task->tuned
                                     : "");
    for (const char *name = strtok_r(names, ", ", &rest); name && objective->count < HALO_MAX_METRICS;
         name = strtok_r(NULL, ", ", &rest)) {
        const int metric = halo_metric_named(&known, name);
        if (metric < 0 || task->metrics[metric].better >= 0) {
            const halo_metric *example = &task->metrics[task->headline];
            return halo_refuse(message,
                               "tune.metrics names %s, which is not a figure of the task %s that is better lower; "
                               "give keys of metrics.json, such as %s%s%s",
                               name, halo_task_names[scenario->task], example->key, example->part ? "." : "",
                               example->part ? example->part : "");
        }
        objective->errors[objective->count++] = metric;
    }
    if (objective->count == 0)
        objective->errors[objective->count++] = task->headline;
    return HALO_OK;
}

static double command_rate(const halo_trace *trace) {
    const double *last = trace->values + (size_t)(trace->rows - 1) * trace->columns;
    double change = 0;
    for (const double *row = trace->values; row < last; row += trace->columns)
        for (int column = trace->commands; column < trace->signals; column++)
            change += fabs(row[trace->columns + column] - row[column]);
    return change / (trace->signals - trace->commands) / last[HALO_TRACE_TIME];
}

static halo_trial summarise(const halo_evaluation *evaluation) {
    halo_trial trial = {.command_rate = command_rate(&evaluation->trace), .frames = (double)evaluation->decisions};
    memcpy(trial.first_scores, evaluation->scores, evaluation->task->metric_count * sizeof(double));
    for (int episode = 0; episode < evaluation->episodes; episode++) {
        trial.failures += (double)halo_is_failure(evaluation->endings[episode]) / evaluation->episodes;
        for (int metric = 0; metric < evaluation->task->metric_count; metric++)
            trial.means[metric] += halo_score(evaluation, episode)[metric] / evaluation->episodes;
    }
    return trial;
}

halo_status halo_trial_fly(const halo_scenario *scenario, const halo_classical *controller, halo_trial *trial,
                           halo_message *message) {
    halo_arena memory = {0};
    halo_controller_callbacks callbacks;
    halo_evaluation evaluation = {0};
    halo_status status = controller->build(scenario, &memory, &callbacks, message);
    if (status == HALO_OK)
        status = halo_evaluate(scenario, &callbacks, HALO_STREAM_TUNING, NULL, &evaluation, message);
    if (status == HALO_OK)
        *trial = summarise(&evaluation);
    halo_arena_free(&evaluation.memory);
    halo_arena_free(&memory);
    return status;
}

/* An error that the untuned controller does not make at all counts as 1 for as long as it stays away. */
static double ratio(double value, double untuned) { return value == untuned ? 1 : value / untuned; }

double halo_tuning_cost(const halo_objective *objective, double command_rate, const halo_trial *trial,
                        const halo_trial *untuned) {
    double cost = failure_weight * trial->failures;
    for (int i = 0; i < objective->count; i++)
        cost += ratio(trial->means[objective->errors[i]], untuned->means[objective->errors[i]]) / objective->count;
    if (objective->pace >= 0 && untuned->means[objective->pace] > 0) {
        const double pace = trial->means[objective->pace] / untuned->means[objective->pace];
        cost += pace_weight * fmax(1 - pace_tolerance - pace, 0);
    }
    cost += chatter_weight * fmax(ratio(trial->command_rate, fmax(command_rate, untuned->command_rate)) - 1, 0);
    return isnan(cost) ? INFINITY : cost;
}
