/* What a finished study prints and writes. */
#ifndef HALO_STUDY_PAPERS_STUDY_OUTPUT_H
#define HALO_STUDY_PAPERS_STUDY_OUTPUT_H

#include "study/papers/plan.h"
#include "study/statistics.h"

#define HALO_QUICK_WORDS \
    "This is the quick version of the study. Its figures and verdicts are not those of the full one."

/* Sets the results' JSON and table, and writes study.yaml, report.html and metrics.json. */
halo_status halo_study_publish(const halo_plan *plan, halo_results *results, const char *folder, halo_message *message);

/* A metric, a cut in per cent or a p-value. Only the first can have an interval. */
halo_estimate halo_study_value(const halo_plan_cell *cell);
/* The cell's published figure; NaN if it has none. */
double halo_study_published(const halo_plan_cell *cell);
/* Fills `table`, and appends the sentences that go beneath it to `caption`. */
void halo_study_tabulate(const halo_plan_table *planned, halo_table *table, halo_text *caption);

/* `table` is working memory. */
void halo_study_write_report(const halo_plan *plan, const halo_results *results, halo_table *table, halo_text *html);

#endif
