#include "learn/tune/cma.h"

#include "math/dense.h"

#include <string.h>

enum { MAX_SIZE = HALO_CMA_MAX_SIZE, MAX_PARENTS = HALO_MAX_TUNE_POPULATION / 2 };

typedef struct {
    int parents;
    double weights[MAX_PARENTS];
    double mass; /* the effective number of parents */
    double step_path, step_damping, shape_path, rank_one, rank_many;
} rates;

static rates rates_of(const halo_cma *cma) {
    const double n = cma->size;
    rates r = {.parents = cma->population / 2};
    double sum = 0, squares = 0;
    for (int i = 0; i < r.parents; i++)
        sum += r.weights[i] = log((cma->population + 1) / 2.0 / (i + 1));
    for (int i = 0; i < r.parents; i++) {
        r.weights[i] /= sum;
        squares += r.weights[i] * r.weights[i];
    }
    r.mass = 1 / squares;
    r.step_path = (r.mass + 2) / (n + r.mass + 5);
    r.step_damping = 1 + 2 * fmax(0, sqrt((r.mass - 1) / (n + 1)) - 1) + r.step_path;
    r.shape_path = (4 + r.mass / n) / (n + 4 + 2 * r.mass / n);
    r.rank_one = 2 / ((n + 1.3) * (n + 1.3) + r.mass);
    r.rank_many = fmin(1 - r.rank_one, 2 * (r.mass - 1.75 + 1 / r.mass) / ((n + 2) * (n + 2) + r.mass));
    return r;
}

void halo_cma_init(halo_cma *cma, int size, int population, double step, halo_random random) {
    *cma = (halo_cma){size, population ? population : 4 + (int)(3 * log(size)), random, {.step = step}};
    for (int i = 0; i < size; i++)
        cma->state.covariance[i * size + i] = cma->state.factor[i * size + i] = 1;
}

/* A candidate's standard normal draw, and the move that the covariance makes of it. */
static void draw(const halo_cma *cma, int index, double *normal, double *move) {
    halo_random random = halo_random_fork(halo_random_fork(cma->random, (uint64_t)cma->state.generation), index);
    for (int i = 0; i < cma->size; i++) {
        normal[i] = halo_random_normal(&random);
        move[i] = 0;
        for (int k = 0; k <= i; k++)
            move[i] += cma->state.factor[i * cma->size + k] * normal[k];
    }
}

void halo_cma_candidate(const halo_cma *cma, int index, double *point) {
    double normal[MAX_SIZE];
    draw(cma, index, normal, point);
    for (int i = 0; i < cma->size; i++)
        point[i] = cma->state.mean[i] + cma->state.step * point[i];
}

/* Cheapest first; ties keep their order. */
static void rank(const double *costs, int count, int *order) {
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place > 0 && costs[order[place - 1]] > costs[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

static void add_outer(int size, double weight, const double *vector, double *matrix) {
    for (int i = 0; i < size; i++)
        for (int k = 0; k < size; k++)
            matrix[i * size + k] += weight * vector[i] * vector[k];
}

/* Returns the path's new length. */
static double extend_path(int size, double rate, double mass, const double *move, double *path) {
    double squares = 0;
    for (int i = 0; i < size; i++) {
        path[i] = (1 - rate) * path[i] + sqrt(rate * (2 - rate) * mass) * move[i];
        squares += path[i] * path[i];
    }
    return sqrt(squares);
}

double halo_cma_advance(halo_cma *cma, const double *costs) {
    const int size = cma->size;
    const rates r = rates_of(cma);
    halo_cma_state *s = &cma->state;
    int order[HALO_MAX_TUNE_POPULATION] = {0};
    rank(costs, cma->population, order);

    double mean_normal[MAX_SIZE] = {0}, mean_move[MAX_SIZE] = {0}, next[MAX_SIZE * MAX_SIZE] = {0};
    for (int parent = 0; parent < r.parents; parent++) {
        double normal[MAX_SIZE], move[MAX_SIZE];
        draw(cma, order[parent], normal, move);
        add_outer(size, r.rank_many * r.weights[parent], move, next);
        for (int i = 0; i < size; i++) {
            mean_normal[i] += r.weights[parent] * normal[i];
            mean_move[i] += r.weights[parent] * move[i];
        }
    }
    for (int i = 0; i < size; i++)
        s->mean[i] += s->step * mean_move[i];
    s->generation++;

    /* The step grows if its path is longer than a random walk's. While it is far longer, the shape's path waits. */
    const double walk = sqrt(size) * (1 - 1 / (4.0 * size) + 1 / (21.0 * size * size));
    const double stride = extend_path(size, r.step_path, r.mass, mean_normal, s->step_path) / walk;
    const bool waits = stride > (1.4 + 2.0 / (size + 1)) * sqrt(1 - pow(1 - r.step_path, 2 * s->generation));
    s->step *= exp(r.step_path / r.step_damping * (stride - 1));
    extend_path(size, r.shape_path, waits ? 0 : r.mass, mean_move, s->shape_path);

    const double kept = 1 - r.rank_one - r.rank_many + (waits ? r.rank_one * r.shape_path * (2 - r.shape_path) : 0);
    add_outer(size, r.rank_one, s->shape_path, next);
    for (int i = 0; i < size * size; i++)
        s->covariance[i] = next[i] += kept * s->covariance[i];
    if (halo_cholesky(size, next)) /* else rounding has made it singular, and the last factor stays */
        memcpy(s->factor, next, sizeof next);
    return costs[order[cma->population / 2]];
}

double halo_cma_spread(const halo_cma *cma) {
    double variance = 0;
    for (int i = 0; i < cma->size; i++)
        variance = fmax(variance, cma->state.covariance[i * cma->size + i]);
    return cma->state.step * sqrt(variance);
}
