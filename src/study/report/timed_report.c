/* The parts of a verdict and a report that are particular to `timed`. */
#include "math/vector.h"
#include "sim/timed.h"
#include "study/metrics.h"
#include "study/report/presentation.h"

#include <math.h>

static double mean_of(const halo_entry *entry, int metric) { return halo_metric_estimate(entry, metric).mean; }

/* Accuracy is easily bought with force, so the two are stated together. */
static void judge(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    const halo_entry *subject = &results->entries[0];
    const halo_metric *force = &halo_timed_task.metrics[HALO_TIMED_PEAK_FORCE];
    const double peak = mean_of(subject, HALO_TIMED_PEAK_FORCE), weight = scenario->vehicle.mass * HALO_GRAVITY;
    halo_verdict_by_headline(results, scenario, verdict);
    halo_text text = {0};
    halo_text_printf(
        &text,
        "%s kept to an RMS error of %.2g, %.2g and %.2g m in x, y and z and %.2g rad in yaw, with a peak force of %s N",
        subject->controller, mean_of(subject, HALO_TIMED_RMSE), mean_of(subject, HALO_TIMED_RMSE + 1),
        mean_of(subject, HALO_TIMED_RMSE + 2), mean_of(subject, HALO_TIMED_RMSE + 3),
        halo_metric_format(force, peak).text);
    if (peak > 2 * weight)
        halo_text_printf(&text, ": %.0f times the vehicle's weight in air", peak / weight);
    halo_text_add(&text, ".");
    halo_verdict_add(verdict, &text, peak > 2 * weight);
}

static void write_subtitle(const halo_scenario *scenario, halo_text *html) {
    halo_text_printf(html, " following a timed reference for %g s", scenario->duration);
}

static void write_definitions(const halo_scenario *scenario, halo_text *html) {
    const halo_score_settings *score = &scenario->score;
    halo_text_printf(
        html,
        "Errors, effort and cost are those from %g to %g s. Effort is the mean norm of the commands, and cost "
        "is the mean norm of the four errors plus %g times the effort. Peaks are of the whole episode, and "
        "the settling time is its last moment with an error above %g m or rad.",
        score->from, fmin(score->until, scenario->duration), score->effort_weight, score->band);
}

static void write_conditions(const halo_scenario *scenario, halo_text *html) {
    halo_report_plant(scenario, html);
    halo_text_printf(
        html, "<dt>Reference</dt><dd>%d piece%s over %g s</dd>\n<dt>Physics</dt><dd>a step of %g s in float64</dd>\n",
        scenario->piece_count, scenario->piece_count == 1 ? "" : "s", scenario->duration, scenario->step);
}

/* `across` and `up` are axes of the world. */
static void write_view(const halo_report *report, const char *title, int across, int up) {
    static const char *const labels[] = {"North (m)", "East (m)", "Depth (m)"};
    halo_plot plot = {
        .title = title, .x.label = labels[across], .y = {labels[up], .reversed = up == 2}, .true_scale = true};
    halo_series reference = halo_trace_line(&report->rivals[0]->evaluation.trace, HALO_TRACE_REFERENCE + across,
                                            HALO_TRACE_REFERENCE + up, "reference", HALO_COLOUR_INK);
    reference.mark = HALO_MARK_DASHED;
    halo_plot_add(&plot, reference);
    for (int i = 0; i < report->rival_count; i++)
        halo_plot_add(&plot, halo_trace_line(&report->rivals[i]->evaluation.trace, HALO_TRACE_POSITION + across,
                                             HALO_TRACE_POSITION + up, report->rivals[i]->controller, i));
    halo_plot_write(&plot, report->html);
}

/* Within the scoring window, where a large error at the start does not hide the rest. */
static void write_error(const halo_report *report, int axis) {
    static const char *const titles[] = {"Error in x", "Error in y", "Error in z", "Error in yaw"};
    const halo_score_settings *score = &report->scenario->score;
    halo_plot plot = {
        .title = titles[axis], .x.label = "Time (s)", .y.label = axis < 3 ? "m" : "rad", .from_zero = true};
    for (int i = 0; i < report->rival_count; i++) {
        halo_series line = halo_trace_line(&report->rivals[i]->evaluation.trace, HALO_TRACE_TIME,
                                           HALO_TRACE_ERROR + axis, report->rivals[i]->controller, i);
        for (; line.count > 0 && *line.x < score->from; line.count--) {
            line.x += line.stride;
            line.y += line.stride;
        }
        while (line.count > 0 && line.x[(size_t)(line.count - 1) * line.stride] > score->until)
            line.count--;
        halo_plot_add(&plot, line);
    }
    halo_plot_write(&plot, report->html);
}

static double distance_at(const double *row) {
    const double distance = norm3(splat3(row + HALO_TRACE_ERROR));
    return distance > 0 ? distance : NAN;
}

static void write_distance(halo_report *report) {
    halo_plot plot = {.title = "Distance from the reference", .x.label = "Time (s)", .y = {"m", .logarithmic = true}};
    for (int i = 0; i < report->rival_count; i++)
        halo_plot_add(&plot, halo_report_line(report, i, distance_at));
    halo_plot_write(&plot, report->html);
}

static void write_disturbances(const halo_report *report) {
    static const char *const names[] = {"north (N)", "east (N)", "down (N)", "yaw (N m)"};
    halo_plot plot = {.title = "Disturbing loads", .x.label = "Time (s)", .y.label = "N or N m"};
    for (int axis = 0; axis < HALO_TIMED_AXES; axis++)
        halo_plot_add(&plot, halo_trace_line(&report->rivals[0]->evaluation.trace, HALO_TRACE_TIME,
                                             HALO_TRACE_EXTERNAL + axis, names[axis], axis));
    halo_plot_write(&plot, report->html);
}

static double force_at(const double *row) { return norm3(splat3(row + HALO_TRACE_THRUST)); }

static void write_first_episode(halo_report *report) {
    halo_text_add(report->html,
                  "<p class=\"aside\">x is north, y east and z down. The views are at true scale, and each "
                  "axis's error is drawn for the time that is scored.</p>\n<div class=\"figures\">\n");
    write_view(report, "From above", 1, 0);
    write_view(report, "From the side", 0, 2);
    write_distance(report);
    halo_report_history(report, "Force of the thrusters", "N", force_at, NAN);
    for (int axis = 0; axis < HALO_TIMED_AXES; axis++)
        write_error(report, axis);
    if (report->scenario->disturbance_count > 0)
        write_disturbances(report);
    halo_text_add(report->html, "</div>\n");
}

const halo_presentation halo_timed_presentation = {
    .judge = judge,
    .subtitle = write_subtitle,
    .definitions = write_definitions,
    .conditions = write_conditions,
    .first_episode = write_first_episode,
    .spread = HALO_TIMED_PEAK_FORCE,
    .actuator = "Thruster",
};
