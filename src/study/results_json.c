#include "study/results_json.h"

#include "study/metrics.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

/* Null where a file's name has brought in bytes that are not UTF-8. */
static json_t *string(const char *text) { return json_pack("o?", json_string(text)); }

/* Takes `value`, and marks the text as failed if memory ran out. */
static void put(json_t *object, const char *key, json_t *value, halo_text *json) {
    json->failed |= json_object_set_new(object, key, value) != 0;
}

/* A part of a list is appended to it. */
static void put_metric(json_t *object, const halo_metric *metric, json_t *value, halo_text *json) {
    if (!metric->part || !json_object_get(object, metric->key))
        put(object, metric->key, metric->part ? json_array() : value, json);
    if (metric->part)
        json->failed |= json_array_append_new(json_object_get(object, metric->key), value) != 0;
}

static void put_entry(json_t *object, const halo_entry *entry, halo_text *json) {
    put(object, "scenario", string(entry->scenario), json);
    put(object, "controller", string(entry->controller), json);
    put(object, "episodes", json_integer(entry->evaluation.episodes), json);
    json_t *intervals = json_object(), *endings = json_object();
    for (int i = 0; i < entry->evaluation.metric_count; i++) {
        const halo_metric *metric = &entry->evaluation.metrics[i];
        const halo_estimate estimate = halo_metric_estimate(entry, i);
        if (metric->aggregate != HALO_CONDITION)
            put_metric(object, metric, number(estimate.mean), json);
        if (metric->aggregate == HALO_MEAN || metric->aggregate == HALO_SHARE)
            put_metric(intervals, metric, json_pack("[oo]", number(estimate.low), number(estimate.high)), json);
    }
    put(object, "fallback_share", number(0), json); /* no controller has a fallback */
    for (halo_ending ending = HALO_END_GOAL; ending < HALO_END_NOT_FINITE; ending++)
        if (entry->evaluation.task->endings >> ending & 1)
            put(endings, halo_ending_name(ending), json_integer(halo_ending_count(entry, ending)), json);
    put(object, "endings", endings, json);
    put(object, "intervals", intervals, json);
}

static void put_training(json_t *object, const halo_results *results, halo_text *json) {
    put(object, "method", json_string(results->method), json);
    put(object, "frames", json_integer(results->frames), json);
    put(object, "residual_cut", number(halo_results_residual_cut(results)), json);
    json_t *others = json_array();
    for (int i = 1; i < results->entry_count; i++) {
        json_t *other = json_object();
        put_entry(other, &results->entries[i], json);
        json->failed |= json_array_append_new(others, other) != 0;
    }
    put(object, "others", others, json);
}

void halo_results_write_json(const halo_results *results, const halo_scenario *scenario, halo_text *json) {
    json_t *root = json_object(), *notes = json_array();
    put_entry(root, &results->entries[0], json);
    put(root, "vehicle", string(scenario->vehicle.name), json);
    put(root, "seed", json_integer(scenario->seed), json);
    put(root, "task", json_string(halo_task_names[scenario->task]), json);
    if (scenario->task == HALO_TASK_TRACK) {
        put(root, "reference_speed", number(scenario->cruise), json);
        put(root, "planned_speed", number(halo_planned_speed(scenario)), json);
    }
    for (int i = 0; i < results->notes.count; i++)
        json->failed |= json_array_append_new(notes, string(results->notes.text[i])) != 0;
    put(root, "notes", notes, json);
    put(root, "version", json_string(halo_version()), json);
    put(root, "seconds", number(round(1000 * results->seconds) / 1000), json);
    if (*results->method)
        put_training(root, results, json);
    char *dump = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json->failed |= !dump;
    halo_text_printf(json, "%s\n", dump ? dump : "");
    free(dump);
    json_decref(root);
}

const char *halo_results_json(const halo_results *results) { return results->json; }

double halo_results_metric(const halo_results *results, const char *name) {
    json_t *root = json_loads(results->json, 0, NULL);
    const json_t *found = json_object_get(root, name);
    const halo_evaluation *subject = &results->entries[0].evaluation;
    const int metric = halo_metric_named(subject, name);
    const double value = json_is_number(found) ? json_number_value(found)
                         : metric >= 0 && subject->metrics[metric].part
                             ? halo_metric_estimate(&results->entries[0], metric).mean
                             : NAN;
    json_decref(root);
    return value;
}
