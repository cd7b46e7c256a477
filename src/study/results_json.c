#include "study/results_json.h"

#include "study/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *halo_json_number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *halo_json_string(const char *text) { return json_pack("o?", json_string(text)); }

void halo_json_put(json_t *object, const char *key, json_t *value, halo_text *json) {
    json->failed |= json_object_set_new(object, key, value) != 0;
}

void halo_json_append(json_t *array, json_t *value, halo_text *json) {
    json->failed |= json_array_append_new(array, value) != 0;
}

json_t *halo_json_interval(halo_estimate estimate) {
    return json_pack("[oo]", halo_json_number(estimate.low), halo_json_number(estimate.high));
}

/* A part of a list is appended to it. */
static void put_metric(json_t *object, const halo_metric *metric, json_t *value, halo_text *json) {
    if (!metric->part || !json_object_get(object, metric->key))
        halo_json_put(object, metric->key, metric->part ? json_array() : value, json);
    if (metric->part)
        halo_json_append(json_object_get(object, metric->key), value, json);
}

void halo_json_put_entry(json_t *object, const halo_entry *entry, halo_text *json) {
    halo_json_put(object, "scenario", halo_json_string(entry->scenario), json);
    halo_json_put(object, "controller", halo_json_string(entry->controller), json);
    halo_json_put(object, "episodes", json_integer(entry->evaluation.episodes), json);
    json_t *intervals = json_object(), *endings = json_object();
    for (int i = 0; i < entry->evaluation.metric_count; i++) {
        const halo_metric *metric = &entry->evaluation.metrics[i];
        const halo_estimate estimate = halo_metric_estimate(entry, i);
        if (metric->aggregate != HALO_CONDITION)
            put_metric(object, metric, halo_json_number(estimate.mean), json);
        if (halo_metric_is_averaged(metric))
            put_metric(intervals, metric, halo_json_interval(estimate), json);
    }
    if (!json_object_get(object, "fallback_share")) /* a controller without a supervisor */
        halo_json_put(object, "fallback_share", halo_json_number(0), json);
    for (halo_ending ending = HALO_END_GOAL; ending < HALO_END_NOT_FINITE; ending++)
        if (entry->evaluation.task->endings >> ending & 1)
            halo_json_put(endings, halo_ending_name(ending), json_integer(halo_ending_count(entry, ending)), json);
    halo_json_put(object, "endings", endings, json);
    halo_json_put(object, "intervals", intervals, json);
}

static void put_training(json_t *object, const halo_results *results, halo_text *json) {
    halo_json_put(object, "method", json_string(results->method), json);
    halo_json_put(object, "frames", json_integer(results->frames), json);
    if (results->tuned)
        halo_json_put(object, "tuned", halo_json_string(results->tuned), json);
    halo_json_put(object, "residual_cut", halo_json_number(halo_results_residual_cut(results)), json);
}

static json_t *tests_of(const halo_entry *rival, const halo_entry *subject, halo_text *json) {
    const halo_task *task = subject->evaluation.task;
    json_t *tests = json_object();
    for (int i = 0; i < task->metric_count; i++) {
        if (!halo_metric_is_averaged(&task->metrics[i]))
            continue;
        const halo_contrast contrast = halo_metric_contrast(rival, subject, i);
        json_t *test = json_pack("{so so so so}", "difference", halo_json_number(contrast.difference.mean), "interval",
                                 halo_json_interval(contrast.difference), "paired_p",
                                 halo_json_number(contrast.paired_p), "welch_p", halo_json_number(contrast.welch_p));
        put_metric(tests, &task->metrics[i], test, json);
    }
    return tests;
}

static void put_others(json_t *object, const halo_results *results, halo_text *json) {
    static const char *const standings[] = {"worse", "unclear", "better"};
    json_t *others = json_array();
    for (int i = 1; i < results->entry_count; i++) {
        const halo_entry *entry = &results->entries[i];
        json_t *other = json_object();
        halo_json_put_entry(other, entry, json);
        if (!entry->earlier_stage) {
            const int gain = halo_overall_compare(entry, results->entries);
            halo_json_put(other, "standing", json_string(standings[1 + gain]), json);
            halo_json_put(other, "tests", tests_of(entry, results->entries, json), json);
        }
        halo_json_append(others, other, json);
    }
    halo_json_put(object, "others", others, json);
}

void halo_json_put_notes(json_t *object, const halo_notes *notes, halo_text *json) {
    json_t *list = json_array();
    for (int i = 0; i < notes->count; i++)
        halo_json_append(list, halo_json_string(notes->text[i]), json);
    halo_json_put(object, "notes", list, json);
}

void halo_json_put_run(json_t *object, const halo_results *results, halo_text *json) {
    halo_json_put_notes(object, &results->notes, json);
    halo_json_put(object, "version", json_string(halo_version()), json);
    halo_json_put(object, "seconds", halo_json_number(round(1000 * results->seconds) / 1000), json);
}

void halo_json_dump(json_t *root, halo_text *json) {
    char *dump = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json->failed |= !dump;
    halo_text_printf(json, "%s\n", dump ? dump : "");
    free(dump);
    json_decref(root);
}

void halo_results_write_json(const halo_results *results, const halo_scenario *scenario, halo_text *json) {
    json_t *root = json_object();
    halo_json_put_entry(root, &results->entries[0], json);
    halo_json_put(root, "vehicle", halo_json_string(scenario->vehicle.name), json);
    halo_json_put(root, "seed", json_integer(scenario->seed), json);
    halo_json_put(root, "task", json_string(halo_task_names[scenario->task]), json);
    if (scenario->task == HALO_TASK_TRACK) {
        halo_json_put(root, "reference_speed", halo_json_number(scenario->cruise), json);
        halo_json_put(root, "planned_speed", halo_json_number(halo_planned_speed(scenario)), json);
    }
    halo_json_put_run(root, results, json);
    if (*results->method)
        put_training(root, results, json);
    if (results->entry_count > 1)
        put_others(root, results, json);
    halo_json_dump(root, json);
}

const char *halo_results_json(const halo_results *results) { return results->json; }

double halo_results_metric(const halo_results *results, const char *name) {
    json_t *root = json_loads(results->json, 0, NULL);
    const json_t *found = json_object_get(root, name);
    const char *dot = strchr(name, '.');
    if (dot)
        found = json_object_get(json_object_getn(root, name, (size_t)(dot - name)), dot + 1);
    const halo_evaluation *subject = &results->entries[0].evaluation;
    const int metric = halo_metric_named(subject, name);
    const double value = json_is_number(found) ? json_number_value(found)
                         : metric >= 0 && subject->metrics[metric].part
                             ? halo_metric_estimate(&results->entries[0], metric).mean
                             : NAN;
    json_decref(root);
    return value;
}
