#include "io/thrust_curve.h"

#include <math.h>
#include <stdlib.h>

static int by_input(const void *first, const void *second) {
    const halo_curve_point *a = first, *b = second;
    return a->input != b->input ? (a->input > b->input) - (a->input < b->input)
                                : (a->thrust > b->thrust) - (a->thrust < b->thrust);
}

int halo_curve_sort(halo_curve_point *points, int count) {
    qsort(points, (size_t)count, sizeof *points, by_input);
    int kept = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        double sum = 0;
        for (; end < count && points[end].input == points[first].input; end++)
            sum += points[end].thrust;
        points[kept++] = (halo_curve_point){points[first].input, sum / (end - first)};
    }
    return kept;
}

double halo_curve_at(const halo_curve_point *points, int count, double input) {
    const halo_curve_point *low = points, *high = points + count - 1;
    if (input <= low->input || input >= high->input)
        return input <= low->input ? low->thrust : high->thrust;
    while (high - low > 1) {
        const halo_curve_point *middle = low + (high - low) / 2;
        *(middle->input <= input ? &low : &high) = middle;
    }
    return low->thrust + (high->thrust - low->thrust) * (input - low->input) / (high->input - low->input);
}

double halo_rounded(double value, int digits) {
    if (!isnormal(value))
        return value;
    const double shift = digits - ceil(log10(fabs(value))), scale = pow(10, fmin(fabs(shift), 300));
    return shift >= 0 ? rint(value * scale) / scale : rint(value / scale) * scale;
}

typedef struct {
    double (*thrust)(const void *curve, double command);
    const void *curve;
    double sign;
} side;

static double size_at(side s, double command) { return s.sign * s.thrust(s.curve, s.sign * command); }

/* Up to where the thrust first passes a trace, which a load cell's noise stays under. */
static double dead_band_of(side s) {
    enum { STEPS = 200 };
    const double trace = 0.002 * size_at(s, 1);
    int step = 0;
    while (step < 0.9 * STEPS && size_at(s, (step + 1.0) / STEPS) <= trace)
        step++;
    return (double)step / STEPS;
}

/* Gives the full thrust. A dip is filled in, since allocation needs a curve that never falls. */
static double sample(side s, double dead_band, double shares[HALO_CURVE_STEPS]) {
    double full = 0;
    for (int i = 0; i < HALO_CURVE_STEPS; i++)
        shares[i] = full = fmax(full, size_at(s, dead_band + (1 - dead_band) * (i + 1) / HALO_CURVE_STEPS));
    for (int i = 0; i < HALO_CURVE_STEPS; i++)
        shares[i] = rint(1e4 * shares[i] / full) / 1e4;
    return halo_rounded(full, 5);
}

bool halo_thruster_follow(halo_thruster *thruster, double (*thrust)(const void *curve, double command),
                          const void *curve) {
    const side ahead = {thrust, curve, 1}, astern = {thrust, curve, -1};
    if (!(size_at(ahead, 1) > 0 && size_at(astern, 1) > 0))
        return false;
    thruster->dead_band = fmin(dead_band_of(ahead), dead_band_of(astern));
    thruster->forward = sample(ahead, thruster->dead_band, thruster->forward_curve);
    thruster->reverse = sample(astern, thruster->dead_band, thruster->reverse_curve);
    thruster->curve_steps = HALO_CURVE_STEPS;
    thruster->linear_share = 1;
    return true;
}
