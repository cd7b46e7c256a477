#include "check.h"
#include "layers/networks.h"
#include "nn/masked_product.h"

static double entry(halo_matrix m, int i, int j) { return m.at[i * m.down + j * m.across]; }

static double expected_entry(const halo_masked_product *p, int i, int j) {
    double sum = 0;
    for (int k = 0; k < p->depth; k++)
        sum += entry(p->active, i, k) != 0 ? p->depth_scales[k] * entry(p->b, k, j) : 0;
    return p->gate.at && entry(p->gate, i, j) <= 0 ? 0 : p->row_scales[i] * sum;
}

/* Rows range from all inactive to all active. */
static void check_product(halo_random *random, int rows, int columns, int depth, bool transposed, bool accumulate) {
    halo_arena arena = {0};
    const size_t count = (size_t)rows * (size_t)columns;
    float *active = noise(&arena, random, (size_t)rows * (size_t)depth);
    const float *b = noise(&arena, random, (size_t)depth * (size_t)columns), *before = noise(&arena, random, count);
    halo_masked_product p = {rows, columns, depth, .accumulate = accumulate, .transposed = transposed};
    p.active = transposed ? halo_transposed(active, rows) : halo_rows(active, depth);
    p.b = transposed ? halo_rows(b, columns) : halo_transposed(b, depth);
    p.gate = transposed ? (halo_matrix){0} : halo_rows(noise(&arena, random, count), columns);
    p.row_scales = noise(&arena, random, (size_t)rows);
    p.depth_scales = noise(&arena, random, (size_t)depth);
    p.c = memcpy(HALO_TAKE(&arena, float, count), before, count * sizeof *before);
    p.stride = transposed ? rows : columns;
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < depth; k++)
            active[i * p.active.down + k * p.active.across] *= (float)(halo_random_below(random, 4) < i % 5);
    halo_multiply_masked(&p);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            const ptrdiff_t at = transposed ? j * p.stride + i : i * p.stride + j;
            assert_near(p.c[at], expected_entry(&p, i, j) + (accumulate ? before[at] : 0), 1e-4);
        }
    halo_arena_free(&arena);
}

TEST(masked_products_match_a_plain_loop_across_the_chunks) {
    halo_random random = halo_random_seed(1);
    FOR_EACH_ISA {
        for (int accumulate = 0; accumulate < 2; accumulate++) {
            check_product(&random, 7, 48, 64, false, accumulate);
            check_product(&random, 261, 16, 320, false, accumulate);
            check_product(&random, 272, 32, 320, true, accumulate);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(masked_products_match_a_plain_loop_across_the_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
