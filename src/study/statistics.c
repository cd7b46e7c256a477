#include "study/statistics.h"

#include "base/status.h"

#include <math.h>

#define NORMAL_975 1.959963984540054

/* The 97.5% point of Student's t, to 4e-5: a table, then the series 26.7.5 of Abramowitz and Stegun. */
static double student_975(int degrees) {
    static const double first[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624};
    if (degrees <= HALO_COUNT(first))
        return first[degrees - 1];
    const double z = NORMAL_975, s = z * z, n = degrees;
    const double g1 = (s + 1) / 4, g2 = ((5 * s + 16) * s + 3) / 96, g3 = (((3 * s + 19) * s + 17) * s - 15) / 384,
                 g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    return z * (1 + (g1 + (g2 + (g3 + g4 / n) / n) / n) / n);
}

void halo_tally_add(halo_tally *tally, double value) {
    const double deviation = value - tally->mean;
    tally->count++;
    tally->mean += deviation / tally->count;
    tally->squared_deviations += deviation * (value - tally->mean);
}

halo_estimate halo_estimate_mean(const halo_tally *tally) {
    const int degrees = tally->count - 1;
    const double half =
        degrees < 1 ? NAN : student_975(degrees) * sqrt(tally->squared_deviations / degrees / tally->count);
    return (halo_estimate){tally->mean, tally->mean - half, tally->mean + half};
}

halo_estimate halo_estimate_share(int successes, int trials) {
    const double n = trials, share = successes / n, weight = NORMAL_975 * NORMAL_975 / n;
    const double center = (share + weight / 2) / (1 + weight);
    const double half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
    return (halo_estimate){share, successes == 0 ? 0 : center - half, successes == trials ? 1 : center + half};
}
