/* The report's charts against the speed of the current, which show where the vehicle runs out of thrust. */
#include "sim/planner/planner_pace.h"
#include "sim/track.h"
#include "study/metrics.h"
#include "study/report/html.h"
#include "study/report/report.h"

#include <math.h>

enum { MOST_DOTS = 400 };

/* A dot for each episode, or for each that failed. */
static halo_series dots_of(halo_report *report, const halo_evaluation *evaluation, int metric, bool failed) {
    const size_t count = evaluation->episodes < MOST_DOTS ? evaluation->episodes : MOST_DOTS;
    double *pairs = HALO_TAKE(&report->memory, double, 2 * count);
    if (!pairs)
        return (halo_series){0};
    for (size_t i = 0; i < count; i++) {
        const double *score = halo_score(evaluation, (int)i);
        pairs[2 * i] = norm3(splat3(score + HALO_METRIC_CURRENT));
        pairs[2 * i + 1] = failed && evaluation->endings[i] == HALO_END_GOAL ? NAN : score[metric];
    }
    return (halo_series){.mark = HALO_MARK_DOTS, .count = (int)count, .stride = 2, .x = pairs, .y = pairs + 1};
}

static void add_named(halo_plot *plot, halo_series series, const char *name, int colour) {
    series.name = name;
    series.colour = colour;
    halo_plot_add(plot, series);
}

/* `limits` are the currents against which it can keep its speed, and hold its place. */
static void write_chart(halo_report *report, const char *title, halo_axis y, int metric, const double limits[2]) {
    static const char *const names[] = {"too strong to keep speed", "too strong to hold position"};
    const halo_evaluation *sweep = &report->results->sweep, *own = &report->rivals[0]->evaluation;
    halo_plot plot = {.title = title, .x = {"Current (m/s)", .high = 1.35 * limits[1]}, .y = y};
    add_named(&plot, dots_of(report, own, metric, true), NULL, HALO_COLOUR_HAZARD);
    add_named(&plot, dots_of(report, sweep, metric, true), NULL, HALO_COLOUR_HAZARD);
    add_named(&plot, dots_of(report, own, metric, false), report->rivals[0]->controller, 0);
    add_named(&plot, dots_of(report, sweep, metric, false), NULL, 0);
    for (int i = limits[0] < limits[1] ? 0 : 1; i < 2; i++)
        add_named(
            &plot,
            (halo_series){.mark = HALO_MARK_UPRIGHT, .count = 1, .x = &limits[i], .y = &limits[i], .backdrop = true},
            names[i], i ? HALO_COLOUR_HAZARD : HALO_COLOUR_SOFT);
    halo_plot_write(&plot, report->html);
}

void halo_report_current(halo_report *report) {
    const halo_scenario *scenario = report->scenario;
    if (scenario->current.speed[1] == 0 || report->rivals[0]->evaluation.episodes == 1)
        return;
    halo_pace pace;
    halo_pace_init(&pace, scenario);
    const double ahead = halo_pace_top(&pace, (vec3){1, 0, 0}), speed = halo_planned_speed(scenario);
    const double limits[2] = {fmax(ahead - speed, 0), halo_pace_weakest(&pace, true)};
    halo_text *html = report->html;
    halo_text_printf(
        html,
        "<h2>Against the current</h2>\n<p class=\"aside\">A dot is an episode, red if it failed. At full thrust, as "
        "its file describes it, the vehicle can hold its position against %.2f m/s from its weakest side.",
        limits[1]);
    if (limits[0] < limits[1])
        halo_text_printf(html, " It can make %.2f m/s into a head current of %.2f m/s.", speed, limits[0]);
    if (report->results->sweep.episodes > 0) {
        halo_text_add(html, " For these charts alone, ");
        halo_html_text(html, report->rivals[0]->controller);
        halo_text_printf(html, " flew %d more episodes in currents above the scenario's %.2f m/s.",
                         report->results->sweep.episodes, scenario->current.speed[1]);
    }
    halo_text_add(html, "</p>\n<div class=\"figures\">\n");
    write_chart(report, "Mean error", (halo_axis){"m", .logarithmic = true}, HALO_METRIC_MEAN_ERROR, limits);
    write_chart(report, "Time with a thruster at its limit", (halo_axis){"Share of the episode", .high = 1},
                HALO_METRIC_SATURATED, limits);
    halo_text_add(html, "</div>\n");
}
