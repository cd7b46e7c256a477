/* Fits a sum of decaying waves to the points on standard input, for comparison with SciPy.
 * Input: n, m; n lines of "start low high"; m lines of "t y". Output: the cost, the steps taken, then the n unknowns.
 */
#include "learn/identify/least_squares.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_POINTS = 1000 };

typedef struct {
    int unknowns, points;
    double t[MAX_POINTS], y[MAX_POINTS];
} data;

/* y is the sum of a exp(-b t) cos(c t) over each three unknowns a, b, c. */
static halo_status evaluate(void *user, const double *x, halo_normal_equations *at) {
    const data *d = user;
    const int n = d->unknowns;
    *at = (halo_normal_equations){0};
    for (int k = 0; k < d->points; k++) {
        double residual = -d->y[k], slope[HALO_MAX_UNKNOWNS] = {0};
        for (int i = 0; i < n; i += 3) {
            const double t = d->t[k], decay = exp(-x[i + 1] * t);
            slope[i] = decay * cos(x[i + 2] * t);
            slope[i + 1] = -t * x[i] * slope[i];
            slope[i + 2] = -t * x[i] * decay * sin(x[i + 2] * t);
            residual += x[i] * slope[i];
        }
        at->cost += residual * residual / 2;
        for (int i = 0; i < n; i++) {
            at->gradient[i] += slope[i] * residual;
            for (int j = 0; j < n; j++)
                at->curvature[i * n + j] += slope[i] * slope[j];
        }
    }
    return HALO_OK;
}

static double next(void) {
    char word[64];
    return scanf("%63s", word) == 1 ? strtod(word, NULL) : 0;
}

int main(void) {
    static data d;
    double x[HALO_MAX_UNKNOWNS], low[HALO_MAX_UNKNOWNS], high[HALO_MAX_UNKNOWNS];
    d.unknowns = (int)fmin(next(), HALO_MAX_UNKNOWNS - 2);
    d.points = (int)fmin(next(), MAX_POINTS);
    for (int i = 0; i < d.unknowns; i++) {
        x[i] = next();
        low[i] = next();
        high[i] = next();
    }
    for (int k = 0; k < d.points; k++) {
        d.t[k] = next();
        d.y[k] = next();
    }
    halo_solution solution;
    halo_least_squares_solve(&(halo_least_squares){d.unknowns, low, high, evaluate, &d, 1e-14, 1, 500}, x, &solution);
    printf("%.17g %d", solution.cost, solution.steps);
    for (int i = 0; i < d.unknowns; i++)
        printf(" %.17g", x[i]);
    return !solution.converged;
}
