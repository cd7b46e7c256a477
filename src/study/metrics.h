/* The figures by which episodes are judged. One table drives the JSON, the CSV and the printed tables. */
#ifndef HALO_STUDY_METRICS_H
#define HALO_STUDY_METRICS_H

#include "study/results.h"
#include "study/statistics.h"

typedef enum {
    HALO_METRIC_GOAL,
    HALO_METRIC_MEAN_ERROR,
    HALO_METRIC_RMSE,
    HALO_METRIC_MAX_ERROR,
    HALO_METRIC_HORIZONTAL_ERROR,
    HALO_METRIC_VERTICAL_ERROR,
    HALO_METRIC_SPEED,
    HALO_METRIC_PROGRESS,
    HALO_METRIC_ENERGY,
    HALO_METRIC_COMMAND_CHANGE,
    HALO_METRIC_YAW_FAILURE,
    HALO_METRIC_COLLISION,
    HALO_METRIC_OBSTACLE_PASS,
    HALO_METRIC_COUNT
} halo_metric;

typedef struct {
    const char *key, *label;
    const char *column; /* in episodes.csv, for a share of episodes, each of which is 0 or 1; otherwise NULL */
    int decimals;       /* to print */
    int better;         /* 1 if more is better, -1 if less is, 0 if neither */
} halo_metric_info;

extern const halo_metric_info halo_metrics[HALO_METRIC_COUNT];

void halo_metrics_of(const halo_episode_score *score, double values[HALO_METRIC_COUNT]);
/* Over the entry's episodes. */
halo_estimate halo_metric_estimate(const halo_entry *entry, halo_metric metric);
/* 1 if `first` is better than `second` on the same episodes, -1 if it is worse, 0 if the 95% interval of the paired
 * differences holds zero. A single episode is judged by its difference. */
int halo_metric_compare(const halo_entry *first, const halo_entry *second, halo_metric metric);

/* Such as "off_route". */
const char *halo_ending_name(halo_ending ending);
int halo_ending_count(const halo_entry *entry, halo_ending ending);
/* m, over all episodes; infinite without obstacles. */
double halo_least_clearance(const halo_entry *entry);

/* Fills `entries` with the subject, then those that flew the same episodes, and returns their number. */
int halo_results_rivals(const halo_results *results, const halo_entry *entries[HALO_MAX_ENTRIES]);
/* The share of its base policy's mean error that Stage II removed; NaN without that stage. */
double halo_results_residual_cut(const halo_results *results);
/* The mean speed of flying the route as planned: the cruise speed, less what a user's corners and stops cost. */
double halo_planned_speed(const halo_scenario *scenario);

#endif
