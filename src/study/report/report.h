/* report.html: one file that holds its own charts and style. */
#ifndef HALO_STUDY_REPORT_REPORT_H
#define HALO_STUDY_REPORT_REPORT_H

#include "base/arena.h"
#include "study/report/plot.h"
#include "study/report/summary.h"

void halo_report_write(const halo_results *results, const halo_scenario *scenario, const halo_summary *summary,
                       halo_text *html);

void halo_report_verdict(const halo_verdict *verdict, halo_text *html);
/* A section, if there are any. */
void halo_report_notes(const halo_notes *notes, halo_text *html);
/* A <dt> and <dd>: the version, the kernels and the time taken. */
void halo_report_program(const halo_results *results, halo_text *html);

/* What the report's sections draw from. */
typedef struct {
    const halo_results *results;
    const halo_scenario *scenario;
    int rival_count; /* the subject, then those that flew its episodes; the index is also the colour */
    const halo_entry *rivals[HALO_MAX_ENTRIES];
    halo_arena memory; /* for what is derived from the traces */
    int playbacks;     /* begun so far */
    double playing;    /* s that the present one covers; 0 outside any */
    halo_text *html;
} halo_report;

/* The distance from the route in one row of a trace, m. */
double halo_report_error_at(const double *row);

/* One column of a trace against another. */
halo_series halo_trace_line(const halo_trace *trace, int x, int y, const char *name, int colour);
/* A value of each row of a rival's trace, against time. */
halo_series halo_report_line(halo_report *report, int rival, double value_at(const double *row));

/* A figure with such a line for each rival. `reference` is drawn as a level line, unless it is NaN. */
void halo_report_history(halo_report *report, const char *title, const char *unit, double value_at(const double *row),
                         double reference);
/* A figure of the named column for each rival that has it, and of the subject's column `guide`, if not NULL, dashed. */
void halo_report_column(const halo_report *report, const char *title, halo_axis y, const char *column,
                        const char *guide, const char *guide_name);
/* <dt> and <dd> pairs for what thruster-driven tasks share: the vehicle, its fault and sensors, and the water. */
void halo_report_plant(const halo_scenario *scenario, halo_text *html);

/* Each appends its figures. The views are of a route. */
void halo_report_views(halo_report *report);
void halo_report_commands(const halo_report *report);
void halo_report_spread(halo_report *report);
void halo_report_learning(halo_report *report);
void halo_report_search(halo_report *report);
/* Each appends a section, if it has anything to show. */
void halo_report_signals(const halo_report *report);
void halo_report_current(halo_report *report);

#endif
