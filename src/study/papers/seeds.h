/* A metric over a run's training seeds and episodes. Intervals and tests cover the choice of both. */
#ifndef HALO_STUDY_PAPERS_SEEDS_H
#define HALO_STUDY_PAPERS_SEEDS_H

#include "study/metrics.h"
#include "study/papers/plan.h"

const halo_metric *halo_seeds_metric(const halo_plan_run *run, const char *metric);
/* With one seed, it is halo_metric_estimate. */
halo_estimate halo_seeds_estimate(const halo_plan_run *run, const char *metric);
/* The cell's metric less `factor` times that of its `against`, if it has one, paired by episode and by seed. Episodes
 * in which nothing is random add nothing to the variance. */
halo_spread halo_seeds_difference(const halo_plan_cell *cell, double factor);
/* Of the cell's run and its `against`. With one seed each, these are the p-values of halo_metric_contrast. */
double halo_seeds_paired_p(const halo_plan_cell *cell);
double halo_seeds_welch_p(const halo_plan_cell *cell);
/* The share of all its episodes that failed; 0 for NULL. */
double halo_seeds_failed(const halo_plan_run *run);

#endif
