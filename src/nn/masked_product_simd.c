/* The method of four Russians (Arlazarov, Dinic, Kronrod and Faradzev 1970): the 16 sums of each group of four rows of
 * B are listed, and a row of C then takes one of them in place of four multiplications. */
#include "nn/masked_product.h"

#include "layers/panels.h"

enum { COLUMNS = HALO_MASKED_COLUMNS, VECTORS = COLUMNS / LANES, DEPTH = HALO_MASKED_DEPTH };
enum { MEMBERS = 4, SUBSETS = 1 << MEMBERS, GROUPS = DEPTH / MEMBERS, LIST = SUBSETS * COLUMNS };
enum { ROW_CHUNK = 256, STEPS_IN_A_CHUNK = 4, DEPTH_CHUNK = STEPS_IN_A_CHUNK * DEPTH };

/* For each group, where in its list a row finds its sum: a byte for each even group, then for each odd one. */
typedef uint8_t choices[2][GROUPS / 2];
_Static_assert(COLUMNS == 16 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a choice is a byte's upper half");

static void find_choices(halo_matrix active, int rows, choices *chosen) {
    const uint64_t upper_halves = 0xf0f0f0f0f0f0f0f0U;
    uint64_t present[ROW_CHUNK];
    find_present(active, rows, present);
    for (int row = 0; row < rows; row++) {
        const uint64_t even = present[row] << MEMBERS & upper_halves, odd = present[row] & upper_halves;
        memcpy(chosen[row][0], &even, sizeof even);
        memcpy(chosen[row][1], &odd, sizeof odd);
    }
}

static void list_sums(halo_matrix b, const float *scales, float lists[GROUPS][LIST]) {
    _Alignas(64) float packed[DEPTH * COLUMNS];
    if (b.across != 1)
        b = pack(b, DEPTH, COLUMNS, COLUMNS, packed);
    for (ptrdiff_t group = 0; group < GROUPS; group++)
        for (int j = 0; j < COLUMNS; j += LANES) {
            real sums[SUBSETS] = {0};
            UNROLLED for (int member = 0; member < MEMBERS; member++) {
                const ptrdiff_t k = group * MEMBERS + member, bit = 1 << member;
                sums[bit] = scales[k] * load(b.at + k * b.down + j);
                UNROLLED for (int lower = 1; lower < bit; lower++) sums[bit + lower] = sums[bit] + sums[lower];
            }
            UNROLLED for (ptrdiff_t subset = 0; subset < SUBSETS; subset++) {
                store(lists[group] + subset * COLUMNS + j, sums[subset]);
            }
        }
}

__attribute__((noinline)) static void add_chosen(const float *lists, int rows, choices *chosen, float sums[][COLUMNS]) {
    for (int row = 0; row < rows; row++) {
        real chains[4][VECTORS]; /* several, to hide the latency */
        UNROLLED for (ptrdiff_t group = 0; group < GROUPS; group++) {
            const float *sum = as_given(lists + chosen[row][group % 2][group / 2]) + group * LIST;
            real *chain = chains[group % 4];
            UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++) {
                chain[j] = group < 4 ? load(sum + j * LANES) : chain[j] + load(sum + j * LANES);
            }
        }
        UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++) {
            add_to(sums[row] + j * LANES, chains[0][j] + chains[1][j] + (chains[2][j] + chains[3][j]));
        }
    }
}

HALO_INLINE void write_result(float *to, real result, bool accumulate) {
    store(to, accumulate ? load(to) + result : result);
}

static void write_rows(const halo_masked_product *chunk, int column, float sums[][COLUMNS]) {
    const halo_masked_product p = *chunk;
    for (ptrdiff_t row = 0; row < p.rows; row++)
        UNROLLED for (int j = 0; j < COLUMNS; j += LANES) {
            real result = p.row_scales[row] * load(sums[row] + j);
            if (p.gate.at)
                result = pick(load(p.gate.at + row * p.gate.down + column + j) > 0, result, splat(0));
            write_result(p.c + row * p.stride + column + j, result, p.accumulate);
        }
}

static void write_columns(const halo_masked_product *chunk, int column, float sums[][COLUMNS]) {
    const halo_masked_product p = *chunk;
    for (ptrdiff_t j = 0; j < COLUMNS; j += 4)
        for (int row = 0; row < p.rows; row += LANES) {
            real results[4];
            load_transposed(sums[row] + j, COLUMNS, results);
            UNROLLED for (int i = 0; i < 4; i++) {
                write_result(p.c + (column + j + i) * p.stride + row, load(p.row_scales + row) * results[i],
                             p.accumulate);
            }
        }
}

static void multiply_chunk(const halo_masked_product *p) {
    choices chosen[STEPS_IN_A_CHUNK][ROW_CHUNK];
    _Alignas(64) float lists[GROUPS][LIST], sums[ROW_CHUNK][COLUMNS];
    for (int k = 0; k < p->depth; k += DEPTH)
        find_choices(from_entry(p->active, 0, k), p->rows, chosen[k / DEPTH]);
    for (int column = 0; column < p->columns; column += COLUMNS) {
        memset(sums, 0, (size_t)p->rows * sizeof *sums);
        for (int k = 0; k < p->depth; k += DEPTH) {
            list_sums(from_entry(p->b, k, column), p->depth_scales + k, lists);
            add_chosen(lists[0], p->rows, chosen[k / DEPTH], sums);
        }
        (p->transposed ? write_columns : write_rows)(p, column, sums);
    }
}

static void multiply(const halo_masked_product *p) {
    for (int row = 0; row < p->rows; row += ROW_CHUNK)
        for (int k = 0; k < p->depth; k += DEPTH_CHUNK)
            multiply_chunk(&(halo_masked_product){
                .rows = p->rows - row < ROW_CHUNK ? p->rows - row : ROW_CHUNK,
                .columns = p->columns,
                .depth = p->depth - k < DEPTH_CHUNK ? p->depth - k : DEPTH_CHUNK,
                .active = from_entry(p->active, row, k),
                .b = from_entry(p->b, k, 0),
                .row_scales = p->row_scales + row,
                .depth_scales = p->depth_scales + k,
                .gate = from_entry_if_given(p->gate, row, 0),
                .accumulate = p->accumulate || k > 0,
                .transposed = p->transposed,
                .c = p->c + row * (p->transposed ? 1 : p->stride),
                .stride = p->stride,
            });
}

const halo_masked_kernels HALO_ISA_TABLE(halo_masked_kernels) = {multiply};
