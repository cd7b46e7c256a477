/* The parts of a report that are particular to `line`. */
#include "sim/line.h"
#include "study/report/presentation.h"

#include <math.h>

static double sway_at(const double *row) { return row[HALO_TRACE_POSITION + 1]; }
static double yaw_at(const double *row) { return row[HALO_TRACE_EULER + 2] * 180 / M_PI; }
static double surge_at(const double *row) { return row[HALO_TRACE_VELOCITY]; }

static void write_subtitle(const halo_scenario *scenario, halo_text *html) {
    (void)scenario;
    halo_text_add(html, " on a straight line, along which a thruster fails");
}

static void write_definitions(const halo_scenario *scenario, halo_text *html) {
    halo_text_printf(html,
                     "The sums add the distance from the line and the heading error over %d samples, %g s apart, from "
                     "the fault on. Going slowly lowers both, so read them with the distance.",
                     scenario->line.samples, scenario->line.steps_per_sample * scenario->step);
}

static void write_conditions(const halo_scenario *scenario, halo_text *html) {
    halo_report_plant(scenario, html);
    halo_text_printf(html, "<dt>Physics</dt><dd>a step of %g s in float64</dd>\n", scenario->step);
}

static void write_plan(const halo_report *report) {
    halo_plot plot = {.title = "Plan view",
                      .x = {.label = "North (m)"},
                      .y = {.label = "East (m)", .reversed = true},
                      .true_scale = true};
    for (int i = 0; i < report->rival_count; i++)
        halo_plot_add(&plot, halo_trace_line(&report->rivals[i]->evaluation.trace, HALO_TRACE_POSITION,
                                             HALO_TRACE_POSITION + 1, report->rivals[i]->controller, i));
    halo_plot_write(&plot, report->html);
}

static void write_first_episode(halo_report *report) {
    const double *score = halo_score(&report->rivals[0]->evaluation, 0);
    if (!isnan(score[HALO_LINE_FAULT_TIME]))
        halo_text_printf(report->html, "<p class=\"aside\">Thruster %.0f fails at %.2f s.</p>\n",
                         score[HALO_LINE_FAULT_THRUSTER], score[HALO_LINE_FAULT_TIME]);
    halo_text_add(report->html, "<div class=\"figures\">\n");
    write_plan(report);
    halo_report_history(report, "Sway error", "m to starboard", sway_at, NAN);
    halo_report_history(report, "Heading error", "Degrees to starboard", yaw_at, NAN);
    halo_report_history(report, "Speed ahead", "m/s", surge_at, NAN);
    halo_text_add(report->html, "</div>\n");
}

const halo_presentation halo_line_presentation = {
    .judge = halo_verdict_by_headline,
    .subtitle = write_subtitle,
    .definitions = write_definitions,
    .conditions = write_conditions,
    .first_episode = write_first_episode,
    .spread = HALO_LINE_YAW_SUM,
    .actuator = "Thruster",
};
