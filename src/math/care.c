/* By the structure-preserving doubling algorithm (Chu, Fan and Lin 2005), which needs only products and inverses. A
 * Cayley transform makes the equation discrete, and each step then doubles the horizon of its cost. */
#include "math/care.h"

#include <math.h>

enum { MAX_DOUBLINGS = 48 };

/* Doubling stops once no diagonal entry of P moves by more than this share of itself. */
static const double TOLERANCE = 1e-7;

/* The discrete equation X = A' X (I + G X)^-1 A + H. As A vanishes, H becomes X. */
typedef struct {
    halo_square a, g, h;
} pencil;

static halo_square closed_loop(const halo_care *care, const halo_square *p) {
    const halo_square feedback = halo_square_product(care->n, &care->g, p);
    halo_square loop = care->a;
    halo_square_add(care->n, &loop, -1, &feedback);
    return loop;
}

/* k (M + M') */
static halo_square symmetric(int n, double k, const halo_square *m) {
    halo_square sum = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum.at[i][j] = k * (m->at[i][j] + m->at[j][i]);
    return sum;
}

static halo_square product3(int n, const halo_square *a, const halo_square *b, const halo_square *c) {
    const halo_square ab = halo_square_product(n, a, b);
    return halo_square_product(n, &ab, c);
}

/* The equation's left side at P. */
static halo_square residual(const halo_care *care, const halo_square *p, const halo_square *loop) {
    halo_square both = care->a;
    halo_square_add(care->n, &both, 1, loop);
    const halo_square product = halo_square_product(care->n, p, &both);
    halo_square left = symmetric(care->n, 0.5, &product);
    halo_square_add(care->n, &left, 1, &care->q);
    return left;
}

/* Doubling is quickest about a rate in the midst of the closed loop's. Their squares sum to trace(A A + G Q). */
static double typical_rate(const halo_care *care) {
    double sum = 0;
    for (int i = 0; i < care->n; i++)
        for (int j = 0; j < care->n; j++)
            sum += fabs(care->a.at[i][j] * care->a.at[j][i]) + fabs(care->g.at[i][j] * care->q.at[j][i]);
    return sqrt(sum / care->n);
}

/* The transform about `rate` of the equation for the change from P, whose A is P's closed loop and Q its residual. */
static bool transform(const halo_care *care, const halo_square *p, double rate, pencil *out) {
    const int n = care->n;
    halo_square inverse = closed_loop(care, p);
    const halo_square q = residual(care, p, &inverse);
    halo_square_shift(n, &inverse, -rate);
    halo_square w = halo_square_transpose(n, &inverse);
    if (!halo_square_invert(n, &inverse))
        return false;
    const halo_square ig = halo_square_product(n, &inverse, &care->g), qi = halo_square_product(n, &q, &inverse);
    const halo_square coupling = halo_square_product(n, &q, &ig);
    halo_square_add(n, &w, 1, &coupling);
    if (!halo_square_invert(n, &w))
        return false;
    const halo_square g = halo_square_product(n, &ig, &w), h = halo_square_product(n, &w, &qi);
    const halo_square w_transposed = halo_square_transpose(n, &w);
    *out = (pencil){.g = symmetric(n, rate, &g), .h = symmetric(n, rate, &h)};
    halo_square_add(n, &out->a, 2 * rate, &w_transposed);
    halo_square_shift(n, &out->a, 1);
    return true;
}

/* One step, which also gives the change in H. */
static bool double_horizon(int n, pencil *x, halo_square *change) {
    halo_square w = halo_square_product(n, &x->g, &x->h);
    halo_square_shift(n, &w, 1);
    if (!halo_square_invert(n, &w))
        return false;
    const halo_square transposed = halo_square_transpose(n, &x->a), wa = halo_square_product(n, &w, &x->a);
    const halo_square aw = halo_square_product(n, &x->a, &w), spread = product3(n, &aw, &x->g, &transposed);
    *change = product3(n, &transposed, &x->h, &wa);
    halo_square_add(n, &x->h, 1, change);
    halo_square_add(n, &x->g, 1, &spread);
    x->a = halo_square_product(n, &x->a, &wa);
    return true;
}

/* A guess far from the answer costs accuracy, and may settle on no solution at all. */
static bool is_solution(const halo_care *care, const halo_square *p) {
    const halo_square loop = closed_loop(care, p), left = residual(care, p, &loop);
    double miss = 0, size = 0;
    for (int i = 0; i < care->n; i++)
        for (int j = 0; j < care->n; j++) {
            miss += fabs(left.at[i][j]);
            size += fabs(p->at[i][j] * loop.at[j][i]);
        }
    return miss <= TOLERANCE * size;
}

static bool solve_from(const halo_care *care, const halo_square *guess, double rate, halo_square *p) {
    const int n = care->n;
    pencil x;
    if (!transform(care, guess, rate, &x))
        return false;
    bool settled = false;
    for (int step = 0; !settled; step++) {
        halo_square change;
        if (step == MAX_DOUBLINGS || !double_horizon(n, &x, &change))
            return false;
        settled = true;
        for (int i = 0; i < n; i++)
            settled &= fabs(change.at[i][i]) <= TOLERANCE * fabs(guess->at[i][i] + x.h.at[i][i]);
    }
    halo_square solution = symmetric(n, 0.5, &x.h);
    halo_square_add(n, &solution, 1, guess);
    if (!is_solution(care, &solution) || !halo_care_is_stable(care, &solution))
        return false;
    *p = solution;
    return true;
}

/* The second try starts afresh, and about another rate in case the first was an eigenvalue of A. */
bool halo_care_solve(const halo_care *care, halo_square *p) {
    const double rate = typical_rate(care);
    return solve_from(care, p, rate, p) || solve_from(care, &(halo_square){0}, 1.618 * rate, p);
}

bool halo_care_is_stable(const halo_care *care, const halo_square *p) {
    const halo_square loop = closed_loop(care, p), product = halo_square_product(care->n, p, &loop);
    const halo_square decay = symmetric(care->n, -1, &product);
    return halo_square_is_positive(care->n, p) && halo_square_is_positive(care->n, &decay);
}
