#include "learn/identify/least_squares.h"

#include "math/dense.h"

#include <math.h>
#include <string.h>

typedef struct {
    double at[HALO_MAX_UNKNOWNS];
} vector;

/* The quadratic model about x, in Coleman and Li's variables: a step p moves x by scale * p, where scale is the root of
 * the distance to the bound that descent heads for. */
typedef struct {
    const halo_least_squares *problem;
    int n;
    vector x, scale, gradient;
    double curvature[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS];
    double optimality; /* zero at a stationary point, on a bound or not */
    double radius;
} region;

static double dot(const region *r, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < r->n; i++)
        sum += a[i] * b[i];
    return sum;
}

static double length(const region *r, const vector *p) { return sqrt(dot(r, p->at, p->at)); }

/* from + t direction */
static vector along(const region *r, vector from, double t, const vector *direction) {
    for (int i = 0; i < r->n; i++)
        from.at[i] += t * direction->at[i];
    return from;
}

static double bend(const region *r, const vector *a, const vector *b) {
    double sum = 0;
    for (int i = 0; i < r->n; i++)
        sum += a->at[i] * dot(r, &r->curvature[i * r->n], b->at);
    return sum;
}

static double predicted_change(const region *r, const vector *p) {
    return dot(r, r->gradient.at, p->at) + bend(r, p, p) / 2;
}

static void build_model(region *r, const halo_normal_equations *at) {
    const int n = r->n;
    r->optimality = 0;
    for (int i = 0; i < n; i++) {
        const double room = at->gradient[i] < 0 ? r->problem->high[i] - r->x.at[i] : r->x.at[i] - r->problem->low[i];
        r->scale.at[i] = sqrt(room);
        r->gradient.at[i] = r->scale.at[i] * at->gradient[i];
        r->optimality = fmax(r->optimality, room * fabs(at->gradient[i]));
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            r->curvature[i * n + j] =
                r->scale.at[i] * r->scale.at[j] * at->curvature[i * n + j] + (i == j ? fabs(at->gradient[i]) : 0);
}

/* The model's minimum within the radius, by More's Newton iteration on the damping. */
static vector free_step(const region *r) {
    const int n = r->n;
    double least = 0, most = length(r, &r->gradient) / r->radius, damping = 0;
    vector p = along(r, (vector){0}, -1 / most, &r->gradient);
    for (int round = 0; round < 30; round++) {
        double factor[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS];
        memcpy(factor, r->curvature, (size_t)n * n * sizeof *factor);
        for (int i = 0; i < n; i++)
            factor[i * n + i] += damping;
        if (halo_cholesky(n, factor)) {
            p = along(r, (vector){0}, -1, &r->gradient);
            halo_cholesky_solve(n, factor, p.at);
            const double size = length(r, &p), excess = size / r->radius - 1;
            if ((damping == 0 && excess <= 0) || fabs(excess) < 0.01)
                break;
            *(excess > 0 ? &least : &most) = damping;
            vector solved = p;
            halo_cholesky_solve(n, factor, solved.at);
            damping += excess * size * size / dot(r, p.at, solved.at);
        } else {
            least = damping;
        }
        if (!(damping > least && damping < most))
            damping = fmax(1e-3 * most, sqrt(least * most));
    }
    return along(r, (vector){0}, fmin(1, r->radius / length(r, &p)), &p);
}

/* How far one can go from the step `from` along `direction` before meeting a bound, and whose bound that is. */
static double reach_to_bound(const region *r, const vector *from, const vector *direction, int *hit) {
    double reach = INFINITY;
    for (int i = 0; i < r->n; i++) {
        const double speed = r->scale.at[i] * direction->at[i];
        const double bound = speed > 0 ? r->problem->high[i] : r->problem->low[i];
        const double t = speed == 0 ? INFINITY : (bound - r->x.at[i] - r->scale.at[i] * from->at[i]) / speed;
        if (t < reach) {
            reach = t;
            *hit = i;
        }
    }
    return reach;
}

/* The model's minimum on a ray, at least `setback` along it, within the radius and a share `inside` of the way to the
 * bounds. False if there is no such stretch. */
static bool search_ray(const region *r, const vector *from, const vector *direction, double setback, double inside,
                       vector *best) {
    const double a = dot(r, direction->at, direction->at), b = dot(r, from->at, direction->at);
    const double to_radius = (sqrt(fmax(0, b * b - a * (dot(r, from->at, from->at) - r->radius * r->radius))) - b) / a;
    const double most = fmin(to_radius, inside * reach_to_bound(r, from, direction, &(int){0}));
    const double slope = dot(r, r->gradient.at, direction->at) + bend(r, from, direction);
    const double t = fmin(most, fmax(setback, -slope / bend(r, direction, direction)));
    *best = along(r, *from, t, direction);
    return setback <= most;
}

/* A step that would cross a bound gives way to the best of three: cut short, reflected there, or down the gradient. */
static vector choose_step(const region *r) {
    const vector origin = {0}, p = free_step(r);
    int hit = 0;
    const double reach = reach_to_bound(r, &origin, &p, &hit), inside = fmax(0.995, 1 - r->optimality);
    if (reach > 1)
        return p;
    vector best = along(r, origin, inside * reach, &p), reflected = p, other;
    const vector corner = along(r, origin, reach, &p), downhill = along(r, origin, -1, &r->gradient);
    reflected.at[hit] = -p.at[hit];
    if (search_ray(r, &corner, &reflected, (1 - inside) * reach, inside, &other) &&
        predicted_change(r, &other) < predicted_change(r, &best))
        best = other;
    if (search_ray(r, &origin, &downhill, 0, inside, &other) &&
        predicted_change(r, &other) < predicted_change(r, &best))
        best = other;
    return best;
}

static vector moved(const region *r, const vector *p, double margin) {
    vector x = {0};
    for (int i = 0; i < r->n; i++) {
        const double low = r->problem->low[i], high = r->problem->high[i], gap = margin * (high - low);
        x.at[i] = fmin(high - gap, fmax(low + gap, r->x.at[i] + r->scale.at[i] * p->at[i]));
    }
    return x;
}

/* Takes a step if it lowers the cost, and resizes the region by how well the model foretold it. */
static halo_status try_step(region *r, halo_solution *solution) {
    const halo_least_squares *problem = r->problem;
    const vector p = choose_step(r), x = moved(r, &p, 1e-14);
    const double expected = -predicted_change(r, &p), size = length(r, &p);
    halo_normal_equations at;
    HALO_TRY(problem->evaluate(problem->user, x.at, &at));
    const double gain = solution->cost - at.cost,
                 enough = fmin(problem->negligible, problem->tolerance * solution->cost);
    if (!(gain > 0.25 * expected))
        r->radius = 0.25 * size;
    else if (gain > 0.75 * expected && size > 0.95 * r->radius)
        r->radius *= 2;
    solution->converged = (gain > 0.25 * expected && gain < enough) || !(expected > 0.1 * enough) || size < 1e-12;
    if (!(gain > 0))
        return HALO_OK;
    r->x = x;
    solution->cost = at.cost;
    build_model(r, &at);
    return HALO_OK;
}

halo_status halo_least_squares_solve(const halo_least_squares *problem, double *x, halo_solution *solution) {
    region r = {.problem = problem, .n = problem->count, .radius = 1};
    memcpy(r.x.at, x, r.n * sizeof *x);
    r.x = moved(&r, &(vector){0}, 1e-10);
    halo_normal_equations at;
    HALO_TRY(problem->evaluate(problem->user, r.x.at, &at));
    *solution = (halo_solution){.cost = isfinite(at.cost) ? at.cost : INFINITY};
    if (!isfinite(at.cost))
        return HALO_OK;
    build_model(&r, &at);
    for (; !solution->converged && solution->steps < problem->most_steps; solution->steps++) {
        solution->converged = r.optimality == 0;
        if (!solution->converged)
            HALO_TRY(try_step(&r, solution));
    }
    memcpy(x, r.x.at, r.n * sizeof *x);
    return HALO_OK;
}
