/* How each task's results are put into words and pictures. */
#ifndef HALO_STUDY_REPORT_PRESENTATION_H
#define HALO_STUDY_REPORT_PRESENTATION_H

#include "study/report/report.h"

typedef struct {
    /* Adds findings, the headline first. It may be halo_verdict_by_headline, or call that and add to it. */
    void (*judge)(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);
    /* Each of these appends HTML. The first continues "Simulated: VEHICLE". */
    void (*subtitle)(const halo_scenario *scenario, halo_text *html);
    /* Sentences beneath the table that define the metrics. */
    void (*definitions)(const halo_scenario *scenario, halo_text *html);
    /* <dt> and <dd> pairs that say what was simulated. */
    void (*conditions)(const halo_scenario *scenario, halo_text *html);
    /* What follows the heading "The first episode": figures within <div class="figures">. */
    void (*first_episode)(halo_report *report);
    /* Optional: sections that follow "All episodes". */
    void (*more)(halo_report *report);
    int spread;           /* a metric to chart over the episodes beside the headline one; 0 for none */
    const char *actuator; /* such as "Thruster" */
} halo_presentation;

const halo_presentation *halo_presentation_of(const halo_scenario *scenario);

extern const halo_presentation halo_line_presentation, halo_track_presentation, halo_timed_presentation,
    halo_glider_presentation;
void halo_track_judge(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);

#endif
