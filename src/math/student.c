#include "math/student.h"

#include <math.h>

/* The regularised incomplete beta function I_x(a, b), with y = 1 - x given apart so that neither loses digits. The
 * continued fraction 26.5.8 of Abramowitz and Stegun, summed by Lentz's method. */
double halo_incomplete_beta(double a, double b, double x, double y) {
    enum { MAX_TERMS = 100000 };
    if (x * (a + b + 2) > a + 1 && y * (a + b + 2) < b + 1)
        return 1 - halo_incomplete_beta(b, a, y, x);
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
    return halo_incomplete_beta(degrees / 2, 0.5, 1 / (1 + t * t / degrees), 1 / (1 + degrees / (t * t)));
}

/* By bisection between the points of infinitely many degrees of freedom and of one. */
double halo_student_975(double degrees) {
    double low = HALO_NORMAL_975, high = 12.71;
    while (high - low > 1e-12) {
        const double middle = (low + high) / 2;
        *(halo_student_tails(middle, degrees) > 0.05 ? &low : &high) = middle;
    }
    return low;
}
