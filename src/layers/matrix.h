/* Float32 matrix products: the one interface through which the networks multiply. */
#ifndef HALO_LAYERS_MATRIX_H
#define HALO_LAYERS_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "math/isa.h"

/* Entry (i, j) is at[i * down + j * across]. */
typedef struct {
    const float *at;
    ptrdiff_t down, across;
} halo_matrix;

static inline halo_matrix halo_rows(const float *at, ptrdiff_t stride) { return (halo_matrix){at, stride, 1}; }
static inline halo_matrix halo_transposed(const float *at, ptrdiff_t stride) { return (halo_matrix){at, 1, stride}; }
/* Every row the same. */
static inline halo_matrix halo_repeated(const float *row) { return (halo_matrix){row, 0, 1}; }

/* c = start + a b. The order of each entry's sum does not depend on the other rows. */
typedef struct {
    int rows, columns, depth;
    halo_matrix a;     /* [rows][depth] */
    halo_matrix b;     /* [depth][columns], from halo_rows or halo_transposed */
    halo_matrix start; /* from halo_rows or halo_repeated; it may be c itself, or left out for zero */
    bool accumulate;   /* short for a start of c */
    bool rectify;      /* negative results become zero */
    halo_matrix gate;  /* from halo_rows, or left out: results become zero where it is not positive */
    float *c;
    ptrdiff_t stride;
    bool sparse;   /* half or more of `a` is zero, and may be skipped; finite results are the same either way */
    bool bfloat16; /* rounds `a` and `b` to bfloat16, unless the columns or the depth are under 16 */
} halo_product;

typedef struct {
    void (*multiply)(const halo_product *product);
    void (*tanh)(float *values, int count);
} halo_matrix_kernels;
HALO_ISA_DECLARE(halo_matrix_kernels, halo_matrix_kernels);

typedef struct {
    void (*multiply)(const halo_product *product);
} halo_bfloat16_kernels;
HALO_ISA_DECLARE(halo_bfloat16_kernels, halo_bfloat16_kernels);

static inline void halo_multiply(const halo_product *product) {
#ifdef HALO_ISA_CHOOSE_BFLOAT16 /* only training rounds, so an export leaves these kernels out */
    if (product->bfloat16 && product->columns >= 16 && product->depth >= 16) {
        HALO_ISA_CHOOSE_BFLOAT16(halo_bfloat16_kernels)->multiply(product);
        return;
    }
#endif
    HALO_ISA_CHOOSE(halo_matrix_kernels)->multiply(product);
}
/* In place, within 2e-7. */
static inline void halo_tanh(float *values, int count) { HALO_ISA_CHOOSE(halo_matrix_kernels)->tanh(values, count); }

/* Writes `weight` times the sum of the rows to `sum`, or adds it. */
static inline void halo_sum_rows(int rows, int columns, halo_matrix from, float weight, bool accumulate, float *sum) {
    halo_multiply(&(halo_product){1, columns, rows, {&weight, 0, 0}, from, .accumulate = accumulate, .c = sum});
}

static inline void halo_copy_rows(int rows, int columns, const float *from, ptrdiff_t from_stride, float *to,
                                  ptrdiff_t to_stride) {
    for (int row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, (size_t)columns * sizeof *to);
}

/* Rounded up to whole cache lines. */
static inline size_t halo_whole_lines(size_t floats) { return (floats + 15) / 16 * 16; }
/* The next `floats` of `memory`, of which `used` are taken; NULL if `memory` is, as when only counting. */
static inline float *halo_carve(float *memory, size_t *used, size_t floats) {
    const size_t at = *used;
    *used += halo_whole_lines(floats);
    return memory ? memory + at : NULL;
}
/* A stride for rows of this width: an odd number of cache lines, so that a column falls in every set of the cache. */
static inline int halo_row_stride(int width) { return (int)halo_whole_lines((size_t)width) | 16; }

#endif
