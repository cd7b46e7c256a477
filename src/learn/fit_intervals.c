/* A model's errors last, so intervals that take each sample as independent are far too narrow. Each interval here is
 * the wider of two that do not: one from the errors' correlation, and one from leaving out each group in turn. */
#include "learn/fit.h"

#include "math/dense.h"
#include "math/student.h"

#define RIDGE 1e-4 /* a parameter that the log says nothing of gets 100 times its size as its deviation */

/* As for a first-order autoregression, but with at least one independent error in each piece. */
double halo_error_inflation(halo_error_sums sums, int piece_count) {
    return sums.steps > 0 ? clamp(4 * sums.squares / sums.steps - 1, 1, fmax(1, sums.count / piece_count)) : 1;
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
    double squares[HALO_MAX_UNKNOWNS] = {0}, factor[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS], shift[HALO_MAX_UNKNOWNS];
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

void halo_fit_half_widths(const halo_residuals *r, double *half_widths) {
    const int n = r->subject->parameter_count;
    double variance = 1e-12, factor[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS];
    for (int i = 0; i < r->record->output_count; i++)
        variance = fmax(variance, square(r->weights[i] * halo_rms(r->total.errors[i])) *
                                      halo_error_inflation(r->total.errors[i], r->record->piece_count));
    const bool solved = factorise(r, NULL, variance, factor);
    for (int i = 0; i < n; i++) {
        double column[HALO_MAX_UNKNOWNS] = {0};
        column[i] = 1;
        halo_cholesky_solve(n, factor, column);
        half_widths[i] = solved ? HALO_NORMAL_975 * sqrt(column[i]) : INFINITY;
    }
    if (r->group_count >= HALO_LEAST_GROUPS)
        widen_by_jackknife(r, variance, half_widths);
}
