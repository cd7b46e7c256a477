/* The parts of a report that are particular to the task `glider`. */
#include "sim/gliding.h"
#include "study/report/presentation.h"

#include <math.h>

static double depth_error_at(const double *row) { return row[HALO_TRACE_POSITION + 2] - row[HALO_GLIDING_TRACE_DEPTH]; }
static double pitch_error_at(const double *row) { return row[HALO_TRACE_EULER + 1] - row[HALO_GLIDING_TRACE_PITCH]; }

static void write_subtitle(const halo_scenario *scenario, halo_text *html) {
    halo_text_printf(html, " gliding at a pitch of %g rad and %.3f m/s in depth", scenario->glide.pitch,
                     scenario->cruise);
}

static void write_definitions(const halo_scenario *scenario, halo_text *html) {
    (void)scenario;
    halo_text_add(html, "Errors are from the reference at the same time; settled ones count the second half of each "
                        "leg. Overshoot is past the reference's greatest depth or pitch, as a share of that. The "
                        "pump's setting runs from -1 to 1. A glider has diverged once it pitches past the vertical, or "
                        "is a whole leg from its depth.");
}

static void write_conditions(const halo_scenario *scenario, halo_text *html) {
    static const char *const disturbances[] = {"none", "large and slow, in pitch", "small and quick, in pitch"};
    const halo_glider *glider = &scenario->glider;
    const halo_glide *glide = &scenario->glide;
    const halo_glider_conditions *conditions = &scenario->conditions;
    halo_text_printf(html, "<dt>Glider</dt><dd>%g kg, in water of %g kg/m^3 %s a surface</dd>\n", glider->mass,
                     scenario->water_density, conditions->surface ? "with" : "without");
    halo_text_printf(html, "<dt>Legs</dt><dd>%d of %g s, each opening with a turn of %g s</dd>\n<dt>Actuators</dt><dd>",
                     glide->legs, glide->leg_time, glide->turn_time);
    if (conditions->rate_limits)
        halo_text_printf(html, "the pump's setting changes by up to %g a second, and the mass moves at up to %g mm/s",
                         glider->pump_rate, 1000 * glider->moving_mass_rate);
    else
        halo_text_add(html, "limited in range, but instant");
    halo_text_add(html, "</dd>\n<dt>Hydrodynamics</dt><dd>");
    if (conditions->uncertainty > 0)
        halo_text_printf(html, "each coefficient up to %g%% larger than stated, redrawn every %g s",
                         100 * conditions->uncertainty, conditions->uncertainty_period);
    else
        halo_text_add(html, "as stated");
    halo_text_printf(html, "</dd>\n<dt>Disturbance</dt><dd>%s</dd>\n", disturbances[conditions->disturbance]);
    halo_text_printf(html, "<dt>Physics</dt><dd>the %s equations, with a step of %g s in float64</dd>\n",
                     glider->equations == HALO_GLIDER_FULL ? "full" : "simplified", scenario->step);
}

static void write_first_episode(halo_report *report) {
    halo_text_add(report->html, "<div class=\"figures\">\n");
    halo_report_column(report, "Depth", (halo_axis){.label = "m", .reversed = true}, "down", "reference_down",
                       "reference");
    halo_report_column(report, "Pitch", (halo_axis){.label = "rad, nose up"}, "pitch", "reference_pitch", "reference");
    halo_report_history(report, "Depth error", "m too deep", depth_error_at, NAN);
    halo_report_history(report, "Pitch error", "rad, nose up", pitch_error_at, NAN);
    halo_report_column(report, "Pump", (halo_axis){.label = "Setting; 1 is heaviest"}, "pump", NULL, NULL);
    halo_report_column(report, "Moving mass", (halo_axis){.label = "m forward"}, "moving_mass", NULL, NULL);
    halo_text_add(report->html, "</div>\n");
}

const halo_presentation halo_glider_presentation = {
    .judge = halo_verdict_by_headline,
    .subtitle = write_subtitle,
    .definitions = write_definitions,
    .conditions = write_conditions,
    .first_episode = write_first_episode,
    .spread = HALO_GLIDING_PITCH_RMSE,
    .actuator = "Actuator",
};
