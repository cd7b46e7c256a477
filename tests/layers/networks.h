/* Random networks and samples, and a loop over the machine's instruction sets. */
#ifndef HALO_TESTS_LAYERS_NETWORKS_H
#define HALO_TESTS_LAYERS_NETWORKS_H

#include "base/arena.h"
#include "layers/darrl.h"
#include "math/isa.h"

/* False, with the limit lifted again, once `isa` is past the widest that the machine has. */
static inline bool use_isa(int isa) {
    halo_isa_limit(HALO_ISA_AVX512);
    if (isa > (int)halo_isa_active())
        return false;
    halo_isa_limit((halo_isa)isa);
    return true;
}
#define FOR_EACH_ISA for (int isa = HALO_ISA_PORTABLE; use_isa(isa); isa++)

static inline float *noise(halo_arena *arena, halo_random *random, size_t count) {
    float *values = HALO_TAKE(arena, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)halo_random_uniform(random, -1.5, 1.5);
    return values;
}

/* So that no bias is 0 and no gain is 1. */
static inline void disturb(halo_random *random, size_t count, float *parameters) {
    for (size_t i = 0; i < count; i++)
        parameters[i] += (float)halo_random_uniform(random, -0.1, 0.1);
}

static inline float *random_mlp(halo_arena *arena, halo_random *random, const halo_mlp *mlp) {
    float *parameters = HALO_TAKE(arena, float, halo_mlp_parameter_count(mlp));
    halo_mlp_initialise(mlp, halo_random_fork(*random, 0), 1, parameters);
    disturb(random, halo_mlp_parameter_count(mlp), parameters);
    return parameters;
}

typedef struct {
    halo_arena arena;
    halo_random random;
    halo_darrl network;
    float *parameters, *prepared;
    halo_darrl_input input;
} darrl_case;

enum { SHARING_ROWS = 24, MOST_LATER = 16 };

/* Row 0 knows more tokens than any window holds, row 1 knows three and row 2 none. NaN lies before the known ones.
 * From row 4 on, most rows share tokens with the row before. */
static inline darrl_case random_darrl(int state_width, int actions, halo_dade dade, int rows) {
    darrl_case c = {.random = halo_random_seed(7), .network = halo_darrl_shape(state_width, actions, dade)};
    c.parameters = HALO_TAKE(&c.arena, float, c.network.parameter_count);
    halo_darrl_initialise(&c.network, halo_random_seed(8), 1, c.parameters);
    disturb(&c.random, c.network.parameter_count, c.parameters);
    c.prepared = HALO_TAKE(&c.arena, float, halo_darrl_prepared_floats(&c.network));

    halo_history *histories = HALO_TAKE(&c.arena, halo_history, rows);
    halo_random *dropout = HALO_TAKE(&c.arena, halo_random, rows);
    const ptrdiff_t width = dade.token_width;
    for (int row = 0; row < rows; row++) {
        const int first_rows[] = {70, 3, 0, 2}, known = row < 4 ? first_rows[row] : halo_random_below(&c.random, 70);
        if (row > 3 && row % SHARING_ROWS != 0) {
            const int later = halo_random_below(&c.random, MOST_LATER + 1);
            histories[row] =
                (halo_history){histories[row - 1].newest + later * width, histories[row - 1].known + later};
        } else {
            float *tokens = noise(&c.arena, &c.random, (size_t)((known + 1 + SHARING_ROWS * MOST_LATER) * width));
            tokens[width - 1] = NAN;
            histories[row] = (halo_history){tokens + known * width, known};
        }
        dropout[row] = halo_random_fork(c.random, (uint64_t)row);
    }
    const int stride = state_width + HALO_DARRL_COMMAND + 3;
    c.input =
        (halo_darrl_input){noise(&c.arena, &c.random, (size_t)rows * (size_t)stride), stride, histories, dropout, NULL};
    return c;
}

/* Means, values and features of rows [first, first + rows). */
static inline halo_darrl_output run_darrl(darrl_case *c, int first, int rows) {
    const halo_darrl_input *all = &c->input;
    const halo_darrl_input input = {all->rows + (ptrdiff_t)first * all->stride, all->stride, all->histories + first,
                                    all->dropout ? all->dropout + first : NULL, NULL};
    const halo_darrl_output output = {HALO_TAKE(&c->arena, float, (size_t)rows *(size_t)c->network.actions),
                                      HALO_TAKE(&c->arena, float, rows),
                                      HALO_TAKE(&c->arena, float, (size_t)rows *HALO_DADE_FEATURES)};
    const size_t floats = halo_darrl_scratch_floats(&c->network, rows);
    float *scratch = HALO_TAKE(&c->arena, float, floats);
    for (size_t i = 0; i < floats; i++)
        scratch[i] = NAN;
    halo_darrl_prepare(&c->network, c->parameters, c->prepared);
    halo_darrl_forward(&c->network, c->parameters, c->prepared, rows, &input, &output, scratch);
    return output;
}

/* The paper's, then odd sizes, each branch alone, the limits, dropout, and no encoder. */
static const halo_dade dade_shapes[] = {
    {22, {10, 50}, .heads = 4},      {15, {3, 17}, .heads = 8, 0.25F}, {30, {9, 0}, .heads = 2},
    {32, {0, 64}, .heads = 2, 0.1F}, {1, {1, 2}, .heads = 4},          {22, {0, 0}, .heads = 4},
};
enum { DADE_SHAPES = sizeof dade_shapes / sizeof *dade_shapes };

#endif
