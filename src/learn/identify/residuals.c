#include "learn/identify/residuals.h"

#include "math/dense.h"

#include <omp.h>
#include <string.h>

/* Forward differences, of a parameter's size: large enough to stand above rounding. */
#define NUDGE_FLOAT32 2e-3
#define NUDGE_FLOAT64 1e-6
#define LONGEST_SHIFT 0.5 /* m, rad, m/s or rad/s: more than noise could explain */

static int team_size(const halo_residuals *r) {
    return omp_get_max_threads() < r->group_count ? omp_get_max_threads() : r->group_count;
}

halo_status halo_residuals_init(halo_residuals *r, const halo_subject *subject, const halo_record *record,
                                halo_arena *memory, halo_message *message) {
    *r = (halo_residuals){subject, record, .stride = 1,
                          .group_count = record->piece_count < HALO_MAX_GROUPS ? record->piece_count : HALO_MAX_GROUPS};
    for (int i = 0; i < record->output_count; i++)
        r->weights[i] = 1;
    const size_t sets = 1 + subject->parameter_count + subject->shift_count;
    for (int i = 0; i < record->piece_count; i++) {
        const size_t size = sets * record->pieces[i].count * record->output_count;
        r->scratch_size = size > r->scratch_size ? size : r->scratch_size;
    }
    r->groups = HALO_TAKE(memory, halo_group, r->group_count);
    r->sets = halo_arena_take(memory, sets, subject->kind->set_size);
    r->scratch = HALO_TAKE(memory, double, r->scratch_size *team_size(r));
    r->pieces = HALO_TAKE(memory, halo_piece, record->piece_count);
    if (memory->failed)
        return halo_out_of_memory(message);
    memcpy(r->pieces, record->pieces, record->piece_count * sizeof *r->pieces);
    return HALO_OK;
}

void halo_candidate_of(const halo_subject *subject, const double *x, halo_candidate *candidate) {
    *candidate = subject->start;
    for (int i = 0; i < subject->parameter_count; i++)
        *halo_unknown_in(candidate, &subject->parameters[i]) = x[i] * subject->parameters[i].size;
}

static double nudge_of(const halo_residuals *r) { return r->exact ? NUDGE_FLOAT64 : NUDGE_FLOAT32; }

static int shift_count(const halo_residuals *r) { return r->shifting ? r->subject->shift_count : 0; }

/* The candidate itself, then one with each of n parameters nudged, then one for each shift. */
static void expand_sets(const halo_residuals *r, const double *x, int n) {
    const halo_subject *subject = r->subject;
    for (int set = 0; set <= n + shift_count(r); set++) {
        halo_candidate candidate;
        halo_candidate_of(subject, x, &candidate);
        if (set > n)
            candidate.shift[subject->shifts[set - n - 1]] = nudge_of(r);
        else if (set > 0)
            *halo_unknown_in(&candidate, &subject->parameters[set - 1]) +=
                nudge_of(r) * subject->parameters[set - 1].size;
        subject->kind->expand(&candidate, (char *)r->sets + set * subject->kind->set_size);
    }
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Turns a nudged set's predictions into a column of the weighted Jacobian. */
static void differentiate(const halo_residuals *r, const double *measured, const double *base, double *column,
                          size_t size) {
    const int outputs = r->record->output_count;
    for (int output = 0; output < outputs; output++) {
        const double scale = r->weights[output] / nudge_of(r);
        for (size_t i = output; i < size; i += outputs) {
            const double slope = scale * (column[i] - base[i]);
            column[i] = isfinite(slope + measured[i]) ? slope : 0;
        }
    }
}

/* Noise in a piece's starting state would pass for drag. This takes out of the first `count` columns all that a change
 * in that state can explain, by Gram and Schmidt's method on the `shifts` columns after them. */
static void project_out(double *columns, int count, int shifts, size_t size) {
    for (int last = count + shifts - 1; last >= count; last--) {
        const double *shift = columns + last * size, norm = dot(shift, shift, size);
        for (double *column = columns; norm > 0 && column < shift; column += size) {
            const double share = dot(shift, column, size) / norm;

#pragma omp simd
            for (size_t i = 0; i < size; i++)
                column[i] -= share * shift[i];
        }
    }
}

static void add_errors(const halo_residuals *r, const double *measured, const double *weighted, size_t size,
                       halo_group *group) {
    const int outputs = r->record->output_count;
    for (int output = 0; output < outputs; output++) {
        halo_error_sums *sums = &group->errors[output];
        double before = 0;
        for (size_t i = output; i < size; i += outputs) {
            if (isnan(measured[i]))
                continue;
            const double error = weighted[i] / r->weights[output];
            *sums =
                (halo_error_sums){sums->count + 1, sums->squares + square(error), sums->steps + square(error - before)};
            before = error;
        }
    }
}

static void add_products(const double *columns, int n, size_t size, double *matrix) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            matrix[j * n + i] = matrix[i * n + j] += dot(columns + i * size, columns + j * size, size);
}

/* The projection is exact only for small shifts, so the piece is moved to the state that fits best. */
static void restart(const halo_residuals *r, const double *errors, const double *shifts, size_t size,
                    halo_piece *piece) {
    const int count = shift_count(r);
    double products[HALO_STATE_SIZE * HALO_STATE_SIZE] = {0}, step[HALO_STATE_SIZE];
    add_products(shifts, count, size, products);
    for (int i = 0; i < count; i++)
        step[i] = dot(shifts + i * size, errors, size);
    if (!halo_cholesky(count, products))
        return;
    halo_cholesky_solve(count, products, step);
    for (int i = 0; i < count; i++)
        piece->start[r->subject->shifts[i]] -= fabs(step[i]) < LONGEST_SHIFT ? step[i] : 0;
}

static void add_piece(const halo_residuals *r, int index, int n, halo_group *group) {
    const halo_piece *piece = r->shifting ? &r->pieces[index] : &r->record->pieces[index];
    const halo_subject *subject = r->subject;
    const size_t size = (size_t)piece->count * r->record->output_count,
                 first = (size_t)piece->first * r->record->output_count;
    const double *measured = r->record->outputs + first;
    double *errors = r->scratch + omp_get_thread_num() * r->scratch_size, *columns = errors + size;
    halo_prediction_job job = {r->record,
                               piece,
                               .longest_step = r->exact && n == 0 ? subject->step / 2 : subject->step,
                               .sets = r->sets,
                               .set_count = 1 + n + shift_count(r),
                               .outputs = errors};
    subject->kind->predict(subject, r->exact ? &halo_predictor_float64 : HALO_ISA_CHOOSE(halo_predictor), &job);
    if (r->predicted)
        memcpy(r->predicted + first, errors, size * sizeof *errors);
    for (int i = 0; i < n + shift_count(r); i++)
        differentiate(r, measured, errors, columns + i * size, size);
    for (size_t i = 0; i < size; i++)
        errors[i] = isnan(measured[i]) ? 0 : r->weights[i % r->record->output_count] * (errors[i] - measured[i]);
    if (r->restarting)
        restart(r, errors, columns + n * size, size, &r->pieces[index]);
    project_out(errors, 1 + n, shift_count(r), size);
    add_errors(r, measured, errors, size, group);
    group->equations.cost += dot(errors, errors, size) / 2;
    for (int i = 0; i < n; i++)
        group->equations.gradient[i] += dot(columns + i * size, errors, size);
    add_products(columns, n, size, group->equations.curvature);
    if (!r->exact)
        return;
    for (size_t i = 0; i < n * size; i++)
        columns[i] *= r->deviations[i % r->record->output_count];
    add_products(columns, n, size, group->spread);
}

static void add_group(const halo_group *group, int n, halo_group *total) {
    total->equations.cost += group->equations.cost;
    for (int i = 0; i < n; i++)
        total->equations.gradient[i] += group->equations.gradient[i];
    for (int i = 0; i < n * n; i++) {
        total->equations.curvature[i] += group->equations.curvature[i];
        total->spread[i] += group->spread[i];
    }
    for (int i = 0; i < HALO_MAX_OUTPUTS; i++) {
        total->errors[i].count += group->errors[i].count;
        total->errors[i].squares += group->errors[i].squares;
        total->errors[i].steps += group->errors[i].steps;
    }
}

void halo_residuals_measure(halo_residuals *r, const double *x, bool derivatives) {
    const int n = derivatives ? r->subject->parameter_count : 0, pieces = r->record->piece_count;
    expand_sets(r, x, n);
#pragma omp parallel for schedule(dynamic) num_threads(team_size(r))
    for (int g = 0; g < r->group_count; g++) {
        r->groups[g] = (halo_group){0};
        for (int i = g * pieces / r->group_count; !(r->left_out >> g & 1) && i < (g + 1) * pieces / r->group_count; i++)
            if (i % r->stride == 0)
                add_piece(r, i, n, &r->groups[g]);
    }
    r->total = (halo_group){0};
    for (int g = 0; g < r->group_count; g++)
        add_group(&r->groups[g], n, &r->total);
}
