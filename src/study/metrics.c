#include "study/metrics.h"

#include "sim/track.h"

#include <math.h>
#include <stdio.h>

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

/* Of the same episodes, flown by two controllers. Starts as {0}. */
typedef struct {
    halo_tally first, second, differences;
    int wins, losses;
} pairs;

static void add_pair(pairs *p, double first, double second) {
    halo_tally_add(&p->first, first);
    halo_tally_add(&p->second, second);
    halo_tally_add(&p->differences, first - second);
    p->wins += first > second;
    p->losses += first < second;
}

static halo_contrast contrast_of(const pairs *p, bool yes_or_no) {
    const bool exact = yes_or_no && p->differences.count > 1;
    return (halo_contrast){
        .difference = halo_estimate_mean(&p->differences),
        .paired_p = exact ? halo_test_discordant(p->wins, p->losses) : halo_test_paired(&p->differences),
        .welch_p = yes_or_no ? NAN : halo_test_welch(&p->first, &p->second),
    };
}

halo_contrast halo_metric_contrast(const halo_entry *first, const halo_entry *second, int metric) {
    const halo_evaluation *a = &first->evaluation, *b = &second->evaluation;
    pairs p = {0};
    for (int i = 0; i < a->episodes; i++)
        add_pair(&p, halo_score(a, i)[metric], halo_score(b, i)[metric]);
    return contrast_of(&p, a->metrics[metric].aggregate == HALO_SHARE);
}

bool halo_metric_is_averaged(const halo_metric *metric) {
    return metric->aggregate == HALO_MEAN || metric->aggregate == HALO_SHARE;
}

static int sign_if_clear(const halo_entry *entry, halo_contrast contrast) {
    const double difference = contrast.difference.mean;
    return !entry->evaluation.determined && contrast.paired_p >= HALO_SIGNIFICANCE
               ? 0
               : (difference > 0) - (difference < 0);
}

int halo_metric_compare(const halo_entry *first, const halo_entry *second, int metric) {
    return first->evaluation.metrics[metric].better * sign_if_clear(first, halo_metric_contrast(first, second, metric));
}

static bool is_success(halo_ending ending) { return ending == HALO_END_GOAL || ending == HALO_END_COMPLETE; }

int halo_success_count(const halo_entry *entry) {
    return halo_ending_count(entry, HALO_END_GOAL) + halo_ending_count(entry, HALO_END_COMPLETE);
}

int halo_success_compare(const halo_entry *first, const halo_entry *second) {
    pairs p = {0};
    for (int i = 0; i < first->evaluation.episodes; i++)
        add_pair(&p, is_success(first->evaluation.endings[i]), is_success(second->evaluation.endings[i]));
    return sign_if_clear(first, contrast_of(&p, true));
}

bool halo_mostly_fails(const halo_entry *entry) { return 2 * halo_success_count(entry) < entry->evaluation.episodes; }

int halo_overall_compare(const halo_entry *first, const halo_entry *second) {
    const int successes = halo_success_compare(first, second);
    const int gain = halo_metric_compare(first, second, first->evaluation.task->headline);
    return successes ? successes : halo_mostly_fails(gain > 0 ? first : second) ? 0 : gain;
}

halo_metric_text halo_format_p(double p) {
    halo_metric_text digits = {"-"};
    if (!isnan(p))
        snprintf(digits.text, sizeof digits.text, p < 1e-3 && p > 0 ? "%.1e" : "%.2g", p);
    return digits;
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
    if (metric->decimals == HALO_SIGNIFICANT && fabs(value) < 99.95 && value != floor(value))
        snprintf(digits.text, sizeof digits.text, "%#.3g", value);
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
        if (!results->entries[i].earlier_stage)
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
