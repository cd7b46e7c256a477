/* The results in brief, as the terminal and the report both give them. */
#ifndef HALO_STUDY_REPORT_SUMMARY_H
#define HALO_STUDY_REPORT_SUMMARY_H

#include "study/report/table.h"
#include "study/report/verdict.h"
#include "study/statistics.h"

typedef struct {
    char title[160];
    halo_table table;
} halo_test_table;

typedef struct {
    char title[160];
    halo_verdict verdict;
    halo_table rivals; /* a row for each metric, a column for each controller on the run's scenario */
    halo_table stages; /* a row for each entry of an earlier stage; no rows if there are none */
    int test_count;    /* in a comparison of several episodes: each rival against the first */
    halo_test_table tests[HALO_MAX_ENTRIES - 1];
} halo_summary;

/* `summary` arrives zeroed. */
void halo_summarise(const halo_results *results, const halo_scenario *scenario, halo_summary *summary);
void halo_summary_write_text(const halo_summary *summary, halo_text *text);
void halo_cell_set_value(halo_cell *cell, const halo_metric *info, halo_estimate estimate);
/* A metric over the entry's episodes, with its interval. */
void halo_cell_set_estimate(halo_cell *cell, const halo_entry *entry, int metric);

#endif
