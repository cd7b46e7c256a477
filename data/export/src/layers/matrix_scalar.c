/* The matrix product for a processor without vectors, such as a Cortex-M, where the blocks of matrix_simd.c would take
 * 100 kB of flash and 20 kB of stack and gain nothing. It takes the sums in the same order. */
#include "layers/matrix.h"

#include <math.h>

#if !defined(__SSE2__) && !defined(__ARM_NEON)

enum { BLOCK = 8 };

/* `count` entries of one row, whose sums stay in registers. */
static inline __attribute__((always_inline)) void multiply_block(const halo_product *p, ptrdiff_t row, ptrdiff_t column,
                                                                 const int count) {
    const halo_matrix start = p->accumulate ? halo_rows(p->c, p->stride) : p->start;
    float sums[BLOCK];
#pragma GCC unroll 8
    for (int j = 0; j < count; j++)
        sums[j] = start.at ? start.at[row * start.down + column + j] : 0;
    for (ptrdiff_t k = 0; k < p->depth; k++) {
        const float a = p->a.at[row * p->a.down + k * p->a.across], *b = p->b.at + k * p->b.down + column * p->b.across;
#pragma GCC unroll 8
        for (int j = 0; j < count; j++)
            sums[j] += a * b[j * p->b.across];
    }
#pragma GCC unroll 8
    for (int j = 0; j < count; j++)
        p->c[row * p->stride + column + j] = p->rectify && sums[j] < 0 ? 0 : sums[j];
}

/* Forward passes have no gate. */
static void multiply(const halo_product *p) {
    for (int row = 0; row < p->rows; row++) {
        int column = 0;
        for (; column + BLOCK <= p->columns; column += BLOCK)
            multiply_block(p, row, column, BLOCK);
        for (; column < p->columns; column++)
            multiply_block(p, row, column, 1);
    }
}

static void tanh_in_place(float *values, int count) {
    for (int i = 0; i < count; i++)
        values[i] = tanhf(values[i]);
}

const halo_matrix_kernels HALO_ISA_TABLE(halo_matrix_kernels) = {multiply, tanh_in_place};

#endif
