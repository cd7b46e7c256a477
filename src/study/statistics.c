#include "study/statistics.h"

#include <math.h>

#define NORMAL_975 1.959963984540054

/* The regularised incomplete beta function I_x(a, b), with y = 1 - x given apart so that neither loses digits. The
 * continued fraction 26.5.8 of Abramowitz and Stegun, summed by Lentz's method. */
static double incomplete_beta(double a, double b, double x, double y) {
    enum { MAX_TERMS = 100000 };
    if (x * (a + b + 2) > a + 1 && y * (a + b + 2) < b + 1)
        return 1 - incomplete_beta(b, a, y, x);
    double fraction = 1, c = INFINITY, d = 1;
    for (int k = 1; k < MAX_TERMS; k++) {
        const double m = floor(k / 2.0), factor = k % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        const double term = factor * x / ((a + k - 1) * (a + k));
        d = 1 / (1 + term * d);
        c = 1 + term / c;
        fraction *= c * d;
        if (k % 2 && !(fabs(c * d - 1) > 1e-15))
            break;
    }
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(y)) * fraction / a;
}

double halo_student_tails(double t, double degrees) {
    return incomplete_beta(degrees / 2, 0.5, 1 / (1 + t * t / degrees), 1 / (1 + degrees / (t * t)));
}

/* The 97.5% point, by bisection between those of infinitely many degrees of freedom and of one. */
static double student_975(double degrees) {
    double low = NORMAL_975, high = 12.71;
    while (high - low > 1e-12) {
        const double middle = (low + high) / 2;
        *(halo_student_tails(middle, degrees) > HALO_SIGNIFICANCE ? &low : &high) = middle;
    }
    return low;
}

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
    const double half = tally->count < 2 ? NAN : student_975(tally->count - 1) * sqrt(variance_of_mean(tally));
    return (halo_estimate){tally->mean, tally->mean - half, tally->mean + half};
}

halo_estimate halo_estimate_share(int successes, int trials) {
    const double n = trials, share = successes / n, weight = NORMAL_975 * NORMAL_975 / n;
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
    return wins == losses ? 1 : fmin(1, 2 * incomplete_beta(fmax(wins, losses), fmin(wins, losses) + 1, 0.5, 0.5));
}
