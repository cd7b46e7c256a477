/* Means and shares, with 95% confidence intervals. */
#ifndef HALO_STUDY_STATISTICS_H
#define HALO_STUDY_STATISTICS_H

typedef struct {
    double mean, low, high;
} halo_estimate;

/* Welford's running sums. Starts as {0}. */
typedef struct {
    int count;
    double mean, squared_deviations;
} halo_tally;

void halo_tally_add(halo_tally *tally, double value);
/* Student's t interval. A single value has none: low and high are NaN. */
halo_estimate halo_estimate_mean(const halo_tally *tally);
/* Wilson's score interval, which stays inside [0, 1] and keeps its width when every trial goes the same way. */
halo_estimate halo_estimate_share(int successes, int trials);

#endif
