#include "study/report/summary.h"

#include "sim/track.h"
#include "study/metrics.h"
#include "study/report/handovers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(HALO_MAX_METRICS + HALO_MAX_SIGNALS + 1 <= HALO_TABLE_ROWS && HALO_MAX_ENTRIES + 1 <= HALO_TABLE_COLUMNS,
               "the tables must fit");

/* Rounded, but never to 0 or 100 unless it is. */
static double percent(double share) { return share > 0 && share < 1 ? fmin(fmax(100 * share, 1), 99) : 100 * share; }

static void set_half_width(halo_cell *cell, const halo_metric *metric, halo_estimate estimate) {
    const double half = estimate.high - estimate.mean;
    if (!(half > 1e-12 * fabs(estimate.mean))) /* no interval, or only rounding */
        return;
    if (half < 9.95 && metric->decimals == HALO_SIGNIFICANT)
        snprintf(cell->interval, sizeof cell->interval, "\u00B1 %#.2g", half);
    else
        snprintf(cell->interval, sizeof cell->interval, "\u00B1 %.20s", halo_metric_format(metric, half).text);
}

void halo_cell_set_value(halo_cell *cell, const halo_metric *info, halo_estimate estimate) {
    if (info->aggregate == HALO_SHARE) {
        snprintf(cell->value, sizeof cell->value, "%.0f%%", percent(estimate.mean));
        snprintf(cell->interval, sizeof cell->interval, "(%.0f to %.0f)", percent(estimate.low),
                 percent(estimate.high));
    } else {
        halo_cell_set_text(cell, halo_metric_format(info, estimate.mean).text);
        if (info->aggregate == HALO_FIRST)
            snprintf(cell->interval, sizeof cell->interval, "(first episode)");
        set_half_width(cell, info, estimate);
    }
}

void halo_cell_set_estimate(halo_cell *cell, const halo_entry *entry, int metric) {
    halo_cell_set_value(cell, &entry->evaluation.metrics[metric], halo_metric_estimate(entry, metric));
    if (entry->evaluation.episodes == 1)
        *cell->interval = '\0';
}

static bool fails_more_than_another(const halo_entry *const *entries, int count, int which) {
    for (int i = 0; i < count; i++)
        if (halo_success_compare(entries[which], entries[i]) < 0)
            return true;
    return false;
}

/* Failing early saves error and energy, so one that mostly fails, or fails more often, is never marked as the best. */
static bool is_best(const halo_entry *const *entries, int count, int which, int metric) {
    for (int i = 0; i < count; i++)
        if (i != which && halo_metric_compare(entries[which], entries[i], metric) <= 0)
            return false;
    return count > 1 && !halo_mostly_fails(entries[which]) && !fails_more_than_another(entries, count, which);
}

/* A row for each signal that one of the controllers has. */
static void tabulate_signals(const halo_entry *const *entries, int count, halo_table *table) {
    const int first_row = table->rows;
    for (int i = 0; i < count; i++) {
        const halo_evaluation *evaluation = &entries[i]->evaluation;
        for (int metric = evaluation->task->metric_count; metric < evaluation->metric_count; metric++) {
            const halo_metric_text label = halo_metric_label(&evaluation->metrics[metric]);
            int row = first_row;
            while (row < table->rows && strcmp(table->cells[row][0].value, label.text) != 0)
                row++;
            if (row == HALO_TABLE_ROWS || halo_handovers_hide(entries[i], evaluation->metrics[metric].key))
                continue;
            table->rows += row == table->rows;
            halo_cell_set_text(&table->cells[row][0], label.text);
            halo_cell_set_estimate(&table->cells[row][1 + i], entries[i], metric);
        }
    }
}

static bool is_shown(const halo_metric *metric, const halo_scenario *scenario) {
    return metric->aggregate != HALO_CONDITION && !(metric->hidden && metric->hidden(scenario));
}

static void tabulate_rivals(const halo_scenario *scenario, const halo_entry *const *entries, int count,
                            halo_table *table) {
    const halo_task *task = halo_task_of(scenario);
    table->rows = table->label_columns = 1;
    table->columns = 1 + count;
    for (int i = 0; i < count; i++)
        halo_cell_set_text(&table->cells[0][1 + i], entries[i]->controller);
    for (int metric = 0; metric < task->metric_count; metric++) {
        const halo_metric *info = &task->metrics[metric];
        if (!is_shown(info, scenario))
            continue;
        halo_cell *row = table->cells[table->rows++];
        halo_cell_set_text(&row[0], halo_metric_label(info).text);
        for (int i = 0; i < count; i++) {
            halo_cell_set_estimate(&row[1 + i], entries[i], metric);
            row[1 + i].best = is_best(entries, count, i, metric);
        }
    }
    tabulate_signals(entries, count, table);
}

static void set_difference(halo_cell *cell, const halo_metric *metric, halo_estimate difference) {
    const char *sign = difference.mean > 0 ? "+" : "";
    if (metric->aggregate == HALO_SHARE) {
        snprintf(cell->value, sizeof cell->value, "%s%.3g", sign, 100 * difference.mean);
        snprintf(cell->interval, sizeof cell->interval, "points");
    } else {
        snprintf(cell->value, sizeof cell->value, "%s%.60s", sign, halo_metric_format(metric, difference.mean).text);
        set_half_width(cell, metric, difference);
    }
}

static void tabulate_tests(const halo_scenario *scenario, const halo_entry *rival, const halo_entry *first,
                           halo_table *table) {
    static const char *const headings[] = {"Difference", "Change", "Paired p", "Welch's p"};
    const halo_task *task = halo_task_of(scenario);
    table->rows = table->label_columns = 1;
    table->columns = 1 + HALO_COUNT(headings);
    for (int i = 0; i < HALO_COUNT(headings); i++)
        halo_cell_set_text(&table->cells[0][1 + i], headings[i]);
    for (int metric = 0; metric < task->metric_count; metric++) {
        const halo_metric *info = &task->metrics[metric];
        if (!is_shown(info, scenario) || !halo_metric_is_averaged(info))
            continue;
        const halo_contrast contrast = halo_metric_contrast(rival, first, metric);
        const double change = 100 * contrast.difference.mean / fabs(halo_metric_estimate(first, metric).mean);
        halo_cell *row = table->cells[table->rows++];
        halo_cell_set_text(&row[0], halo_metric_label(info).text);
        set_difference(&row[1], info, contrast.difference);
        snprintf(row[2].value, sizeof row[2].value, isfinite(change) && info->aggregate == HALO_MEAN ? "%+.1f%%" : "-",
                 change);
        halo_cell_set_text(&row[3], halo_format_p(contrast.paired_p).text);
        halo_cell_set_text(&row[4], halo_format_p(contrast.welch_p).text);
    }
}

static void summarise_comparison(const halo_results *results, const halo_scenario *scenario, halo_summary *summary) {
    snprintf(summary->title, sizeof summary->title, "%d controllers on %s", results->entry_count, scenario->name);
    const halo_entry *first = results->entries;
    for (int i = 1; i < results->entry_count && first->evaluation.episodes > 1; i++) {
        halo_test_table *tests = &summary->tests[summary->test_count++];
        snprintf(tests->title, sizeof tests->title, "%.63s against %.63s", results->entries[i].controller,
                 first->controller);
        tabulate_tests(scenario, &results->entries[i], first, &tests->table);
    }
}

static void tabulate_stages(const halo_results *results, halo_table *table) {
    static const int shown[] = {HALO_METRIC_GOAL, HALO_METRIC_MEAN_ERROR, HALO_METRIC_RMSE, HALO_METRIC_SPEED};
    table->label_columns = 2;
    table->columns = 2 + HALO_COUNT(shown);
    halo_cell_set_text(&table->cells[0][0], "Conditions");
    halo_cell_set_text(&table->cells[0][1], "Controller");
    for (int k = 0; k < HALO_COUNT(shown); k++)
        halo_cell_set_text(&table->cells[0][2 + k], halo_metric_label(&halo_track_task.metrics[shown[k]]).text);
    int count = 0;
    for (int i = 1; i < results->entry_count; i++) {
        const halo_entry *entry = &results->entries[i];
        if (!entry->earlier_stage)
            continue;
        halo_cell *row = table->cells[++count];
        halo_cell_set_text(&row[0], entry->scenario);
        halo_cell_set_text(&row[1], entry->controller);
        for (int k = 0; k < HALO_COUNT(shown); k++)
            halo_cell_set_estimate(&row[2 + k], entry, shown[k]);
    }
    table->rows = count ? count + 1 : 0;
}

void halo_summarise(const halo_results *results, const halo_scenario *scenario, halo_summary *summary) {
    const halo_entry *entries[HALO_MAX_ENTRIES];
    const int count = halo_results_rivals(results, entries);
    snprintf(summary->title, sizeof summary->title, "%s on %s", entries[0]->controller, scenario->name);
    halo_verdict_reach(results, scenario, &summary->verdict);
    tabulate_rivals(scenario, entries, count, &summary->rivals);
    if (results->compared)
        summarise_comparison(results, scenario, summary);
    if (scenario->task == HALO_TASK_TRACK)
        tabulate_stages(results, &summary->stages);
}

void halo_summary_write_text(const halo_summary *summary, halo_text *text) {
    for (int i = 0; i < summary->verdict.count; i++)
        halo_text_printf(text, "%s\n", summary->verdict.findings[i].text);
    halo_text_add(text, "\n");
    halo_table_write_text(&summary->rivals, text);
    for (int i = 0; i < summary->test_count; i++) {
        halo_text_printf(text, "\n%s:\n", summary->tests[i].title);
        halo_table_write_text(&summary->tests[i].table, text);
    }
    if (summary->stages.rows) {
        halo_text_add(text, "\nEarlier stages of training:\n");
        halo_table_write_text(&summary->stages, text);
    }
    if (*summary->rivals.cells[1][1].interval)
        halo_text_add(text, "\nMeans over episodes, with 95% confidence intervals.\n");
}
