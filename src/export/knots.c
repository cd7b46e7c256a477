#include "export/knots.h"

#include "sim/timed.h"

static halo_knot knot_at(const halo_timed_point *points, int step) {
    return (halo_knot){step, halo_timed_setpoint(&points[step])};
}

static bool spans(const halo_timed_point *points, const halo_knot *from, int end, double step) {
    const halo_knot to = knot_at(points, end);
    for (int at = from->step + 1; at < end; at++) {
        const halo_setpoint got = halo_knots_between(from, &to, at, step), wanted = halo_timed_setpoint(&points[at]);
        for (int i = 0; i < 6; i++)
            if (!(fabs(got.pose[i] - wanted.pose[i]) + fabs(got.rate[i] - wanted.rate[i]) +
                      fabs(got.acceleration[i] - wanted.acceleration[i]) <
                  HALO_KNOT_TOLERANCE))
                return false;
    }
    return true;
}

/* Strides double while the span holds, and then halve. */
static int furthest(const halo_timed_point *points, int count, const halo_knot *from, double step) {
    int end = from->step + 1;
    bool growing = true;
    for (int stride = 1; stride > 0; stride = growing ? 2 * stride : stride / 2) {
        if (end + stride < count && spans(points, from, end + stride, step))
            end += stride;
        else
            growing = false;
    }
    return end;
}

int halo_choose_knots(const halo_timed_point *points, int count, double step, halo_knot *knots) {
    int chosen = 1;
    for (knots[0] = knot_at(points, 0); knots[chosen - 1].step < count - 1; chosen++)
        knots[chosen] = knot_at(points, furthest(points, count, &knots[chosen - 1], step));
    return chosen;
}
