/* What attention's forward and backward kernels share.
 *
 * Four heads go at once, side by side in a quad of lanes (see halo_encoder_column). Every product is then an ordinary
 * one whose left-hand entries are quads, so that narrow heads and short windows still fill the vectors. Eight heads are
 * two such groups. Two heads take two lanes each, whose scores are added. */
#ifndef HALO_LAYERS_ATTENTION_H
#define HALO_LAYERS_ATTENTION_H

#include "layers/encoder.h"
#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, BLOCK = ENCODER_BLOCK, STRIDE = ENCODER_PROJECTED_STRIDE };

typedef struct {
    int length, rows;  /* tokens, and those rounded up to whole blocks */
    int groups, depth; /* of four heads, and the quads that a group has in a row */
    int keys;          /* floats in a query's scores, in whole vectors */
    ptrdiff_t stride;  /* of those */
    bool paired;
    float sharpness;
} attention_shape;

HALO_INLINE attention_shape attention_shape_of(const halo_window *window) {
    const int length = window->length, groups = halo_encoder_groups(window->heads), size = WIDTH / window->heads;
    return (attention_shape){.length = length,
                             .rows = halo_encoder_rows(length),
                             .groups = groups,
                             .depth = WIDTH / 4 / groups,
                             .keys = whole_vectors(4 * length),
                             .stride = halo_encoder_score_stride(length),
                             .paired = window->heads == 2,
                             .sharpness = 1 / sqrtf((float)size)};
}

/* `weight` times the sum of rows that are WIDTH wide. A window is too short to be worth halo_sum_rows. */
HALO_INLINE void sum_rows(int length, const float *rows, ptrdiff_t stride, float weight, float *sum) {
    real sums[WIDTH / LANES] = {0};
    for (ptrdiff_t i = 0; i < length; i++)
        UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) sums[j] += load(rows + i * stride + j * LANES);
    UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) store(sum + j * LANES, weight * sums[j]);
}

/* A block of a product's results: BLOCK rows of one or two vectors. */
typedef real block_sums[BLOCK][2];
#define EACH_OF_BLOCK(vectors) \
    UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++) UNROLLED for (ptrdiff_t j = 0; j < (vectors); j++)

/* Each entry of `a` is a quad. */
HALO_INLINE void add_products(block_sums sums, const int vectors, int depth, halo_matrix a, halo_matrix b) {
    TWICE_UNROLLED for (ptrdiff_t k = 0; k < depth; k++) EACH_OF_BLOCK(vectors) {
        const real entry = spread_quad(a.at + i * a.down + k * a.across);
        sums[i][j] = multiply_add(entry, load(b.at + k * b.down + j * LANES), sums[i][j]);
    }
}

/* Adds the products of a block of tokens' `rows` with some tokens' `columns`, head by head. */
HALO_INLINE void add_scores(block_sums sums, const int vectors, const attention_shape *shape, const float *rows,
                            const float *columns) {
    add_products(sums, vectors, shape->depth, (halo_matrix){rows, WIDTH, 4}, halo_rows(columns, shape->stride));
    if (shape->paired)
        EACH_OF_BLOCK(vectors) sums[i][j] += swap_neighbours(sums[i][j]);
}

HALO_INLINE void prefetch_two_vectors(const float *at) {
    UNROLLED for (int j = 0; j < 2 * LANES; j += 16) __builtin_prefetch(at + j);
}

/* A minibatch's scores are too many for the second-level cache. */
HALO_INLINE void prefetch_next_block(const attention_shape *shape, const float *scores) {
    UNROLLED for (ptrdiff_t i = BLOCK; i < 2 * BLOCK; i++) prefetch_two_vectors(scores + i * shape->stride);
}

/* The query, key or value of a window's tokens is scale (token + place) + bias. */
typedef struct {
    const float *tokens, *places; /* in rows of STRIDE */
    const float *scales, *bias;
} projection;

/* The columns from `part` on of a projected token. */
HALO_INLINE projection projection_of(const halo_encoder_weights *weights, const halo_window *window,
                                     const halo_encoder_tape *tape, ptrdiff_t part) {
    return (projection){window->projected + part, weights->table[window->token_width] + part, tape->scale,
                        weights->qkv_bias + (part - ENCODER_QUERY)};
}

HALO_INLINE real unscaled(projection p, ptrdiff_t token, ptrdiff_t column) {
    return load(p.tokens + token * STRIDE + column) + load(p.places + token * STRIDE + column);
}

/* Tokens [first, end), as rows. */
HALO_INLINE void find_rows(projection p, int first, int end, float *rows) {
    for (ptrdiff_t i = first; i < end; i++, rows += WIDTH) {
        const real scale = spread(p.scales[i]);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) store(rows + j, scale * unscaled(p, i, j) + load(p.bias + j));
    }
}

/* Every token times `factor`, as a column of quads. The last is repeated to fill the vectors. */
HALO_INLINE void find_columns(projection p, const attention_shape *shape, float factor, float *columns) {
    for (ptrdiff_t key = 0; key < shape->keys; key += 4) {
        const ptrdiff_t i = key / 4 < shape->length ? key / 4 : shape->length - 1;
        const real scale = spread(factor * p.scales[i]);
        UNROLLED for (ptrdiff_t j = 0; j < WIDTH; j += LANES) {
            store_quads(columns + j / 4 * shape->stride + key, shape->stride,
                        scale * unscaled(p, i, j) + factor * load(p.bias + j));
        }
    }
}

#endif
