/* What the results mean, in plain words. */
#ifndef HALO_STUDY_REPORT_VERDICT_H
#define HALO_STUDY_REPORT_VERDICT_H

#include "base/text.h"
#include "study/results.h"

typedef struct {
    char text[512];
    bool caution; /* it counts against the run's controller */
} halo_finding;

/* The first finding is the headline. */
typedef struct {
    int count;
    halo_finding findings[HALO_MAX_ENTRIES + 8];
} halo_verdict;

void halo_verdict_reach(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);
/* Moves the text into a new finding. */
void halo_verdict_add(halo_verdict *verdict, halo_text *text, bool caution);
/* Findings that suit any task: the subject's headline metric, its failures, and each rival against it. */
void halo_verdict_by_headline(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);
/* Findings on each controller that names failed thrusters, or that had gains rejected. */
void halo_verdict_on_faults(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);

#endif
