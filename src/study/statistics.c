#include "study/statistics.h"

#include <math.h>

static double variance_of_mean(const halo_tally *tally) {
    return tally->squared_deviations / (tally->count - 1) / tally->count;
}

void halo_tally_add(halo_tally *tally, double value) {
    const double deviation = value - tally->mean;
    tally->count++;
    tally->mean += deviation / tally->count;
    tally->squared_deviations += deviation * (value - tally->mean);
}

halo_estimate halo_estimate_mean(const halo_tally *tally) {
    const double half = tally->count < 2 ? NAN : halo_student_975(tally->count - 1) * sqrt(variance_of_mean(tally));
    return (halo_estimate){tally->mean, tally->mean - half, tally->mean + half};
}

halo_estimate halo_estimate_share(int successes, int trials) {
    const double n = trials, share = successes / n, weight = HALO_NORMAL_975 * HALO_NORMAL_975 / n;
    const double center = (share + weight / 2) / (1 + weight);
    const double half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
    return (halo_estimate){share, successes == 0 ? 0 : center - half, successes == trials ? 1 : center + half};
}

static double test_difference(double difference, double variance, double degrees) {
    return variance == 0 ? difference == 0 : halo_student_tails(difference / sqrt(variance), degrees);
}

double halo_test_paired(const halo_tally *differences) {
    if (differences->count < 2)
        return NAN;
    return test_difference(differences->mean, variance_of_mean(differences), differences->count - 1);
}

double halo_test_welch(const halo_tally *first, const halo_tally *second) {
    if (first->count < 2 || second->count < 2)
        return NAN;
    const double variance = variance_of_mean(first) + variance_of_mean(second);
    const double share = variance_of_mean(first) / variance;
    const double degrees = 1 / (share * share / (first->count - 1) + (1 - share) * (1 - share) / (second->count - 1));
    return test_difference(first->mean - second->mean, variance, degrees);
}

double halo_test_discordant(int wins, int losses) {
    return wins == losses ? 1 : fmin(1, 2 * halo_incomplete_beta(fmax(wins, losses), fmin(wins, losses) + 1, 0.5, 0.5));
}
