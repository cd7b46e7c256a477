/* Gradients against central differences of a float64 loss. */
#ifndef HALO_TESTS_NN_DIFFERENCES_H
#define HALO_TESTS_NN_DIFFERENCES_H

#include "layers/reference.h"

/* One gradient from each instruction set. */
typedef struct {
    int count;
    float *of[HALO_ISA_AVX512 + 1];
} gradients;

typedef double loss_function(void *context);

/* Moves all of values[first, first + count) at once, each up or down at random: any wrong entry changes the sum. */
static inline void check_differences(const char *name, loss_function *loss, void *context, double *values, size_t first,
                                     size_t count, const gradients *found) {
    const double step = 1e-9;
    halo_arena arena = {0};
    halo_random random = halo_random_seed(first);
    double *signs = HALO_TAKE(&arena, double, count), losses[2];
    for (size_t i = 0; i < count; i++)
        signs[i] = halo_random_below(&random, 2) ? 1 : -1;
    for (int move = 0; move < 3; move++) {
        for (size_t i = 0; i < count; i++)
            values[first + i] += (move == 1 ? -2 : 1) * step * signs[i];
        if (move < 2)
            losses[move] = loss(context);
    }
    for (int isa = 0; isa < found->count; isa++) {
        double slope = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            slope += signs[i] * found->of[isa][first + i];
            squares += pow(found->of[isa][first + i], 2);
        }
        const double expected = (losses[0] - losses[1]) / (2 * step), tolerance = 3e-5 * (1 + sqrt(squares));
        check_near(slope, expected, tolerance, name, __FILE__, __LINE__);
    }
    halo_arena_free(&arena);
}

static inline size_t tensor_size(const halo_tensor *tensor) {
    return (size_t)tensor->shape[0] * (size_t)tensor->shape[1];
}

#endif
