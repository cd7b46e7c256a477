/* How the products' kernels cut their matrices into pieces, and lay those out. */
#ifndef HALO_LAYERS_PANELS_H
#define HALO_LAYERS_PANELS_H

#include "layers/lanes.h"
#include "layers/matrix.h"

static inline halo_matrix from_entry(halo_matrix m, int row, int column) {
    return (halo_matrix){m.at + row * m.down + column * m.across, m.down, m.across};
}

static inline halo_matrix from_entry_if_given(halo_matrix m, int row, int column) {
    return m.at ? from_entry(m, row, column) : m;
}

/* Four floats from each of LANES rows, as a vector for each column. */
HALO_INLINE void load_transposed(const float *from, ptrdiff_t stride, real columns[4]) {
    UNROLLED for (int i = 0; i < 4; i++) columns[i] = load_quads(from + i * stride, 4 * stride);
    transpose_quads(columns);
}

HALO_INLINE void pack_rows(halo_matrix b, int depth, int columns, int width, float *packed) {
    for (ptrdiff_t k = 0; k < depth; k++)
        for (int j = 0; j < width; j += LANES)
            store(packed + k * width + j, load_some(b.at + k * b.down + j, columns - j));
}

/* One vector's worth of columns, each contiguous in memory. */
HALO_INLINE void pack_columns(halo_matrix b, int depth, int columns, int width, float *packed) {
    const int transposed = columns >= LANES ? depth / 4 * 4 : 0;
    for (ptrdiff_t k = 0; k < transposed; k += 4) {
        real v[4];
        load_transposed(b.at + k, b.across, v);
        UNROLLED for (int i = 0; i < 4; i++) store(packed + (k + i) * width, v[i]);
    }
    for (ptrdiff_t k = transposed; k < depth; k++)
        for (int j = 0; j < LANES; j++)
            packed[k * width + j] = j < columns ? b.at[j * b.across + k] : 0;
}

/* B's first columns as contiguous rows, padded to `width`. */
HALO_INLINE halo_matrix pack(halo_matrix b, int depth, int columns, int width, float *packed) {
    if (b.across == 1)
        pack_rows(b, depth, columns, width, packed);
    else
        for (int j = 0; j < width; j += LANES)
            pack_columns(from_entry(b, 0, j), depth, columns - j, width, packed + j);
    return halo_rows(packed, width);
}

/* For each row, a bit for each of its first 64 entries that is not zero. If `a` is transposed, rows fill vectors. */
static inline void find_present(halo_matrix a, int rows, uint64_t *present) {
    if (a.across == 1) {
        for (ptrdiff_t row = 0; row < rows; row++)
            present[row] = nonzero_bits(a.at + row * a.down);
        return;
    }
    for (ptrdiff_t row = 0; row < rows; row += LANES) {
        unsigned_whole low = {0}, high = {0};
        for (ptrdiff_t k = 31; k >= 0; k--) {
            low += low - (unsigned_whole)(load(a.at + k * a.across + row) != 0);
            high += high - (unsigned_whole)(load(a.at + (k + 32) * a.across + row) != 0);
        }
        for (int lane = 0; lane < LANES; lane++)
            present[row + lane] = (uint64_t)high[lane] << 32 | low[lane];
    }
}

#endif
