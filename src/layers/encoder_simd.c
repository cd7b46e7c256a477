#include "layers/attention.h"

#include <float.h>

enum { HIDDEN = ENCODER_HIDDEN };

/* The mean and the inverse deviation of each row. Passes are kept short, so that the processor overlaps many rows. */
static void find_moments(int length, const float *rows, float *means, float *scales) {
    for (ptrdiff_t i = 0; i < length; i++) {
        real sum = load(rows + i * WIDTH);
        UNROLLED for (int j = LANES; j < WIDTH; j += LANES) sum += load(rows + i * WIDTH + j);
        means[i] = total(sum) / WIDTH;
    }
    for (ptrdiff_t i = 0; i < length; i++) {
        real squares = splat(0);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) squares += square(load(rows + i * WIDTH + j) - means[i]);
        scales[i] = total(squares);
    }
    for (int i = 0; i < length; i += LANES)
        store_some(scales + i, 1 / root(load_some(scales + i, length - i) * (1.F / WIDTH) + 1e-5F), length - i);
}

static void embed(const halo_encoder_weights *weights, const halo_window *window, float *x) {
    for (ptrdiff_t i = 0; i < window->length; i++) {
        const float *token = window->projected + i * STRIDE, *place = weights->table[window->token_width + i];
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) store(x + i * WIDTH + j, load(token + j) + load(place + j));
    }
}

HALO_INLINE void score_vectors(const int vectors, const attention_shape *shape, const float *queries, const float *keys,
                               float *scores) {
    block_sums sums = {0};
    prefetch_next_block(shape, scores);
    add_scores(sums, vectors, shape, queries, keys);
    EACH_OF_BLOCK(vectors) store(scores + i * shape->stride + j * LANES, sums[i][j]);
}

static void find_scores(const attention_shape *shape, const float *queries, const float *keys, float *scores) {
    int key = 0;
    for (; key + LANES < shape->keys; key += 2 * LANES)
        score_vectors(2, shape, queries, keys + key, scores + key);
    if (key < shape->keys)
        score_vectors(1, shape, queries, keys + key, scores + key);
    for (key = 4 * shape->length; key < shape->keys; key++)
        for (ptrdiff_t i = 0; i < BLOCK; i++)
            scores[i * shape->stride + key] = -FLT_MAX;
}

/* Turns a block's scores, in powers of two, into weights, and writes one over their sums. Weights stop at 2^-40 of the
 * largest, clear of denormal numbers. */
static void weigh(const attention_shape *shape, float *scores, float *shares) {
    const ptrdiff_t stride = shape->stride;
    real highest[BLOCK], sums[BLOCK] = {0}, weights[BLOCK];
#define EACH_QUERY UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++)
    EACH_QUERY highest[i] = load(scores + i * stride);
    for (int key = LANES; key < shape->keys; key += LANES)
        EACH_QUERY highest[i] = greater(highest[i], load(scores + i * stride + key));
    EACH_QUERY highest[i] = greatest_of_quads(highest[i]);
    for (int key = 0; key < shape->keys; key += LANES) {
        EACH_QUERY weights[i] = greater(splat(-40), load(scores + i * stride + key) - highest[i]);
        powers_of_two(weights, BLOCK);
        EACH_QUERY store(scores + i * stride + key, weights[i]);
    }
    for (int key = 0; key < shape->keys; key += LANES)
        EACH_QUERY sums[i] += load(scores + i * stride + key);
    EACH_QUERY store_quads(shares + 4 * i, 0, 1 / sum_of_quads(sums[i]));
#undef EACH_QUERY
}

/* Meanwhile it fetches as many floats from `wanted` on as it writes. */
static void mix(const attention_shape *shape, const float *attention, const float *shares, const float *values,
                float *mixed, const float *wanted) {
    for (int column = 0; column < 4 * shape->depth; column += 2 * LANES) {
        UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++) {
            prefetch_two_vectors(mixed + i * WIDTH + column);
            prefetch_two_vectors(wanted + i * WIDTH + column);
        }
        block_sums sums = {0};
        add_products(sums, 2, shape->length, (halo_matrix){attention, shape->stride, 4},
                     halo_rows(values + column, WIDTH));
        EACH_OF_BLOCK(2) store(mixed + i * WIDTH + column + j * LANES, spread_quad(shares + 4 * i) * sums[i][j]);
    }
}

static void attend(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                   float *scratch) {
    const attention_shape shape = attention_shape_of(window);
    float *keys = scratch, *values = scratch + WIDTH / 4 * shape.stride;
    find_columns(projection_of(weights, window, tape, ENCODER_KEY), &shape, shape.sharpness * (float)LOG2_E, keys);
    find_rows(projection_of(weights, window, tape, ENCODER_VALUE), 0, shape.length, values);
    const float *next_window = tape->normalised + tape->floats; /* where its x will go, in training */
    _Alignas(64) float queries[BLOCK * WIDTH] = {0};
    for (int first = 0; first < shape.length; first += BLOCK) {
        const int end = first + BLOCK < shape.length ? first + BLOCK : shape.length;
        find_rows(projection_of(weights, window, tape, ENCODER_QUERY), first, end, queries);
        for (ptrdiff_t group = 0; group < shape.groups; group++) {
            const ptrdiff_t query = group * shape.rows + first, quads = group * shape.depth;
            float *attention = tape->attention + query * shape.stride, *shares = tape->shares + 4 * query;
            find_scores(&shape, queries + 4 * quads, keys + quads * shape.stride, attention);
            weigh(&shape, attention, shares);
            const ptrdiff_t at = (ptrdiff_t)first * WIDTH + 4 * quads;
            mix(&shape, attention, shares, values + 4 * quads, tape->mixed + at, next_window + at);
        }
    }
}

/* Turns x into y, writes its mean over the tokens, and leaves it normalised. */
static void add_attention(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                          float *change, float *pooled) {
    const int length = window->length;
    float *y = tape->normalised, means[HALO_DADE_MAX_WINDOW];
    halo_multiply(&(halo_product){length, WIDTH, WIDTH, halo_rows(tape->mixed, WIDTH),
                                  halo_rows(weights->out[0], WIDTH), .start = halo_repeated(weights->out_bias),
                                  .c = change, .stride = WIDTH, .bfloat16 = window->bfloat16});
    if (window->dropout > 0)
        halo_drop(*window, 0, WIDTH, change);
    for (int i = 0; i < length * WIDTH; i += LANES)
        add_to(y + i, load(change + i));
    find_moments(length, y, means, tape->second_scale);
    sum_rows(length, y, WIDTH, 1 / (float)length, pooled);
    for (ptrdiff_t i = 0; i < length; i++) {
        const real mean = spread(means[i]), scale = spread(tape->second_scale[i]);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES)
            store(y + i * WIDTH + j, scale * (load(y + i * WIDTH + j) - mean));
    }
}

/* Writes the mean of the hidden units, and notes which were active. */
static void feed_forward(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                         float *hidden, float *pooled) {
    const int length = window->length;
    halo_multiply(&(halo_product){length, HIDDEN, WIDTH, halo_rows(tape->normalised, WIDTH),
                                  halo_rows(weights->up[0], ENCODER_HIDDEN_STRIDE),
                                  .start = halo_repeated(weights->up_bias), .rectify = true, .c = hidden,
                                  .stride = HIDDEN, .bfloat16 = window->bfloat16});
    if (window->dropout > 0)
        halo_drop(*window, WIDTH, HIDDEN, hidden);
    for (ptrdiff_t word = 0; word < ENCODER_ACTIVE_WORDS; word++) {
        const float *units = hidden + WIDTH * word;
        sum_rows(length, units, HIDDEN, 1 / (float)length, pooled + WIDTH * word);
        whole counts[WIDTH / LANES] = {0};
        for (ptrdiff_t i = 0; i < length; i++) {
            const uint64_t bits = nonzero_bits(units + i * HIDDEN);
            UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++) counts[j] -=
                load(units + i * HIDDEN + j * LANES) != 0;
            memcpy(tape->active + 2 * (i * ENCODER_ACTIVE_WORDS + word), &bits, sizeof bits);
        }
        UNROLLED for (ptrdiff_t j = 0; j < WIDTH / LANES; j++)
            store(tape->counts + WIDTH * word + j * LANES, to_real(counts[j]));
    }
}

static void forward(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                    float *scratch, float pooled[ENCODER_POOLED]) {
    embed(weights, window, tape->normalised);
    find_moments(window->length, tape->normalised, tape->mean, tape->scale);
    attend(weights, window, tape, scratch);
    add_attention(weights, window, tape, scratch, pooled);
    feed_forward(weights, window, tape, scratch, pooled + WIDTH);
}

const halo_encoder_kernels HALO_ISA_TABLE(halo_encoder_kernels) = {forward};
