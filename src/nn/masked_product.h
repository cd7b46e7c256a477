/* Products with a matrix of zeros and ones. Below a critic's single output, the slopes of the hidden units are such a
 * matrix, scaled by row and by column. */
#ifndef HALO_NN_MASKED_PRODUCT_H
#define HALO_NN_MASKED_PRODUCT_H

#include "layers/matrix.h"

enum { HALO_MASKED_DEPTH = 64, HALO_MASKED_COLUMNS = 16 };

/* c[i][j] = row_scales[i] times the sum of depth_scales[k] b[k][j], over the k at which active[i][k] is not zero. A row
 * does not depend on the others. Depth and columns are multiples of the sizes above. */
typedef struct {
    int rows, columns, depth;
    halo_matrix active, b;
    const float *row_scales, *depth_scales;
    halo_matrix gate; /* as a halo_product's */
    bool accumulate;
    bool transposed; /* `active` and `c` lie column by column; rows are then a multiple of 16, and there is no gate */
    float *c;
    ptrdiff_t stride;
} halo_masked_product;

typedef struct {
    void (*multiply)(const halo_masked_product *product);
} halo_masked_kernels;
HALO_ISA_DECLARE(halo_masked_kernels, halo_masked_kernels);

static inline void halo_multiply_masked(const halo_masked_product *product) {
    HALO_ISA_CHOOSE(halo_masked_kernels)->multiply(product);
}

#endif
