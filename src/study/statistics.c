#include "study/statistics.h"

#include <math.h>

void halo_tally_add(halo_tally *tally, double value) {
    const double deviation = value - tally->mean;
    tally->count++;
    tally->mean += deviation / tally->count;
    tally->squared_deviations += deviation * (value - tally->mean);
}

halo_spread halo_spread_of(const halo_tally *tally) {
    const double variance = tally->count < 2 ? NAN : tally->squared_deviations / (tally->count - 1) / tally->count;
    return (halo_spread){tally->mean, variance, tally->count - 1};
}

halo_spread halo_spread_add(halo_spread first, halo_spread second) {
    const double variance = first.variance + second.variance, share = variance > 0 ? first.variance / variance : 1;
    const double degrees = 1 / (share * share / first.degrees + (1 - share) * (1 - share) / second.degrees);
    return (halo_spread){first.mean + second.mean, variance, degrees};
}

halo_estimate halo_spread_interval(halo_spread spread) {
    const double half =
        spread.variance > 0 ? halo_student_975(spread.degrees) * sqrt(spread.variance) : spread.variance;
    return (halo_estimate){spread.mean, spread.mean - half, spread.mean + half};
}

double halo_spread_test(halo_spread spread) {
    if (isnan(spread.variance))
        return NAN;
    return spread.variance == 0 ? spread.mean == 0
                                : halo_student_tails(spread.mean / sqrt(spread.variance), spread.degrees);
}

halo_spread halo_spread_crossed(halo_table_value *value, const void *table, int rows, int columns, bool fixed_columns) {
    halo_tally row_means = {0}, column_means = {0};
    double within_columns = 0; /* sum of squares */
    for (int row = 0; row < rows; row++) {
        halo_tally along = {0};
        for (int column = 0; column < columns; column++)
            halo_tally_add(&along, value(table, row, column));
        halo_tally_add(&row_means, along.mean);
    }
    if (fixed_columns)
        return rows > 1 ? halo_spread_of(&row_means) : (halo_spread){row_means.mean, 0, 1};
    for (int column = 0; column < columns; column++) {
        halo_tally down = {0};
        for (int row = 0; row < rows; row++)
            halo_tally_add(&down, value(table, row, column));
        halo_tally_add(&column_means, down.mean);
        within_columns += down.squared_deviations;
    }
    halo_spread of_columns = halo_spread_of(&column_means);
    if (rows == 1 || columns == 1)
        return of_columns;
    /* The rows' means and the columns' both vary by the residual, which must count once. */
    const double residual = (within_columns - columns * row_means.squared_deviations) / (rows - 1) / (columns - 1);
    of_columns.variance = fmax(of_columns.variance - residual / rows / columns, 0);
    of_columns.mean = 0;
    return halo_spread_add(halo_spread_of(&row_means), of_columns);
}

halo_estimate halo_estimate_mean(const halo_tally *tally) { return halo_spread_interval(halo_spread_of(tally)); }

halo_estimate halo_estimate_share(int successes, int trials) {
    const double n = trials, share = successes / n, weight = HALO_NORMAL_975 * HALO_NORMAL_975 / n;
    const double center = (share + weight / 2) / (1 + weight);
    const double half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
    return (halo_estimate){share, successes == 0 ? 0 : center - half, successes == trials ? 1 : center + half};
}

double halo_test_paired(const halo_tally *differences) { return halo_spread_test(halo_spread_of(differences)); }

double halo_test_welch(const halo_tally *first, const halo_tally *second) {
    halo_spread other = halo_spread_of(second);
    other.mean = -other.mean;
    return halo_spread_test(halo_spread_add(halo_spread_of(first), other));
}

double halo_test_discordant(int wins, int losses) {
    return wins == losses ? 1 : fmin(1, 2 * halo_incomplete_beta(fmax(wins, losses), fmin(wins, losses) + 1, 0.5, 0.5));
}
