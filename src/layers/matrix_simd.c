/* Float32 products: dense, with a sparse A, and with a single column. */
#include "layers/matrix.h"

#define BLOCK_MULTIPLY_ADD multiply_add
#include "layers/blocks.h"

/* A block of a transposed A takes a line of the cache for each depth. */
enum { TRANSPOSED_DEPTH = 64 };

/* By value and out of line, so that the panel's description stays in registers. Between rows it fetches the panel of B
 * that is packed `next`, a line from each of its rows or columns in turn. */
__attribute__((noinline)) static void multiply_sparse_panel(halo_product panel, const uint64_t *present,
                                                            halo_matrix next) {
    const ptrdiff_t step = next.across == 1 ? next.down : next.across;
    for (int row = 0; row < panel.rows; row++) {
        if (row < SPARSE_DEPTH)
            UNROLLED for (int j = 0; j < 64; j += 16) __builtin_prefetch(next.at + row * step + j);
        UNROLLED for (int j = 0; j < SPARSE_COLUMNS; j += 16)
            __builtin_prefetch(panel.c + (row + 1) * panel.stride + j);
        multiply_block(&panel, row, 1, SPARSE_VECTORS, true, present[row]);
    }
}

static void multiply_sparse_chunk(halo_product chunk) {
    _Alignas(64) float packed[SPARSE_DEPTH * SPARSE_COLUMNS];
    uint64_t present[ROW_CHUNK];
    find_present(chunk.a, chunk.rows, present);
    halo_product panel = chunk;
    for (int column = 0; column < chunk.columns; column += SPARSE_COLUMNS) {
        move_panel(&panel, &chunk, column, SPARSE_COLUMNS);
        panel.b = pack(panel.b, SPARSE_DEPTH, SPARSE_COLUMNS, SPARSE_COLUMNS, packed);
        const bool last = column + SPARSE_COLUMNS == chunk.columns;
        multiply_sparse_panel(panel, present,
                              last ? from_entry(chunk.b, SPARSE_DEPTH, 0)
                                   : from_entry(chunk.b, 0, column + SPARSE_COLUMNS));
    }
}

static bool suits_sparse_kernel(const halo_product *p) {
    return p->sparse && p->rows >= 32 && p->columns % SPARSE_COLUMNS == 0 && p->depth % SPARSE_DEPTH == 0 &&
           (p->a.across == 1 || (p->a.down == 1 && p->rows % LANES == 0));
}

/* A single column is summed in lanes along the depth. */
static bool suits_dot_products(const halo_product *p) {
    return p->columns == 1 && p->a.across == 1 && p->b.down == 1 && p->depth % (4 * LANES) == 0 && !p->rectify &&
           !p->gate.at;
}

static void multiply_by_column(const halo_product *p) {
    for (ptrdiff_t row = 0; row < p->rows; row++) {
        const float *a = p->a.at + row * p->a.down;
        real sums[4] = {0};
        for (int k = 0; k < p->depth; k += 4 * LANES)
            UNROLLED for (ptrdiff_t i = 0; i < 4; i++) {
                sums[i] = multiply_add(load(a + k + i * LANES), load(p->b.at + k + i * LANES), sums[i]);
            }
        float *c = p->c + row * p->stride;
        const float start = p->accumulate ? *c : p->start.at ? p->start.at[row * p->start.down] : 0;
        *c = start + total(sums[0] + sums[1] + (sums[2] + sums[3]));
    }
}

static void multiply(const halo_product *p) {
    if (suits_dot_products(p)) {
        multiply_by_column(p);
        return;
    }
    const bool sparse = suits_sparse_kernel(p);
    const int depth = sparse ? SPARSE_DEPTH : p->a.across > 1 ? TRANSPOSED_DEPTH : DEPTH_CHUNK;
    for (int row = 0; row < p->rows; row += ROW_CHUNK)
        for (int k = 0; k < p->depth; k += depth)
            if (sparse)
                multiply_sparse_chunk(chunk_of(p, row, k, depth));
            else
                multiply_chunk(chunk_of(p, row, k, depth));
}

static void tanh_in_place(float *values, int count) {
    for (int i = 0; i < count; i += LANES) {
        real growth = clamp(load_some(values + i, count - i), -10, 10) * splat(2 * LOG2_E);
        powers_of_two(&growth, 1);
        store_some(values + i, (growth - 1) / (growth + 1), count - i);
    }
}

const halo_matrix_kernels HALO_ISA_TABLE(halo_matrix_kernels) = {multiply, tanh_in_place};
