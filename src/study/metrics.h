/* Episodes' scores, taken together. A metric is an index into an evaluation's table of them. */
#ifndef HALO_STUDY_METRICS_H
#define HALO_STUDY_METRICS_H

#include "study/results.h"
#include "study/statistics.h"

/* Over the entry's episodes. Only a mean or a share has an interval. */
halo_estimate halo_metric_estimate(const halo_entry *entry, int metric);
/* Whether it is a mean or a share. Only those can be tested. */
bool halo_metric_is_averaged(const halo_metric *metric);

typedef struct {
    halo_estimate difference; /* first less second, episode by episode */
    double paired_p;          /* Student's paired test; for a share, McNemar's exact one */
    double welch_p;           /* NaN for a share */
} halo_contrast;

/* For one of the task's metrics, on the same episodes. A single episode gives no p-values. */
halo_contrast halo_metric_contrast(const halo_entry *first, const halo_entry *second, int metric);
/* 1 if `first` is better than `second`, -1 if it is worse, 0 if the paired test leaves that open. A single episode, or
 * episodes in which nothing is random, are judged by their difference. */
int halo_metric_compare(const halo_entry *first, const halo_entry *second, int metric);

/* Such as "off_route". */
const char *halo_ending_name(halo_ending ending);
int halo_ending_count(const halo_entry *entry, halo_ending ending);
/* Episodes that reached the goal or, where there is none, their end. */
int halo_success_count(const halo_entry *entry);
/* As halo_metric_compare, by such episodes. */
int halo_success_compare(const halo_entry *first, const halo_entry *second);
/* Failing early saves error and energy, so such a controller wins nothing by them. */
bool halo_mostly_fails(const halo_entry *entry);
/* As halo_metric_compare: by success, and where that is level by the task's headline metric. */
int halo_overall_compare(const halo_entry *first, const halo_entry *second);

typedef struct {
    char text[64];
} halo_metric_text;

/* Such as "RMS error, x (m)". */
halo_metric_text halo_metric_label(const halo_metric *metric);
/* Without its unit. */
halo_metric_text halo_metric_format(const halo_metric *metric, double value);
halo_metric_text halo_format_p(double p);

/* Fills `entries` with the subject, then those that flew the same episodes, and returns their number. */
int halo_results_rivals(const halo_results *results, const halo_entry *entries[HALO_MAX_ENTRIES]);
/* The share of its base policy's mean error that Stage II removed; NaN without that stage. */
double halo_results_residual_cut(const halo_results *results);
/* The mean speed of flying the route as planned: the cruise speed, less what a user's corners and stops cost. */
double halo_planned_speed(const halo_scenario *scenario);

#endif
