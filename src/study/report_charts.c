/* The report's charts against time, over episodes and over training. */
#include "study/metrics.h"
#include "study/plot.h"
#include "study/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double halo_report_error_at(const double *row) {
    const double *at = row + HALO_TRACE_POSITION, *nearest = row + HALO_TRACE_NEAREST;
    const double north = at[0] - nearest[0], east = at[1] - nearest[1], down = at[2] - nearest[2];
    return sqrt(north * north + east * east + down * down);
}

static double depth_error_at(const double *row) { return row[HALO_TRACE_POSITION + 2] - row[HALO_TRACE_NEAREST + 2]; }

static double heading_error_at(const double *row) {
    return remainder((row[HALO_TRACE_EULER + 2] - row[HALO_TRACE_HEADING]) * 180 / M_PI, 360);
}

static double speed_at(const double *row) {
    const double *velocity = row + HALO_TRACE_VELOCITY;
    return sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
}

/* A line through pairs of x and y. */
static halo_series line_through(const double *pairs, int count, const char *name, int colour) {
    return (halo_series){.name = name, .colour = colour, .count = count, .stride = 2, .x = pairs, .y = pairs + 1};
}

/* `reference` is drawn as a level line, unless it is NaN. */
static void write_history(halo_report *report, const char *title, const char *unit, double value_at(const double *row),
                          double reference) {
    halo_plot plot = {.title = title, .x.label = "Time (s)", .y.label = unit, .from_zero = true};
    double level[4] = {0, reference, 0, reference};
    for (int i = 0; i < report->rival_count; i++) {
        const halo_trace *trace = &report->rivals[i]->evaluation.trace;
        double *pairs = HALO_TAKE(&report->memory, double, 2 * trace->rows);
        if (!pairs)
            return;
        for (size_t k = 0; k < (size_t)trace->rows; k++) {
            const double *row = trace->values + k * trace->columns;
            pairs[2 * k] = row[HALO_TRACE_TIME];
            pairs[2 * k + 1] = value_at(row);
        }
        halo_plot_add(&plot, line_through(pairs, trace->rows, report->rivals[i]->controller, i));
        level[2] = fmax(level[2], report->rivals[i]->evaluation.scores[0].duration);
    }
    halo_series guide = line_through(level, 2, "reference", HALO_COLOUR_SOFT);
    guide.mark = HALO_MARK_DASHED;
    if (!isnan(reference))
        halo_plot_add(&plot, guide);
    halo_plot_write(&plot, report->html);
}

void halo_report_histories(halo_report *report) {
    write_history(report, "Distance from the route", "m", halo_report_error_at, NAN);
    write_history(report, "Depth error", "m below the route", depth_error_at, NAN);
    write_history(report, "Heading error", "Degrees to starboard", heading_error_at, NAN);
    write_history(report, "Speed over ground", "m/s", speed_at, report->scenario->cruise);
}

void halo_report_commands(const halo_report *report) {
    const halo_trace *trace = &report->rivals[0]->evaluation.trace;
    for (int column = HALO_TRACE_COMMANDS; column < trace->columns; column++) {
        char title[32];
        snprintf(title, sizeof title, "Thruster %d", column - HALO_TRACE_COMMANDS + 1);
        halo_plot plot = {.title = title, .width = 240, .height = 130, .y = {.low = -1, .high = 1}};
        halo_plot_add(&plot, (halo_series){.count = trace->rows,
                                           .stride = trace->columns,
                                           .x = trace->values + HALO_TRACE_TIME,
                                           .y = trace->values + column});
        halo_plot_write(&plot, report->html);
    }
}

static int by_second(const void *first, const void *second) {
    const double a = ((const double *)first)[1], b = ((const double *)second)[1];
    return (a > b) - (a < b);
}

static void write_spread(halo_report *report, const char *title, halo_metric metric) {
    halo_plot plot = {.title = title, .x.label = "Share of episodes (%)", .y.label = "m", .from_zero = true};
    for (int i = 0; i < report->rival_count; i++) {
        const halo_evaluation *evaluation = &report->rivals[i]->evaluation;
        const size_t count = evaluation->episodes;
        double *pairs = HALO_TAKE(&report->memory, double, 2 * count);
        if (!pairs)
            return;
        for (size_t k = 0; k < count; k++) {
            double values[HALO_METRIC_COUNT];
            halo_metrics_of(&evaluation->scores[k], values);
            pairs[2 * k + 1] = values[metric];
        }
        qsort(pairs, count, 2 * sizeof *pairs, by_second);
        for (size_t k = 0; k < count; k++)
            pairs[2 * k] = 100.0 * k / (count - 1);
        halo_plot_add(&plot, line_through(pairs, evaluation->episodes, report->rivals[i]->controller, i));
    }
    halo_plot_write(&plot, report->html);
}

void halo_report_spread(halo_report *report) {
    write_spread(report, "Mean error of an episode", HALO_METRIC_MEAN_ERROR);
    write_spread(report, "Largest error of an episode", HALO_METRIC_MAX_ERROR);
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
        number += row[HALO_CURVE_STAGE] == stage;
        if (row[HALO_CURVE_STAGE] == stage && isfinite(row[column])) {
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
    halo_plot_add(&plot, stage_line(report, 2, column, true, "Stage II: currents", 5));
    halo_plot_add(&plot, stage_line(report, 3, column, true, "Stage III: obstacles", 0));
    halo_plot_write(&plot, report->html);
}

void halo_report_learning(halo_report *report) {
    halo_plot plot = {
        .title = "Stage I: cloning the expert", .x.label = "Iteration", .y = {"Loss", .logarithmic = true}};
    halo_plot_add(&plot, stage_line(report, 1, HALO_CURVE_CLONE_LOSS, false, "training", 3));
    halo_plot_add(&plot, stage_line(report, 1, HALO_CURVE_CLONE_VALIDATION_LOSS, false, "held out", HALO_COLOUR_SOFT));
    halo_plot_write(&plot, report->html);
    write_reinforcement(report, "Mean error", (halo_axis){"m", .logarithmic = true}, HALO_CURVE_MEAN_ERROR);
    write_reinforcement(report, "Reward of an episode", (halo_axis){.label = "Reward"}, HALO_CURVE_EPISODE_REWARD);
    write_reinforcement(report, "Episodes that did not fail", (halo_axis){"Share", .high = 1}, HALO_CURVE_SUCCESS_RATE);
}
