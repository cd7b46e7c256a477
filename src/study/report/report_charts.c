/* The report's charts against time, over episodes and over training. */
#include "study/report/handovers.h"
#include "study/report/playback.h"
#include "study/report/plot.h"
#include "study/report/presentation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A line through pairs of x and y. */
static halo_series line_through(const double *pairs, int count, const char *name, int colour) {
    return (halo_series){.name = name, .colour = colour, .count = count, .stride = 2, .x = pairs, .y = pairs + 1};
}

static halo_series line_of_rows(halo_report *report, int rival, const double *rows, int count,
                                double value_at(const double *row)) {
    double *pairs = HALO_TAKE(&report->memory, double, 2 * count);
    if (!pairs)
        return (halo_series){0};
    for (size_t k = 0; k < (size_t)count; k++) {
        const double *row = rows + k * report->rivals[rival]->evaluation.trace.columns;
        pairs[2 * k] = row[HALO_TRACE_TIME];
        pairs[2 * k + 1] = value_at(row);
    }
    return line_through(pairs, count, report->rivals[rival]->controller, rival);
}

halo_series halo_report_line(halo_report *report, int rival, double value_at(const double *row)) {
    const halo_trace *trace = &report->rivals[rival]->evaluation.trace;
    return line_of_rows(report, rival, trace->values, trace->rows, value_at);
}

/* In a playback, a dot that runs along the subject's line. */
static void add_moving_dot(halo_report *report, halo_plot *plot, double value_at(const double *row)) {
    const double *rows = halo_playback_rows(report, 0);
    if (!rows)
        return;
    halo_series dot = line_of_rows(report, 0, rows, HALO_PLAYBACK_FRAMES, value_at);
    dot.mark = HALO_MARK_MOVING;
    dot.name = NULL;
    halo_plot_add(plot, dot);
}

halo_series halo_trace_line(const halo_trace *trace, int x, int y, const char *name, int colour) {
    return (halo_series){.name = name,
                         .colour = colour,
                         .count = trace->rows,
                         .stride = trace->columns,
                         .x = trace->values + x,
                         .y = trace->values + y};
}

void halo_report_history(halo_report *report, const char *title, const char *unit, double value_at(const double *row),
                         double reference) {
    halo_plot plot = {.title = title, .x.label = "Time (s)", .y.label = unit, .from_zero = true};
    double level[4] = {0, reference, 0, reference};
    add_moving_dot(report, &plot, value_at);
    for (int i = 0; i < report->rival_count; i++) {
        const halo_trace *trace = &report->rivals[i]->evaluation.trace;
        halo_plot_add(&plot, halo_report_line(report, i, value_at));
        level[2] = fmax(level[2], trace->values[(size_t)(trace->rows - 1) * trace->columns + HALO_TRACE_TIME]);
    }
    halo_series guide = line_through(level, 2, "reference", HALO_COLOUR_SOFT);
    guide.mark = HALO_MARK_DASHED;
    if (!isnan(reference))
        halo_plot_add(&plot, guide);
    halo_plot_write(&plot, report->html);
}

void halo_report_column(const halo_report *report, const char *title, halo_axis y, const char *column,
                        const char *guide, const char *guide_name) {
    halo_plot plot = {.title = title, .x.label = "Time (s)", .y = y};
    for (int i = 0; i < report->rival_count; i++) {
        const halo_trace *trace = &report->rivals[i]->evaluation.trace;
        const int index = halo_trace_column(trace, column);
        if (index >= 0)
            halo_plot_add(&plot, halo_trace_line(trace, HALO_TRACE_TIME, index, report->rivals[i]->controller, i));
    }
    const halo_trace *subject = &report->rivals[0]->evaluation.trace;
    const int index = guide ? halo_trace_column(subject, guide) : -1;
    if (index >= 0) {
        halo_series line = halo_trace_line(subject, HALO_TRACE_TIME, index, guide_name, HALO_COLOUR_INK);
        line.mark = HALO_MARK_DASHED;
        halo_plot_add(&plot, line);
    }
    halo_plot_write(&plot, report->html);
}

void halo_report_signals(const halo_report *report) {
    const halo_evaluation *subject = &report->rivals[0]->evaluation;
    int shown = 0;
    for (int i = 0; i < subject->signal_count; i++) {
        const halo_signal *signal = &subject->signals[i];
        if (halo_handovers_hide(report->rivals[0], signal->key))
            continue;
        if (shown++ == 0)
            halo_text_add(report->html, "<h2>Inside the controller</h2>\n<div class=\"figures\">\n");
        halo_report_column(report, signal->label, (halo_axis){.label = signal->unit}, signal->key, signal->estimates,
                           "true");
    }
    halo_text_add(report->html, shown ? "</div>\n" : "");
}

/* The whole range, unless the commands would then be flat lines; 0 lets each chart find its own. */
static double command_range(const halo_trace *trace) {
    int large = 0;
    for (int row = 0; row < trace->rows; row++)
        for (int column = trace->commands; column < trace->signals; column++)
            large += fabs(trace->values[(size_t)row * trace->columns + column]) > 0.02;
    return large > trace->rows / 50;
}

void halo_report_commands(const halo_report *report) {
    const halo_trace *trace = &report->rivals[0]->evaluation.trace;
    const double range = command_range(trace);
    for (int column = trace->commands; column < trace->signals; column++) {
        char title[32];
        snprintf(title, sizeof title, "%s %d", halo_presentation_of(report->scenario)->actuator,
                 column - trace->commands + 1);
        halo_plot plot = {.title = title, .width = 240, .height = 130, .y = {.low = -range, .high = range}};
        halo_plot_add(&plot, halo_trace_line(trace, HALO_TRACE_TIME, column, NULL, 0));
        halo_plot_write(&plot, report->html);
    }
}

static int by_second(const void *first, const void *second) {
    const double a = ((const double *)first)[1], b = ((const double *)second)[1];
    return (a > b) - (a < b);
}

static void write_spread(halo_report *report, int metric) {
    const halo_metric *info = &report->rivals[0]->evaluation.metrics[metric];
    char title[96];
    snprintf(title, sizeof title, "%s of an episode", info->label);
    halo_plot plot = {.title = title, .x.label = "Share of episodes (%)", .y.label = info->unit, .from_zero = true};
    for (int i = 0; i < report->rival_count; i++) {
        const halo_evaluation *evaluation = &report->rivals[i]->evaluation;
        const size_t count = evaluation->episodes;
        double *pairs = HALO_TAKE(&report->memory, double, 2 * count);
        if (!pairs)
            return;
        for (size_t k = 0; k < count; k++)
            pairs[2 * k + 1] = halo_score(evaluation, (int)k)[metric];
        qsort(pairs, count, 2 * sizeof *pairs, by_second);
        for (size_t k = 0; k < count; k++)
            pairs[2 * k] = 100.0 * k / (count - 1);
        halo_plot_add(&plot, line_through(pairs, evaluation->episodes, report->rivals[i]->controller, i));
    }
    halo_plot_write(&plot, report->html);
}

void halo_report_spread(halo_report *report) {
    const int second = halo_presentation_of(report->scenario)->spread;
    write_spread(report, halo_task_of(report->scenario)->headline);
    if (second)
        write_spread(report, second);
}

/* One column of one stage's rows, against frames or else against the row's number. */
static halo_series stage_line(halo_report *report, int stage, int column, bool against_frames, const char *name,
                              int colour) {
    const halo_curve *curve = &report->results->curve;
    double *pairs = HALO_TAKE(&report->memory, double, 2 * curve->count);
    if (!pairs)
        return (halo_series){0};
    size_t count = 0;
    for (int i = 0, number = 0; i < curve->count; i++) {
        const double *row = curve->rows[i];
        const bool in_stage = stage == HALO_NO_STAGE ? isnan(row[HALO_CURVE_STAGE]) : row[HALO_CURVE_STAGE] == stage;
        number += in_stage;
        if (in_stage && isfinite(row[column])) {
            pairs[2 * count] = against_frames ? row[HALO_CURVE_FRAMES] : number;
            pairs[2 * count++ + 1] = row[column];
        }
    }
    halo_series line = line_through(pairs, (int)count, name, colour);
    line.mark = count == 1 ? HALO_MARK_DOTS : HALO_MARK_LINE;
    return line;
}

static void write_reinforcement(halo_report *report, const char *title, halo_axis y, int column) {
    halo_plot plot = {.title = title, .x.label = "Frames", .y = y};
    halo_plot_add(&plot, stage_line(report, HALO_NO_STAGE, column, true, NULL, 0));
    halo_plot_add(&plot, stage_line(report, 2, column, true, "Stage II: currents", 5));
    halo_plot_add(&plot, stage_line(report, 3, column, true, "Stage III: obstacles", 0));
    halo_plot_write(&plot, report->html);
}

void halo_report_search(halo_report *report) {
    halo_plot plot = {
        .title = "Cost on the tuning episodes", .x.label = "Generation", .y = {"Cost", .logarithmic = true}};
    halo_plot_add(&plot, stage_line(report, HALO_NO_STAGE, HALO_CURVE_BEST_COST, false, "best so far", 0));
    halo_plot_add(
        &plot, stage_line(report, HALO_NO_STAGE, HALO_CURVE_MEDIAN_COST, false, "median candidate", HALO_COLOUR_SOFT));
    halo_plot_write(&plot, report->html);
    plot = (halo_plot){.title = "Spread of the search",
                       .x.label = "Generation",
                       .y = {"Deviation of a gain's logarithm", .logarithmic = true}};
    halo_plot_add(&plot, stage_line(report, HALO_NO_STAGE, HALO_CURVE_STEP_SIZE, false, NULL, 0));
    halo_plot_write(&plot, report->html);
}

/* A chart whose column the method leaves empty is not drawn. */
void halo_report_learning(halo_report *report) {
    halo_plot plot = {
        .title = "Stage I: cloning the expert", .x.label = "Iteration", .y = {"Loss", .logarithmic = true}};
    halo_plot_add(&plot, stage_line(report, 1, HALO_CURVE_CLONE_LOSS, false, "training", 3));
    halo_plot_add(&plot, stage_line(report, 1, HALO_CURVE_CLONE_VALIDATION_LOSS, false, "held out", HALO_COLOUR_SOFT));
    halo_plot_write(&plot, report->html);
    write_reinforcement(report, "Mean error", (halo_axis){"m", .logarithmic = true}, HALO_CURVE_MEAN_ERROR);
    write_reinforcement(report, "Reward of an episode", (halo_axis){.label = "Reward"}, HALO_CURVE_EPISODE_REWARD);
    write_reinforcement(report, "Episodes that did not fail", (halo_axis){"Share", .high = 1}, HALO_CURVE_SUCCESS_RATE);
    write_reinforcement(report, "Cost on the tuning episodes, without noise", (halo_axis){.label = "Cost"},
                        HALO_CURVE_COST);
    write_reinforcement(report, "Critic's loss", (halo_axis){"Loss", .logarithmic = true}, HALO_CURVE_CRITIC_LOSS);
    write_reinforcement(report, "Temperature", (halo_axis){"Weight of entropy", .logarithmic = true},
                        HALO_CURVE_TEMPERATURE);
}
