#include "check.h"
#include "layers/matrix.h"
#include "layers/networks.h"

static double entry(halo_matrix m, int i, int j) { return m.at[i * m.down + j * m.across]; }

/* To 8 significant bits, ties to even, if the product is one that rounds. */
static double factor(const halo_product *p, double x) {
    int exponent;
    const double fraction = frexp(x, &exponent);
    return p->bfloat16 && p->columns >= 16 && p->depth >= 16 ? ldexp(nearbyint(256 * fraction), exponent - 8) : x;
}

static double expected_entry(const halo_product *p, int i, int j, double before) {
    double sum = p->accumulate ? before : p->start.at ? entry(p->start, i, j) : 0;
    for (int k = 0; k < p->depth; k++)
        sum += factor(p, entry(p->a, i, k)) * factor(p, entry(p->b, k, j));
    return (p->rectify && sum < 0) || (p->gate.at && entry(p->gate, i, j) <= 0) ? 0 : sum;
}

static halo_matrix random_matrix(halo_arena *arena, halo_random *random, int rows, int columns, bool transposed) {
    const float *values = noise(arena, random, (size_t)rows * (size_t)columns);
    return transposed ? halo_transposed(values, rows) : halo_rows(values, columns);
}

/* With options chosen at random. The floats between the result's rows must not change. */
static void check_product(halo_random *random, int rows, int columns, int depth, bool bfloat16) {
    halo_arena arena = {0};
    const uint64_t options = halo_random_bits(random);
    halo_product p = {rows,
                      columns,
                      depth,
                      .rectify = options & 1,
                      .accumulate = options & 2,
                      .stride = columns + 3,
                      .bfloat16 = bfloat16};
    p.a = random_matrix(&arena, random, rows, depth, options & 4);
    p.b = random_matrix(&arena, random, depth, columns, options & 8);
    if (options & 16)
        p.gate = random_matrix(&arena, random, rows, columns, false);
    if (options & 32)
        p.start = halo_repeated(noise(&arena, random, (size_t)columns));
    const size_t count = (size_t)rows * (size_t)p.stride;
    const float *before = noise(&arena, random, count);
    p.c = memcpy(HALO_TAKE(&arena, float, count), before, count * sizeof *before);
    halo_multiply(&p);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < p.stride; j++) {
            const double old = before[i * p.stride + j];
            assert_near(p.c[i * p.stride + j], j < columns ? expected_entry(&p, i, j, old) : old, 1e-4);
        }
    halo_arena_free(&arena);
}

TEST(products_of_every_small_shape_match_a_plain_loop) {
    halo_random random = halo_random_seed(1);
    FOR_EACH_ISA {
        for (int rows = 1; rows <= 14; rows++)
            for (int columns = 1; columns <= 120; columns++)
                check_product(&random, rows, columns, 1 + halo_random_below(&random, 11), false);
    }
}

TEST(products_larger_than_the_cache_blocks_match_a_plain_loop) {
    halo_random random = halo_random_seed(2);
    FOR_EACH_ISA {
        for (int i = 0; i < 6; i++) {
            check_product(&random, 14, 83, 531, false);
            check_product(&random, 601, 19, 70, false);
            check_product(&random, 9, 1, 128, false);
            check_product(&random, 1, 200 + i, 9, false);
        }
    }
}

TEST(bfloat16_products_match_a_plain_loop_over_rounded_factors) {
    halo_random random = halo_random_seed(4);
    FOR_EACH_ISA {
        for (int i = 0; i < 60; i++)
            check_product(&random, 1 + i % 15, 14 + halo_random_below(&random, 70), 14 + 3 * i, true);
        for (int i = 0; i < 4; i++)
            check_product(&random, 293, 17, 19, true);
    }
}

/* Each row holds one value, which a column of ones passes on. */
TEST(bfloat16_rounds_ties_to_even_flushes_denormals_and_keeps_nan) {
    enum { SIZE = 16, CASES = 7 };
    const float given[CASES] = {0x1.01p0F,       0x1.03p0F, -0x1.010002p0F, 0x1.fffffcp-127F, 0x1p-126F,
                                0x1.fffffep127F, NAN};
    const float expected[CASES - 1] = {1, 0x1.04p0F, -0x1.02p0F, 0, 0x1p-126F, INFINITY};
    float a[CASES][SIZE] = {0}, ones[SIZE], c[CASES][SIZE];
    for (int j = 0; j < SIZE; j++)
        ones[j] = 1;
    for (ptrdiff_t i = 0; i < CASES; i++)
        a[i][2 * i] = given[i];
    FOR_EACH_ISA {
        halo_multiply(&(halo_product){CASES, SIZE, SIZE, halo_rows(a[0], SIZE), halo_repeated(ones), .c = c[0],
                                      .stride = SIZE, .bfloat16 = true});
        for (int i = 0; i < CASES - 1; i++)
            assert_true(c[i][i] == expected[i]);
        assert_true(isnan(c[CASES - 1][0]));
    }
}

/* Where the processor has the instructions, this compares them with their portable equivalents. */
TEST(bfloat16_products_are_the_same_on_every_instruction_set) {
    enum { ROWS = 13, COLUMNS = 70, DEPTH = 151 };
    halo_arena arena = {0};
    halo_random random = halo_random_seed(5);
    halo_product p = {
        ROWS, COLUMNS, DEPTH, random_matrix(&arena, &random, ROWS, DEPTH, false), .stride = COLUMNS, .bfloat16 = true};
    p.b = random_matrix(&arena, &random, DEPTH, COLUMNS, false);
    float results[HALO_ISA_AVX512 + 1][ROWS * COLUMNS];
    FOR_EACH_ISA {
        p.c = results[isa];
        halo_multiply(&p);
        assert_memory_equal(results[isa], results[0], sizeof *results);
    }
    halo_arena_free(&arena);
}

/* Rows range from all zero to all present, and span two of the kernel's chunks. */
TEST(skipping_zeros_changes_no_result) {
    enum { ROWS = 304, COLUMNS = 128, DEPTH = 128 };
    halo_random random = halo_random_seed(3);
    FOR_EACH_ISA {
        for (int options = 0; options < 4; options++) {
            halo_arena arena = {0};
            halo_product p = {ROWS, COLUMNS, DEPTH, .rectify = options & 1, .stride = COLUMNS};
            float *a = noise(&arena, &random, (size_t)ROWS * DEPTH), *results[2];
            p.a = options & 1 ? halo_transposed(a, ROWS) : halo_rows(a, DEPTH);
            for (int i = 0; i < ROWS; i++)
                for (int k = 0; k < DEPTH; k++)
                    a[i * p.a.down + k * p.a.across] *= (float)(halo_random_below(&random, 4) < i % 5);
            p.b = random_matrix(&arena, &random, DEPTH, COLUMNS, options & 2);
            p.start = halo_repeated(noise(&arena, &random, COLUMNS));
            p.gate = options & 2 ? random_matrix(&arena, &random, ROWS, COLUMNS, false) : (halo_matrix){0};
            for (int sparse = 0; sparse < 2; sparse++) {
                p.sparse = sparse;
                p.c = results[sparse] = HALO_TAKE(&arena, float, ROWS *COLUMNS);
                halo_multiply(&p);
            }
            assert_memory_equal(results[0], results[1], sizeof(float) * ROWS * COLUMNS);
            halo_arena_free(&arena);
        }
    }
}

TEST(tanh_matches_libm_and_keeps_nan) {
    FOR_EACH_ISA {
        float values[2003] = {[2000] = NAN, [2001] = -INFINITY, [2002] = 7};
        for (int i = 0; i < 2000; i++)
            values[i] = (float)(i - 1000) / 64;
        halo_tanh(values, 2002);
        for (int i = 0; i < 2000; i++)
            assert_near(values[i], tanh((i - 1000) / 64.0), 2e-7);
        assert_true(isnan(values[2000]) && values[2001] == -1 && values[2002] == 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_every_small_shape_match_a_plain_loop),
        cmocka_unit_test(products_larger_than_the_cache_blocks_match_a_plain_loop),
        cmocka_unit_test(bfloat16_products_match_a_plain_loop_over_rounded_factors),
        cmocka_unit_test(bfloat16_rounds_ties_to_even_flushes_denormals_and_keeps_nan),
        cmocka_unit_test(bfloat16_products_are_the_same_on_every_instruction_set),
        cmocka_unit_test(skipping_zeros_changes_no_result),
        cmocka_unit_test(tanh_matches_libm_and_keeps_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
