/* Products whose factors are rounded to bfloat16 and whose sums are float32. Two entries of the depth share a float's
 * bits, so that the ordinary blocks serve, at half the depth. The AVX-512 build needs AVX-512 BF16; the others work out
 * the same results, apart from sums below 1e-38, which its instruction flushes to zero. */
#include "layers/lanes.h"

#ifdef __AVX512F__ /* in assembly, which needs no flag that would let the compiler use them elsewhere */
HALO_INLINE real pair_up(real low, real high) {
    const whole lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    __m512i halves; /* those of `low`, then those of `high` */
    __asm__("vcvtne2ps2bf16 %1, %2, %0" : "=v"(halves) : "v"(low), "v"(high));
    return (real)_mm512_permutexvar_epi16((__m512i)(lanes | (lanes + 16) << 16), halves);
}

HALO_INLINE real multiply_add_pairs(real a, real b, real sum) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}
#else
/* In the upper half: the nearest, ties to even. Denormal numbers become zero, and NaN stays NaN. */
HALO_INLINE unsigned_whole rounded(real x) {
    const unsigned_whole bits = (unsigned_whole)x, nearest = bits + 0x7fff + (bits >> 16 & 1);
    const real finite = pick(absolute(x) < 0x1p-126F, (real)(bits & 0x80000000U), (real)nearest);
    return (unsigned_whole)pick(((whole)x & INT32_MAX) > 0x7f800000, (real)(bits | 0x400000), finite) & 0xffff0000U;
}

HALO_INLINE real pair_up(real low, real high) { return (real)(rounded(low) >> 16 | rounded(high)); }

/* The upper halves' product is added first. Each product is exact, so fusing it with its sum changes nothing. */
HALO_INLINE real multiply_add_pairs(real a, real b, real sum) {
    const unsigned_whole a_bits = (unsigned_whole)a, b_bits = (unsigned_whole)b;
    sum = multiply_add((real)(a_bits & 0xffff0000U), (real)(b_bits & 0xffff0000U), sum);
    return multiply_add((real)(a_bits << 16), (real)(b_bits << 16), sum);
}
#endif

#define BLOCK_MULTIPLY_ADD multiply_add_pairs
#include "layers/blocks.h"

/* B goes in pieces of PAIRS by PIECE. */
enum { PAIRS = 64, PIECE = 64 };

HALO_INLINE real load_or_zeros(const float *from, ptrdiff_t at, int count) {
    return count > 0 ? load_some(from + at, count) : splat(0);
}

/* Pairs entry k of each row with entry k + half, or with zero. The result lies as `m` does, by rows or by columns. */
static halo_matrix pair_rows(halo_matrix m, int rows, int depth, float *paired) {
    const int half = (depth + 1) / 2;
    if (m.across == 1) {
        for (ptrdiff_t row = 0; row < rows; row++)
            for (int k = 0; k < half; k += LANES) {
                const float *from = m.at + row * m.down + k;
                store(paired + row * PAIRS + k,
                      pair_up(load_some(from, half - k), load_or_zeros(from, half, depth - half - k)));
            }
        return halo_rows(paired, PAIRS);
    }
    const int stride = whole_vectors(rows);
    for (ptrdiff_t k = 0; k < half; k++)
        for (int row = 0; row < rows; row += LANES) {
            const float *from = m.at + k * m.across + row;
            const real high = load_or_zeros(from, half * m.across, k + half < depth ? rows - row : 0);
            store(paired + k * stride + row, pair_up(load_some(from, rows - row), high));
        }
    return halo_transposed(paired, stride);
}

HALO_INLINE halo_matrix flipped(halo_matrix m) { return (halo_matrix){m.at, m.across, m.down}; }

static void multiply_paired_chunk(halo_product chunk) {
    _Alignas(64) float a[ROW_CHUNK * PAIRS], b[PIECE * PAIRS];
    halo_product piece = chunk;
    piece.a = pair_rows(chunk.a, chunk.rows, chunk.depth, a);
    piece.depth = (chunk.depth + 1) / 2;
    for (int column = 0; column < chunk.columns; column += PIECE) {
        move_panel(&piece, &chunk, column, chunk.columns - column < PIECE ? chunk.columns - column : PIECE);
        piece.b = flipped(pair_rows(flipped(piece.b), piece.columns, chunk.depth, b));
        multiply_chunk(piece);
    }
}

static void multiply(const halo_product *p) {
    for (int row = 0; row < p->rows; row += ROW_CHUNK)
        for (int k = 0; k < p->depth; k += 2 * PAIRS)
            multiply_paired_chunk(chunk_of(p, row, k, 2 * PAIRS));
}

const halo_bfloat16_kernels HALO_ISA_TABLE(halo_bfloat16_kernels) = {multiply};
