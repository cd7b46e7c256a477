/* The parts of a report that are particular to `track`. */
#include "sim/track.h"
#include "study/metrics.h"
#include "study/report/handovers.h"
#include "study/report/html.h"
#include "study/report/playback.h"
#include "study/report/presentation.h"

#include <math.h>
#include <string.h>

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

static void write_subtitle(const halo_scenario *scenario, halo_text *html) {
    halo_text_printf(html, " at a reference speed of %.2f m/s", scenario->cruise);
    if (scenario->drawn.samples)
        halo_text_printf(html, " (a mean of %.2f m/s with this route's corners and stops)",
                         halo_planned_speed(scenario));
}

static void write_definitions(const halo_scenario *scenario, halo_text *html) {
    halo_text_add(html, "Error is the distance to the nearest point of the route");
    if (halo_scenario_has_obstacles(scenario))
        halo_text_add(html, ", detours round obstacles included. The least clearance is that of the worst episode");
    halo_text_add(html, ".");
    if (scenario->sensors.dead_reckoning)
        halo_text_add(html,
                      " Here the nearest point is that of the reckoned position. The believed error is the reckoned "
                      "position's distance from it, and the other errors are the true position's.");
}

static void write_conditions(const halo_scenario *scenario, halo_text *html) {
    const int spheres = halo_scenario_spheres(scenario), planes = scenario->obstacles.plane_count;
    halo_report_plant(scenario, html);
    halo_text_add(html, "<dt>Route</dt><dd>");
    if (scenario->drawn.samples)
        halo_text_printf(html, "%.1f m through %d points, planned at a mean of %.2f m/s", scenario->drawn.length,
                         scenario->route.point_count, halo_planned_speed(scenario));
    else
        halo_text_printf(html, "%g m, random for each episode", scenario->route.length);
    halo_text_printf(html, "</dd>\n<dt>Obstacles</dt><dd>%d sphere%s, %d plane%s</dd>\n", spheres,
                     spheres == 1 ? "" : "s", planes, planes == 1 ? "" : "s");
    halo_text_printf(html,
                     "<dt>Physics</dt><dd>a step of %g s in %s; controllers are told neither current nor mass</dd>\n",
                     scenario->step, scenario->precision == HALO_FLOAT64 ? "float64" : "float32");
}

static void write_episode(halo_report *report, const char *name) {
    const double *score = halo_score(&report->rivals[0]->evaluation, 0), *current = score + HALO_METRIC_CURRENT;
    halo_text_printf(
        report->html,
        "<p class=\"aside\">The current is %.2f m/s north, %.2f m/s east and %.2f m/s down, and the vehicle has %.0f%% "
        "of its stated mass. The views are at true scale. Press the bar to go to a time.</p>\n",
        current[0], current[1], current[2], 100 * score[HALO_METRIC_MASS_SCALE]);
    halo_playback_begin(report, name);
    halo_report_views(report);
    halo_report_history(report, "Distance from the route", "m", halo_report_error_at, NAN);
    halo_report_history(report, "Depth error", "m below the route", depth_error_at, NAN);
    halo_report_history(report, "Heading error", "Degrees to starboard", heading_error_at, NAN);
    halo_report_history(report, "Speed over ground", "m/s", speed_at, report->scenario->cruise);
    halo_playback_end(report);
}

static void write_first_episode(halo_report *report) { write_episode(report, "first"); }

static void describe_worst(const halo_entry *subject, int episode, halo_text *html) {
    const halo_evaluation *evaluation = &subject->evaluation;
    const double *score = halo_score(evaluation, episode);
    halo_text_add(html, "<h2>The worst episode</h2>\n<p>For ");
    halo_html_text(html, subject->controller);
    halo_text_printf(html, " it was episode %d%s, which ended as \"%s\" after %.0f s, with a mean error of %.3f m.",
                     episode + 1, episode ? "" : ", shown above", halo_ending_name(evaluation->endings[episode]),
                     score[HALO_METRIC_DURATION], score[HALO_METRIC_MEAN_ERROR]);
    if (score[HALO_METRIC_FAULT] > 0)
        halo_text_printf(html, " The fault was in thruster %.0f.", score[HALO_METRIC_FAULT]);
    halo_handovers_describe(subject, episode, html);
    halo_text_add(html, "</p>\n");
}

static void write_worst_episode(halo_report *report) {
    const halo_results *results = report->results;
    if (report->rivals[0]->evaluation.episodes > 1)
        describe_worst(report->rivals[0], results->worst_episode, report->html);
    if (results->worst_episode == 0)
        return;
    const halo_entry *rivals[HALO_MAX_ENTRIES];
    memcpy(rivals, report->rivals, sizeof rivals);
    for (int i = 0; i < report->rival_count; i++)
        report->rivals[i] = &results->worst[rivals[i] - results->entries];
    write_episode(report, "worst");
    memcpy(report->rivals, rivals, sizeof rivals);
}

static void write_more(halo_report *report) {
    halo_report_current(report);
    write_worst_episode(report);
}

const halo_presentation halo_track_presentation = {
    .judge = halo_track_judge,
    .subtitle = write_subtitle,
    .definitions = write_definitions,
    .conditions = write_conditions,
    .first_episode = write_first_episode,
    .more = write_more,
    .spread = HALO_METRIC_MAX_ERROR,
    .actuator = "Thruster",
};
