#include "learn/identify/fit.h"

#include "math/random.h"

#define TOLERANCE 1e-3
#define NEGLIGIBLE 0.1     /* of a weighted cost, which rises by 2 at the end of an interval */
#define LEAST_NOISE 1e-3   /* of an output's typical error: float32 is no more exact */
#define SETTLED_WEIGHT 0.3 /* a weight that changes by a smaller share has settled */
#define SCATTER 0.5        /* of a start about the vehicle as given, in each parameter's size */
#define ALIKE 0.05         /* starts whose costs differ by less than this share fit equally well */
#define DETERMINED 0.25    /* the most that half an interval may be, of the value */
enum { MOST_STEPS = 100, MOST_WEIGHINGS = 4, SEARCH_ROWS = 30000 };

typedef struct {
    const halo_subject *subject;
    halo_residuals residuals;
    double start[HALO_MAX_UNKNOWNS], low[HALO_MAX_UNKNOWNS], high[HALO_MAX_UNKNOWNS];
    double pull; /* the weight of each parameter's distance from its start */
    int search_stride;
    halo_meter *meter;
    int fits_done, fit_count;
    halo_fit *fit;
    halo_message *message;
} search;

typedef struct {
    double x[HALO_MAX_UNKNOWNS];
    halo_solution solution;
} attempt;

void halo_fit_start(const halo_subject *subject, double *x) {
    for (int i = 0; i < subject->parameter_count; i++)
        x[i] = halo_unknown_of(&subject->start, &subject->parameters[i]) / subject->parameters[i].size;
}

static halo_status evaluate(void *user, const double *x, halo_normal_equations *at) {
    search *s = user;
    const int n = s->subject->parameter_count;
    halo_residuals_measure(&s->residuals, x, true);
    *at = s->residuals.total.equations;
    for (int i = 0; i < n; i++) {
        /* It grows as a logarithm far from the start, where values are wrong by a factor. */
        const double distance = asinh(x[i] - s->start[i]), slope = 1 / hypot(1, x[i] - s->start[i]);
        at->cost += s->pull * square(distance) / 2;
        at->gradient[i] += s->pull * distance * slope;
        at->curvature[i * n + i] += s->pull * square(slope);
    }
    return halo_meter_report(s->meter, (double)s->fits_done / s->fit_count, s->message);
}

static halo_status solve(search *s, attempt *a) {
    const halo_least_squares problem = {s->subject->parameter_count,         s->low,    s->high, evaluate, s, TOLERANCE,
                                        s->pull > 0 ? NEGLIGIBLE : INFINITY, MOST_STEPS};
    HALO_TRY(halo_least_squares_solve(&problem, a->x, &a->solution));
    s->fit->steps += a->solution.steps;
    return HALO_OK;
}

/* Weighs each output by its errors at x, and all of them by how long those last, so that the sum of squares counts
 * independent errors. Also improves the pieces' starting states. False if no weight moves by much. */
static bool weigh(search *s, const double *x) {
    halo_residuals *r = &s->residuals;
    const int outputs = r->record->output_count;
    r->restarting = true;
    halo_residuals_measure(r, x, false);
    r->restarting = false;
    double inflation = 1;
    for (int i = 0; i < outputs; i++)
        inflation *= pow(halo_error_inflation(r, i), 1.0 / outputs);
    bool moved = false;
    for (int i = 0; i < outputs; i++) {
        const double noise = fmax(halo_rms(r->total.errors[i]), LEAST_NOISE * s->subject->outputs[i].noise);
        const double weight = 1 / (noise * sqrt(inflation));
        moved |= fabs(log(weight / r->weights[i])) > SETTLED_WEIGHT;
        r->weights[i] = weight;
    }
    return moved;
}

static halo_status solve_and_weigh(search *s, attempt *a) {
    HALO_TRY(solve(s, a));
    for (int round = 0; s->pull > 0 && isfinite(a->solution.cost) && round < MOST_WEIGHINGS; round++) {
        const bool moved = weigh(s, a->x);
        HALO_TRY(solve(s, a));
        if (!moved)
            break;
    }
    return HALO_OK;
}

/* A parameter of one sign is scattered by a factor, and any other by a step. */
static void scatter(const search *s, int index, double *x) {
    halo_random random = halo_random_fork(halo_random_seed(s->subject->settings.seed), index);
    for (int i = 0; i < s->subject->parameter_count; i++) {
        const double draw = index == 0 ? 0 : SCATTER * halo_random_uniform(&random, -1, 1);
        x[i] = s->low[i] * s->high[i] >= 0 ? s->start[i] * exp(2 * draw) : s->start[i] + draw;
    }
}

/* The first start that can be flown sets the weights, by which the others are compared with it. */
static halo_status try_starts(search *s, attempt *attempts, attempt *best) {
    best->solution.cost = INFINITY;
    for (int i = 0; i < s->subject->settings.starts; i++, s->fits_done++) {
        scatter(s, i, attempts[i].x);
        HALO_TRY(isfinite(best->solution.cost) ? solve(s, &attempts[i]) : solve_and_weigh(s, &attempts[i]));
        if (attempts[i].solution.cost < best->solution.cost)
            *best = attempts[i];
    }
    if (!isfinite(best->solution.cost))
        return halo_refuse(
            s->message,
            "%s cannot fly this log: its motion does not stay finite. Start from a vehicle more like the "
            "one that was logged, and check the columns' units",
            s->subject->name);
    return HALO_OK;
}

/* The interval also holds every start that ended as well as the best. */
static void judge(const search *s, const attempt *attempts, double best_cost, double *half_widths) {
    halo_fit *fit = s->fit;

    for (const attempt *a = attempts; a < attempts + s->subject->settings.starts; a++) {
        const bool alike = a->solution.cost <= best_cost + fmin(ALIKE * best_cost, s->pull > 0 ? 2 : INFINITY);
        fit->agreeing_starts += a->solution.cost <= (1 + ALIKE) * best_cost;
        for (int i = 0; alike && s->search_stride == 1 && i < s->subject->parameter_count; i++)
            half_widths[i] = fmax(half_widths[i], fabs(a->x[i] - fit->x[i]));
    }
    for (int i = 0; i < s->subject->parameter_count; i++) {
        const halo_unknown *parameter = &s->subject->parameters[i];
        const double value = fit->x[i] * parameter->size, half = half_widths[i] * parameter->size;
        const double limit = value - parameter->low < parameter->high - value ? parameter->low : parameter->high;
        const bool at_limit = limit != 0 && fabs(value - limit) < 0.01 * fabs(limit);
        fit->parameters[i] =
            (halo_fitted){value, fmax(parameter->low, value - half), fmin(parameter->high, value + half),
                          !at_limit && half <= DETERMINED * fmax(fabs(value), parameter->least), at_limit};
    }
}

/* Each fold is fitted from the vehicle as given, so that nothing of what is left out reaches it but the weights. */
static halo_status leave_out_folds(search *s) {
    halo_residuals *r = &s->residuals;
    halo_fit *fit = s->fit;
    for (int fold = 0; fold < fit->folds; fold++, s->fits_done++) {
        r->left_out = 0;
        for (int group = fold; group < r->group_count; group += fit->folds)
            r->left_out |= 1U << group;
        r->stride = s->search_stride;
        r->exact = false;
        r->shifting = true;
        attempt a;
        scatter(s, 0, a.x);
        HALO_TRY(solve(s, &a));
        r->left_out = ~r->left_out;
        r->stride = 1;
        r->exact = true;
        r->shifting = false;
        halo_residuals_measure(r, a.x, false);
        for (int i = 0; i < HALO_MAX_OUTPUTS; i++) {
            fit->left_out[i].count += r->total.errors[i].count;
            fit->left_out[i].squares += r->total.errors[i].squares;
        }
    }
    return HALO_OK;
}

/* A long log is searched on a sample of its pieces, and only the last fit takes them all. */
static void begin(search *s, const halo_record *record) {
    const halo_subject *subject = s->subject;
    const bool weighted = subject->settings.fit != HALO_FIT_PAPER;
    halo_fit_start(subject, s->start);
    for (int i = 0; i < subject->parameter_count; i++) {
        s->low[i] = subject->parameters[i].low / subject->parameters[i].size;
        s->high[i] = subject->parameters[i].high / subject->parameters[i].size;
    }
    for (int i = 0; i < record->output_count; i++)
        s->residuals.weights[i] = weighted ? 0.3 / subject->outputs[i].noise : 1;
    s->pull = weighted;
    s->residuals.shifting = true;
    const int groups = s->residuals.group_count;
    s->search_stride = (int)clamp((double)record->row_count / SEARCH_ROWS, 1, (double)record->piece_count / groups);
    s->residuals.stride = s->search_stride;
    s->fit->folds = subject->settings.folds < groups ? subject->settings.folds : groups;
    s->fit->folds *= s->fit->folds > 1;
    s->fit_count = subject->settings.starts + s->fit->folds + 1;
}

static halo_status run(search *s, const halo_record *record, halo_arena *memory) {
    attempt *attempts = HALO_TAKE(memory, attempt, s->subject->settings.starts), best = {0};
    HALO_TRY(halo_residuals_init(&s->residuals, s->subject, record, memory, s->message));
    begin(s, record);
    HALO_TRY(try_starts(s, attempts, &best));
    const double best_cost = best.solution.cost;
    s->residuals.stride = 1;
    if (s->search_stride > 1 || best_cost < (1 - ALIKE) * attempts[0].solution.cost)
        HALO_TRY(solve_and_weigh(s, &best));
    /* The search only nears a bound. */
    for (int i = 0; i < s->subject->parameter_count; i++)
        s->fit->x[i] = s->low[i] * s->high[i] == 0 && fabs(best.x[i]) < 1e-6 ? 0 : best.x[i];
    s->fit->converged = best.solution.converged;
    double half_widths[HALO_MAX_UNKNOWNS] = {0};
    halo_fit_half_widths(&s->residuals, best.x, half_widths);
    judge(s, attempts, best_cost, half_widths);
    s->fits_done++;
    return leave_out_folds(s);
}

halo_status halo_fit_run(const halo_subject *subject, const halo_record *record, halo_meter *meter, halo_fit *fit,
                         halo_message *message) {
    *fit = (halo_fit){0};
    halo_arena memory = {0};
    const halo_status status = run(&(search){subject, .meter = meter, .fit = fit, .message = message}, record, &memory);
    halo_arena_free(&memory);
    return status;
}
