/* Means and shares, with 95% confidence intervals, and tests of significance. */
#ifndef HALO_STUDY_STATISTICS_H
#define HALO_STUDY_STATISTICS_H

#include "math/student.h"

#include <stdbool.h>

#define HALO_SIGNIFICANCE 0.05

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

/* A mean, with the variance of its error and that variance's degrees of freedom. */
typedef struct {
    double mean, variance, degrees;
} halo_spread;

/* Its variance is NaN for a single value. */
halo_spread halo_spread_of(const halo_tally *tally);
/* The sum of two whose errors are independent, with Satterthwaite's degrees of freedom. */
halo_spread halo_spread_add(halo_spread first, halo_spread second);
halo_estimate halo_spread_interval(halo_spread spread);
/* The two-sided p-value of a mean of zero. */
double halo_spread_test(halo_spread spread);

/* The mean of a table whose rows and columns are both drawn at random, such as training seeds and episodes: the two-way
 * model of random effects. With `fixed_columns`, only the rows are drawn. */
typedef double halo_table_value(const void *table, int row, int column);
halo_spread halo_spread_crossed(halo_table_value *value, const void *table, int rows, int columns, bool fixed_columns);

/* Each test gives a two-sided p-value. The t tests give NaN for fewer than two values and, where nothing varies, 1 for
 * equal means and 0 for unequal ones. */
double halo_test_paired(const halo_tally *differences);
double halo_test_welch(const halo_tally *first, const halo_tally *second);
/* McNemar's exact test for paired yes-or-no trials, from the pairs in which only one side, or only the other, won. */
double halo_test_discordant(int wins, int losses);

#endif
