/* A model's errors last, so intervals that take each sample as independent are far too narrow. Each interval here is
 * the wider of two that do not: one from the errors' correlation, and one from leaving out each group in turn. */
#include "learn/identify/fit.h"

#include "math/dense.h"
#include "math/student.h"

#define RIDGE 1e-4 /* a parameter that the log says nothing of gets 100 times its size as its deviation */

/* As for a first-order autoregression, but with at least one independent error in each piece. */
double halo_error_inflation(const halo_residuals *r, int output) {
    const halo_error_sums sums = r->total.errors[output];
    const int pieces = 1 + (r->record->piece_count - 1) / r->stride;
    return sums.steps > 0 ? clamp(4 * sums.squares / sums.steps - 1, 1, fmax(1, sums.count / pieces)) : 1;
}

/* Of the total's curvature, less that of a group if one is given. */
static bool factorise(const halo_residuals *r, const halo_group *without, double variance, double *factor) {
    const int n = r->subject->parameter_count;
    for (int i = 0; i < n * n; i++)
        factor[i] = (r->total.equations.curvature[i] - (without ? without->equations.curvature[i] : 0)) / variance;
    for (int i = 0; i < n; i++)
        factor[i * n + i] += RIDGE + 1e-13 * r->total.equations.curvature[i * n + i] / variance;
    return halo_cholesky(n, factor);
}

/* The jackknife, with one Gauss-Newton step standing for each refit. */
static void widen_by_jackknife(const halo_residuals *r, double variance, double *half_widths) {
    const int n = r->subject->parameter_count, count = r->group_count;
    double squares[HALO_MAX_UNKNOWNS] = {0}, factor[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS] = {0},
           shift[HALO_MAX_UNKNOWNS];
    for (const halo_group *group = r->groups; group < r->groups + count; group++) {
        for (int i = 0; i < n; i++)
            shift[i] = (group->equations.gradient[i] - r->total.equations.gradient[i] / count) / variance;
        const bool solved = factorise(r, group, variance, factor);
        halo_cholesky_solve(n, factor, shift);
        for (int i = 0; i < n; i++)
            squares[i] += solved ? square(shift[i]) : INFINITY;
    }
    for (int i = 0; i < n; i++)
        half_widths[i] = fmax(half_widths[i], halo_student_975(count - 1) * sqrt(squares[i] * (count - 1) / count));
}

/* The sandwich estimate: the curvature's inverse on both sides of the gradient's covariance. */
static double deviation_of(const halo_residuals *r, const double *factor, double variance, int parameter) {
    const int n = r->subject->parameter_count;
    double column[HALO_MAX_UNKNOWNS] = {0}, sum = 0;
    column[parameter] = 1;
    halo_cholesky_solve(n, factor, column);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum += column[i] * column[j] * (r->total.spread[i * n + j] / square(variance) + (i == j ? RIDGE : 0));
    return sqrt(fabs(sum));
}

void halo_fit_half_widths(halo_residuals *r, const double *x, double *half_widths) {
    double variance = 1e-12, factor[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS] = {0};
    halo_residuals_measure(r, x, false);
    for (int i = 0; i < r->record->output_count; i++) {
        r->deviations[i] = r->weights[i] * halo_rms(r->total.errors[i]) * sqrt(halo_error_inflation(r, i));
        variance = fmax(variance, square(r->deviations[i]));
    }
    r->exact = true;
    halo_residuals_measure(r, x, true);
    const bool solved = factorise(r, NULL, variance, factor);
    for (int i = 0; i < r->subject->parameter_count; i++)
        half_widths[i] = solved ? HALO_NORMAL_975 * deviation_of(r, factor, variance, i) : INFINITY;
    if (r->group_count >= HALO_LEAST_GROUPS)
        widen_by_jackknife(r, variance, half_widths);
}
