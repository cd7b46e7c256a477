/* What the results mean, in plain words. */
#ifndef HALO_STUDY_VERDICT_H
#define HALO_STUDY_VERDICT_H

#include "study/results.h"

typedef struct {
    char text[512];
    bool caution; /* it counts against the run's controller */
} halo_finding;

/* The first finding is the headline. */
typedef struct {
    int count;
    halo_finding findings[HALO_MAX_ENTRIES + 3];
} halo_verdict;

void halo_verdict_reach(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);

#endif
