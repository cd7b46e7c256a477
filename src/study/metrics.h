/* Episodes' scores, taken together. A metric is an index into an evaluation's table of them. */
#ifndef HALO_STUDY_METRICS_H
#define HALO_STUDY_METRICS_H

#include "study/results.h"
#include "study/statistics.h"

/* Over the entry's episodes. Only a mean or a share has an interval. */
halo_estimate halo_metric_estimate(const halo_entry *entry, int metric);
/* 1 if `first` is better than `second` on the same episodes, -1 if it is worse, 0 if the 95% interval of the paired
 * differences holds zero. A single episode is judged by its difference. */
int halo_metric_compare(const halo_entry *first, const halo_entry *second, int metric);

/* Such as "off_route". */
const char *halo_ending_name(halo_ending ending);
int halo_ending_count(const halo_entry *entry, halo_ending ending);
/* Episodes that reached the goal or, where there is none, their end. */
int halo_success_count(const halo_entry *entry);
/* As halo_metric_compare, by such episodes. */
int halo_success_compare(const halo_entry *first, const halo_entry *second);

typedef struct {
    char text[64];
} halo_metric_text;

/* Such as "RMS error, x (m)". */
halo_metric_text halo_metric_label(const halo_metric *metric);
/* Without its unit. */
halo_metric_text halo_metric_format(const halo_metric *metric, double value);

/* Fills `entries` with the subject, then those that flew the same episodes, and returns their number. */
int halo_results_rivals(const halo_results *results, const halo_entry *entries[HALO_MAX_ENTRIES]);
/* The share of its base policy's mean error that Stage II removed; NaN without that stage. */
double halo_results_residual_cut(const halo_results *results);
/* The mean speed of flying the route as planned: the cruise speed, less what a user's corners and stops cost. */
double halo_planned_speed(const halo_scenario *scenario);

#endif
