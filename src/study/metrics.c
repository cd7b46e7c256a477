#include "study/metrics.h"

#include <math.h>
#include <string.h>

const halo_metric_info halo_metrics[HALO_METRIC_COUNT] = {
    [HALO_METRIC_GOAL] = {"goal_rate", "Reached the goal", "reached_goal", 0, 1},
    [HALO_METRIC_MEAN_ERROR] = {"mean_error", "Mean error (m)", NULL, 4, -1},
    [HALO_METRIC_RMSE] = {"rmse", "RMS error (m)", NULL, 4, -1},
    [HALO_METRIC_MAX_ERROR] = {"max_error", "Largest error (m)", NULL, 4, -1},
    [HALO_METRIC_HORIZONTAL_ERROR] = {"horizontal_error", "Horizontal error (m)", NULL, 4, -1},
    [HALO_METRIC_VERTICAL_ERROR] = {"vertical_error", "Vertical error (m)", NULL, 4, -1},
    [HALO_METRIC_SPEED] = {"mean_speed", "Speed (m/s)", NULL, 3, 0},
    [HALO_METRIC_PROGRESS] = {"progress", "Progress (m)", NULL, 1, 0},
    [HALO_METRIC_ENERGY] = {"energy", "Energy (J)", NULL, 0, -1},
    [HALO_METRIC_COMMAND_CHANGE] = {"command_change", "Command change a step", NULL, 4, -1},
    [HALO_METRIC_YAW_FAILURE] = {"yaw_failure_rate", "Lost the heading", "yaw_failure", 0, -1},
    [HALO_METRIC_COLLISION] = {"collision_rate", "Hit an obstacle", "collision", 0, -1},
    [HALO_METRIC_OBSTACLE_PASS] = {"obstacle_pass_rate", "Passed an obstacle", "passed_obstacle", 0, 1},
};

void halo_metrics_of(const halo_episode_score *score, double values[HALO_METRIC_COUNT]) {
    values[HALO_METRIC_GOAL] = score->ending == HALO_END_GOAL;
    values[HALO_METRIC_MEAN_ERROR] = score->mean_error;
    values[HALO_METRIC_RMSE] = score->rmse;
    values[HALO_METRIC_MAX_ERROR] = score->max_error;
    values[HALO_METRIC_HORIZONTAL_ERROR] = score->horizontal_error;
    values[HALO_METRIC_VERTICAL_ERROR] = score->vertical_error;
    values[HALO_METRIC_SPEED] = score->mean_speed;
    values[HALO_METRIC_PROGRESS] = score->progress;
    values[HALO_METRIC_ENERGY] = score->energy;
    values[HALO_METRIC_COMMAND_CHANGE] = score->command_change;
    values[HALO_METRIC_YAW_FAILURE] = score->ending == HALO_END_YAW;
    values[HALO_METRIC_COLLISION] = score->ending == HALO_END_COLLISION;
    values[HALO_METRIC_OBSTACLE_PASS] = score->obstacles_passed > 0;
}

static double value_of(const halo_entry *entry, int episode, halo_metric metric) {
    double values[HALO_METRIC_COUNT];
    halo_metrics_of(&entry->evaluation.scores[episode], values);
    return values[metric];
}

halo_estimate halo_metric_estimate(const halo_entry *entry, halo_metric metric) {
    halo_tally tally = {0};
    for (int i = 0; i < entry->evaluation.episodes; i++)
        halo_tally_add(&tally, value_of(entry, i, metric));
    return halo_metrics[metric].column ? halo_estimate_share((int)lround(tally.mean * tally.count), tally.count)
                                       : halo_estimate_mean(&tally);
}

int halo_metric_compare(const halo_entry *first, const halo_entry *second, halo_metric metric) {
    halo_tally tally = {0};
    for (int i = 0; i < first->evaluation.episodes; i++)
        halo_tally_add(&tally,
                       halo_metrics[metric].better * (value_of(first, i, metric) - value_of(second, i, metric)));
    const halo_estimate gain = halo_estimate_mean(&tally);
    return tally.count == 1 ? (gain.mean > 0) - (gain.mean < 0) : (gain.low > 0) - (gain.high < 0);
}

const char *halo_ending_name(halo_ending ending) {
    static const char *const names[] = {
        [HALO_RUNNING] = "running",           [HALO_END_GOAL] = "goal", [HALO_END_TIME] = "time",
        [HALO_END_OFF_ROUTE] = "off_route",   [HALO_END_YAW] = "yaw",   [HALO_END_COLLISION] = "collision",
        [HALO_END_NOT_FINITE] = "not_finite",
    };
    return names[ending];
}

int halo_ending_count(const halo_entry *entry, halo_ending ending) {
    int count = 0;
    for (int i = 0; i < entry->evaluation.episodes; i++)
        count += entry->evaluation.scores[i].ending == ending;
    return count;
}

double halo_least_clearance(const halo_entry *entry) {
    double least = INFINITY;
    for (int i = 0; i < entry->evaluation.episodes; i++)
        least = fmin(least, entry->evaluation.scores[i].least_clearance);
    return least;
}

int halo_results_rivals(const halo_results *results, const halo_entry *entries[HALO_MAX_ENTRIES]) {
    entries[0] = &results->entries[0];
    int count = 1;
    for (int i = 1; i < results->entry_count; i++)
        if (strcmp(results->entries[i].scenario, entries[0]->scenario) == 0)
            entries[count++] = &results->entries[i];
    return count;
}

double halo_results_residual_cut(const halo_results *results) {
    if (results->residual_entry == results->base_entry)
        return NAN;
    return 1 - halo_metric_estimate(&results->entries[results->residual_entry], HALO_METRIC_MEAN_ERROR).mean /
                   halo_metric_estimate(&results->entries[results->base_entry], HALO_METRIC_MEAN_ERROR).mean;
}

double halo_planned_speed(const halo_scenario *scenario) {
    const halo_route *drawn = &scenario->drawn;
    return drawn->samples ? drawn->length / (drawn->goal * drawn->period) : scenario->cruise;
}
