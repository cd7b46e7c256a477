/* report.html: one file that holds its own charts and style. */
#ifndef HALO_STUDY_REPORT_H
#define HALO_STUDY_REPORT_H

#include "base/arena.h"
#include "study/summary.h"

void halo_report_write(const halo_results *results, const halo_scenario *scenario, const halo_summary *summary,
                       halo_text *html);

/* What the report's sections draw from. */
typedef struct {
    const halo_results *results;
    const halo_scenario *scenario;
    int rival_count; /* the subject, then those that flew its episodes; the index is also the colour */
    const halo_entry *rivals[HALO_MAX_ENTRIES];
    halo_arena memory; /* for what is derived from the traces */
    halo_text *html;
} halo_report;

/* The distance from the route in one row of a trace, m. */
double halo_report_error_at(const double *row);

/* Each appends its figures. */
void halo_report_views(halo_report *report);
void halo_report_histories(halo_report *report);
void halo_report_commands(const halo_report *report);
void halo_report_spread(halo_report *report);
void halo_report_learning(halo_report *report);

#endif
