/* What attention's forward and backward kernels share.
 *
 * Four heads go at once, side by side in a quad of lanes (see halo_encoder_column). Every product is then an ordinary
 * one whose left-hand entries are quads, so that narrow heads and short windows still fill the vectors. Eight heads are
 * two such groups. Two heads take two lanes each, whose scores are added. */
#ifndef HALO_LAYERS_ATTENTION_H
#define HALO_LAYERS_ATTENTION_H

#include "layers/encoder.h"
#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, BLOCK = ENCODER_BLOCK };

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

/* A block of a product's results: BLOCK rows of one or two vectors. */
typedef real block_sums[BLOCK][2];
#define EACH_OF_BLOCK(vectors) \
    UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++) UNROLLED for (ptrdiff_t j = 0; j < (vectors); j++)

/* Each entry of `a` is a quad. */
HALO_INLINE void add_products(block_sums sums, const int vectors, int depth, halo_matrix a, halo_matrix b) {
    for (ptrdiff_t k = 0; k < depth; k++)
        EACH_OF_BLOCK(vectors) {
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

/* A minibatch's scores are too many for the second-level cache. */
HALO_INLINE void prefetch_next_block(const attention_shape *shape, const float *scores) {
    UNROLLED for (ptrdiff_t i = BLOCK; i < 2 * BLOCK; i++) __builtin_prefetch(scores + i * shape->stride);
}

/* The query, key or value of the token at a place, which starts at column `part` of a projected token; zeros past the
 * window's end. */
HALO_INLINE void find_part(const halo_encoder_weights *weights, const halo_window *window, const float *scales,
                           int part, ptrdiff_t place, real row[WIDTH / LANES]) {
    if (place >= window->length) {
        UNROLLED for (int j = 0; j < WIDTH / LANES; j++) row[j] = splat(0);
        return;
    }
    const float *token = halo_projected_token(window, place) + part, *bias = weights->qkv_bias + part - WIDTH;
    const float *own = weights->table[window->token_width + place] + part;
    UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) {
        row[j] = scales[place] * (load(token + j * LANES) + load(own + j * LANES)) + load(bias + j * LANES);
    }
}

/* That part of tokens [first, first + count), as rows. */
HALO_INLINE void find_rows(const halo_encoder_weights *weights, const halo_window *window, const float *scales,
                           int part, int first, int count, float *rows) {
    for (ptrdiff_t i = 0; i < count; i++) {
        real row[WIDTH / LANES];
        find_part(weights, window, scales, part, first + i, row);
        UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) store(rows + i * WIDTH + j * LANES, row[j]);
    }
}

/* That part of every token times `factor`, as a column of quads for each. */
HALO_INLINE void find_columns(const halo_encoder_weights *weights, const halo_window *window, const float *scales,
                              int part, const attention_shape *shape, float factor, float *columns) {
    for (ptrdiff_t i = 0; i < shape->keys / 4; i++) {
        real row[WIDTH / LANES];
        find_part(weights, window, scales, part, i, row);
        UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) {
            store_quads(columns + j * (LANES / 4) * shape->stride + 4 * i, shape->stride, factor * row[j]);
        }
    }
}

#endif
