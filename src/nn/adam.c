#include "nn/adam.h"

#include <math.h>

#include "nn/adam_kernels.h"

/* A range is cut into this many parts whatever the thread count. */
enum { PARTS = 32 };

bool halo_adam_init(halo_adam *adam, size_t first, size_t count, double rate) {
    *adam = (halo_adam){first, count, .rate = rate, .beta1 = 0.9, .beta2 = 0.999, .epsilon = 1e-8};
    adam->mean = HALO_TAKE(&adam->memory, float, count);
    adam->square = HALO_TAKE(&adam->memory, float, count);
    if (!adam->memory.failed)
        return true;
    halo_adam_free(adam);
    return false;
}

void halo_adam_free(halo_adam *adam) {
    halo_arena_free(&adam->memory);
    *adam = (halo_adam){0};
}

halo_adam_gains halo_adam_gains_of(const halo_adam *adam) {
    const double correction = sqrt(1 - pow(adam->beta2, (double)adam->steps));
    return (halo_adam_gains){(float)(adam->rate * correction / (1 - pow(adam->beta1, (double)adam->steps))),
                             (float)(adam->epsilon * correction), (float)(1 - adam->beta1), (float)(1 - adam->beta2)};
}

/* Parts start on cache lines. */
static size_t part_start(const halo_adam *adam, int part) {
    return part == PARTS ? adam->count : adam->count / 16 * (size_t)part / PARTS * 16;
}

static size_t part_size(const halo_adam *adam, int part) { return part_start(adam, part + 1) - part_start(adam, part); }

static double gradient_norm(const halo_adam *optimisers, int count, const float *gradient) {
    const halo_adam_kernels *kernels = HALO_ISA_CHOOSE(halo_adam_kernels);
    double squares[PARTS] = {0}, sum = 0;
#pragma omp parallel for schedule(static)
    for (int part = 0; part < PARTS; part++)
        for (const halo_adam *adam = optimisers; adam < optimisers + count; adam++)
            squares[part] +=
                kernels->sum_of_squares(gradient + adam->first + part_start(adam, part), part_size(adam, part));
    for (int part = 0; part < PARTS; part++)
        sum += squares[part];
    return sqrt(sum);
}

static void share_update(const halo_adam *adam, float scale, float *parameters, const float *gradient) {
    const halo_adam_kernels *kernels = HALO_ISA_CHOOSE(halo_adam_kernels);
#pragma omp for schedule(static) nowait
    for (int part = 0; part < PARTS; part++)
        kernels->update(adam, part_start(adam, part), part_size(adam, part), scale, gradient, parameters);
}

double halo_adam_step(halo_adam *optimisers, int count, float *parameters, const float *gradient, double max_norm) {
    const double norm = gradient_norm(optimisers, count, gradient);
    if (!isfinite(norm))
        return norm;
    const float scale = halo_clipping_scale(norm, max_norm);
    for (int i = 0; i < count; i++)
        optimisers[i].steps++;
#pragma omp parallel
    for (int i = 0; i < count; i++)
        share_update(&optimisers[i], scale, parameters, gradient);
    return norm;
}

void halo_adam_share_step(const halo_adam *adam, float *parameters, const float *gradient) {
    share_update(adam, 1, parameters, gradient);
}
