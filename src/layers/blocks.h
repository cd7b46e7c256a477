/* A register-blocked product. B is cut into panels a few vectors wide, which stay in the first-level cache while blocks
 * of A's rows pass over them (Goto and van de Geijn 2008). A is read in place. Define BLOCK_MULTIPLY_ADD first. */
#ifndef HALO_LAYERS_BLOCKS_H
#define HALO_LAYERS_BLOCKS_H

#include "layers/panels.h"

/* The usual block is 6 rows of WIDE vectors: 24 sums with 32 registers, 12 with 16. SHAPES lists every block in use. */
#define UP_TO_FOUR(f, vectors) f(1, vectors) f(2, vectors) f(3, vectors) f(4, vectors)
#define UP_TO_SIX(f, vectors) UP_TO_FOUR(f, vectors) f(5, vectors) f(6, vectors)
#define NARROW_SHAPES(f) UP_TO_SIX(f, 1) f(7, 1) f(8, 1) UP_TO_SIX(f, 2) f(1, 8)
#if HALO_LANES == 16 || defined(__aarch64__)
#define SHAPES(f) NARROW_SHAPES(f) UP_TO_SIX(f, 3) UP_TO_SIX(f, 4)
enum { WIDE = 4, DEPTH_CHUNK = 128 };
#else
#define SHAPES(f) NARROW_SHAPES(f) UP_TO_FOUR(f, 3) f(1, 4) f(2, 4)
enum { WIDE = 2, DEPTH_CHUNK = 256 };
#endif
enum { MAX_ROWS = 8, MAX_VECTORS = 8, ROW_CHUNK = 288 };
/* A sparse A goes a row at a time, with enough sums to hide their latency, and a bit for each entry of its depth. */
enum { SPARSE_VECTORS = 8, SPARSE_COLUMNS = SPARSE_VECTORS * LANES, SPARSE_DEPTH = 64 };

/* The sums of rows [row, row + rows) of a product that is one panel wide. Only a single vector may be partly used, and
 * B must then be padded. A sparse block is one row, B is packed, and only the depths in `present` count. */
HALO_INLINE void multiply_block(const halo_product *p, ptrdiff_t row, const int rows, const int vectors,
                                const bool sparse, uint64_t present) {
    const int used = vectors == 1 ? p->columns : LANES;
    real sums[MAX_ROWS][MAX_VECTORS];
#define EACH_SUM UNROLLED for (int i = 0; i < rows; i++) UNROLLED for (ptrdiff_t j = 0; j < vectors; j++)
#define ENTRY(at, stride) ((at) + (row + i) * (stride) + j * LANES)
    if (p->start.at)
        EACH_SUM sums[i][j] = load_some(ENTRY(p->start.at, p->start.down), used);
    else
        EACH_SUM sums[i][j] = splat(0);

    const ptrdiff_t a_down = p->a.down, a_across = p->a.across, b_down = p->b.down, stride = p->stride;
    const float *a = p->a.at + row * a_down, *b = p->b.at;
#define ADD_DEPTH(k, b_row) \
    EACH_SUM sums[i][j] =   \
        BLOCK_MULTIPLY_ADD(spread(a[(k)*a_across + i * a_down]), load((b_row) + j * LANES), sums[i][j])
    if (sparse) {
        for (; present; present &= present - 1) {
            const size_t k = (unsigned)__builtin_ctzll(present);
            const float *b_row = as_given(b + k * SPARSE_COLUMNS);
            ADD_DEPTH(k, b_row);
        }
    } else {
        PARTLY_UNROLLED for (ptrdiff_t k = 0; k < p->depth; k++) { ADD_DEPTH(k, b + k * b_down); }
    }

    if (p->rectify)
        EACH_SUM sums[i][j] = greater(splat(0), sums[i][j]);
    if (p->gate.at)
        EACH_SUM sums[i][j] = pick(load_some(ENTRY(p->gate.at, p->gate.down), used) > 0, sums[i][j], splat(0));
    float *c = p->c;
    EACH_SUM store_some(ENTRY(c, stride), sums[i][j], used);
#undef EACH_SUM
#undef ENTRY
#undef ADD_DEPTH
}

typedef void block_function(const halo_product *panel, ptrdiff_t row);
#define BLOCK(rows, vectors)                                                            \
    static void block_##rows##_by_##vectors(const halo_product *panel, ptrdiff_t row) { \
        multiply_block(panel, row, rows, vectors, false, 0);                            \
    }
#define NAME(rows, vectors) [vectors][rows] = block_##rows##_by_##vectors,
SHAPES(BLOCK)
static block_function *const blocks[MAX_VECTORS + 1][MAX_ROWS + 1] = {SHAPES(NAME)};

/* `count` blocks of rows, of which the first `taller` have one more than `height`. */
typedef struct {
    int count, height, taller;
} row_blocks;

/* Blocks are of nearly equal height, since a low one cannot hide the latency of its sums. */
static row_blocks split_rows(int rows, int vectors) {
    const int count = vectors == 1 ? (rows + 7) / 8 : vectors <= WIDE ? (rows + 5) / 6 : (rows + 3) / 4;
    return (row_blocks){count, rows / count, rows % count};
}

static void multiply_panel(const halo_product *panel, int vectors, row_blocks split) {
    for (int i = 0, first = 0; i < split.count; i++) {
        const int rows = split.height + (i < split.taller);
        blocks[vectors][rows](panel, first);
        first += rows;
    }
}

/* The part of a product that starts at row `row` and depth `k`, small enough for the second-level cache. */
static halo_product chunk_of(const halo_product *p, int row, int k, int depth) {
    const bool last = k + depth >= p->depth;
    float *c = p->c + row * p->stride;
    return (halo_product){
        .rows = p->rows - row < ROW_CHUNK ? p->rows - row : ROW_CHUNK,
        .columns = p->columns,
        .depth = last ? p->depth - k : depth,
        .a = from_entry(p->a, row, k),
        .b = from_entry(p->b, k, 0),
        .start = k > 0 || p->accumulate ? halo_rows(c, p->stride) : from_entry_if_given(p->start, row, 0),
        .rectify = last && p->rectify,
        .gate = last ? from_entry_if_given(p->gate, row, 0) : (halo_matrix){0},
        .c = c,
        .stride = p->stride,
    };
}

HALO_INLINE void move_panel(halo_product *panel, const halo_product *chunk, int column, int columns) {
    panel->columns = columns;
    panel->b = from_entry(chunk->b, 0, column);
    panel->start = from_entry_if_given(chunk->start, 0, column);
    panel->gate = from_entry_if_given(chunk->gate, 0, column);
    panel->c = chunk->c + column;
}

/* The width of the next panel, given the whole vectors that are left. */
static int panel_vectors(int left, int widest) { return left == 0 ? 1 : left <= 3 ? left : left < widest ? 4 : widest; }

static void multiply_chunk(halo_product chunk) {
    _Alignas(64) float packed[DEPTH_CHUNK * (WIDE > 3 ? WIDE : 3) * LANES];
    const bool worth_packing = chunk.b.across != 1 || (chunk.rows > 40 && chunk.depth > 64);
    const int widest = chunk.rows > 2 || worth_packing ? WIDE : MAX_VECTORS / chunk.rows;
    halo_product panel = chunk;
    row_blocks split = {0};
    for (int column = 0, vectors = 0; column < chunk.columns; column += panel.columns) {
        const int left = chunk.columns - column, fit = panel_vectors(left / LANES, widest);
        if (fit != vectors)
            split = split_rows(chunk.rows, fit);
        vectors = fit;
        move_panel(&panel, &chunk, column, left < LANES ? left : vectors * LANES);
        if (worth_packing || left < LANES)
            panel.b = pack(panel.b, panel.depth, panel.columns, vectors * LANES, packed);
        multiply_panel(&panel, vectors, split);
    }
}

#endif
