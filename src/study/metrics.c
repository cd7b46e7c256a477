#include "study/metrics.h"

#include "sim/track.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

halo_estimate halo_metric_estimate(const halo_entry *entry, int metric) {
    const halo_evaluation *evaluation = &entry->evaluation;
    const halo_aggregate aggregate = evaluation->metrics[metric].aggregate;
    halo_tally tally = {0};
    double chosen = halo_score(evaluation, 0)[metric];
    for (int i = 0; i < evaluation->episodes; i++) {
        const double value = halo_score(evaluation, i)[metric];
        halo_tally_add(&tally, value);
        chosen = aggregate == HALO_LEAST      ? fmin(chosen, value)
                 : aggregate == HALO_GREATEST ? fmax(chosen, value)
                                              : chosen;
    }
    if (aggregate == HALO_SHARE)
        return halo_estimate_share((int)lround(tally.mean * tally.count), tally.count);
    return aggregate == HALO_MEAN ? halo_estimate_mean(&tally) : (halo_estimate){chosen, NAN, NAN};
}

static int sign_of_gain(const halo_tally *gains) {
    const halo_estimate gain = halo_estimate_mean(gains);
    return gains->count == 1 ? (gain.mean > 0) - (gain.mean < 0) : (gain.low > 0) - (gain.high < 0);
}

int halo_metric_compare(const halo_entry *first, const halo_entry *second, int metric) {
    const halo_evaluation *a = &first->evaluation, *b = &second->evaluation;
    halo_tally gains = {0};
    for (int i = 0; i < a->episodes; i++)
        halo_tally_add(&gains, a->metrics[metric].better * (halo_score(a, i)[metric] - halo_score(b, i)[metric]));
    return sign_of_gain(&gains);
}

static bool is_success(halo_ending ending) { return ending == HALO_END_GOAL || ending == HALO_END_COMPLETE; }

int halo_success_count(const halo_entry *entry) {
    return halo_ending_count(entry, HALO_END_GOAL) + halo_ending_count(entry, HALO_END_COMPLETE);
}

int halo_success_compare(const halo_entry *first, const halo_entry *second) {
    halo_tally gains = {0};
    for (int i = 0; i < first->evaluation.episodes; i++)
        halo_tally_add(&gains, is_success(first->evaluation.endings[i]) - is_success(second->evaluation.endings[i]));
    return sign_of_gain(&gains);
}

halo_metric_text halo_metric_label(const halo_metric *metric) {
    halo_metric_text label;
    snprintf(label.text, sizeof label.text, "%s%s%s%s%s%s", metric->label, metric->part ? ", " : "",
             metric->part ? metric->part : "", metric->unit ? " (" : "", metric->unit ? metric->unit : "",
             metric->unit ? ")" : "");
    return label;
}

halo_metric_text halo_metric_format(const halo_metric *metric, double value) {
    halo_metric_text digits = {"-"};
    if (!isfinite(value))
        return digits;
    if (metric->decimals == HALO_SIGNIFICANT && fabs(value) < 999.5)
        snprintf(digits.text, sizeof digits.text, "%.3g", value);
    else
        snprintf(digits.text, sizeof digits.text, "%.*f", metric->decimals < 0 ? 0 : metric->decimals, value);
    return digits;
}

const char *halo_ending_name(halo_ending ending) {
    static const char *const names[] = {
        [HALO_RUNNING] = "running",         [HALO_END_GOAL] = "goal",         [HALO_END_TIME] = "time",
        [HALO_END_OFF_ROUTE] = "off_route", [HALO_END_YAW] = "yaw",           [HALO_END_COLLISION] = "collision",
        [HALO_END_COMPLETE] = "complete",   [HALO_END_DIVERGED] = "diverged", [HALO_END_NOT_FINITE] = "not_finite",
    };
    return names[ending];
}

int halo_ending_count(const halo_entry *entry, halo_ending ending) {
    int count = 0;
    for (int i = 0; i < entry->evaluation.episodes; i++)
        count += entry->evaluation.endings[i] == ending;
    return count;
}

int halo_results_rivals(const halo_results *results, const halo_entry *entries[HALO_MAX_ENTRIES]) {
    entries[0] = &results->entries[0];
    int count = 1;
    for (int i = 1; i < results->entry_count; i++)
        if (strcmp(results->entries[i].scenario, entries[0]->scenario) == 0)
            entries[count++] = &results->entries[i];
    return count;
}

double halo_results_residual_cut(const halo_results *results) {
    if (results->residual_entry == results->base_entry)
        return NAN;
    return 1 - halo_metric_estimate(&results->entries[results->residual_entry], HALO_METRIC_MEAN_ERROR).mean /
                   halo_metric_estimate(&results->entries[results->base_entry], HALO_METRIC_MEAN_ERROR).mean;
}

double halo_planned_speed(const halo_scenario *scenario) {
    const halo_route *drawn = &scenario->drawn;
    return drawn->samples ? drawn->length / (drawn->goal * drawn->period) : scenario->cruise;
}
