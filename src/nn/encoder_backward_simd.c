#include "nn/encoder_backward.h"

#include "layers/attention.h"

enum { HIDDEN = ENCODER_HIDDEN, VECTORS = WIDTH / LANES };

/* After the mean, a hidden unit has one slope for all the tokens at which it is active, and few units switch from one
 * token to the next. So only the switches are visited. Each changes the derivative for normalised y from that token on,
 * and adds to the unit's gradient, or takes from it, the sum of normalised y from that token on. */
static void feed_forward_backward(const halo_encoder_pass *pass, const float *d_hidden_mean) {
    const int length = pass->window.length;
    const float share = 1 / ((float)length * (1 - pass->window.dropout));
    const float(*weights)[WIDTH] = pass->transposes->up;
    halo_encoder_gradient *gradient = pass->gradient;
    _Alignas(64) float rest[WIDTH], slopes[2][HIDDEN]; /* for a switch off, and on */
    for (int unit = 0; unit < HIDDEN; unit += LANES) {
        const real slope = share * load(d_hidden_mean + unit);
        store(slopes[0] + unit, -slope);
        store(slopes[1] + unit, slope);
        add_to(gradient->up_bias + unit, slope * load(pass->tape.counts + unit));
    }
    sum_rows(length, pass->tape.normalised, WIDTH, 1, rest);
    real d_normalised[VECTORS] = {0};
    uint64_t before[ENCODER_ACTIVE_WORDS] = {0}, now[ENCODER_ACTIVE_WORDS];
    for (ptrdiff_t i = 0; i < length; i++) {
        memcpy(now, pass->tape.active + i * HIDDEN / 32, sizeof now);
        UNROLLED for (int j = 0; j < WIDTH; j += 16) __builtin_prefetch(pass->tape.mixed + i * WIDTH + j);
        for (size_t word = 0; word < ENCODER_ACTIVE_WORDS; word++) {
            for (uint64_t switches = now[word] ^ before[word]; switches; switches &= switches - 1) {
                const size_t bit = (unsigned)__builtin_ctzll(switches), unit = 64 * word + bit;
                const float slope = slopes[now[word] >> bit & 1][unit], *row = as_given(weights[unit]);
                float *d_row = gradient->up[unit];
                UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++) {
                    d_normalised[j] += slope * load(row + j * LANES);
                    add_to(d_row + j * LANES, slope * load(rest + j * LANES));
                }
            }
            before[word] = now[word];
        }
        UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++) {
            store(pass->d->y[i] + j * LANES, d_normalised[j]);
            add_to(rest + j * LANES, -load(pass->tape.normalised + i * WIDTH + j * LANES));
        }
    }
}

/* Turns the derivative for normalised y into that for y. It is centred already, as the folded weights are. */
static void second_normalisation_backward(const halo_encoder_pass *pass, const float *d_mean) {
    const int length = pass->window.length;
    const real share = spread(1 / (float)length);
    float along[HALO_DADE_MAX_WINDOW];
    for (ptrdiff_t i = 0; i < length; i++) {
        const float *normalised = pass->tape.normalised + i * WIDTH, *slope = pass->d->y[i];
        real sum = splat(0);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) sum += load(slope + j) * load(normalised + j);
        along[i] = total(sum) / WIDTH;
    }
    for (ptrdiff_t i = 0; i < length; i++) {
        const float *normalised = pass->tape.normalised + i * WIDTH, scale = pass->tape.second_scale[i];
        float *slope = pass->d->y[i];
        UNROLLED for (int j = 0; j < WIDTH; j += LANES)
            store(slope + j, scale * (load(slope + j) - along[i] * load(normalised + j)) + share * load(d_mean + j));
    }
}

static void output_backward(const halo_encoder_pass *pass) {
    const int length = pass->window.length;
    halo_matrix slope = halo_rows(pass->d->y[0], WIDTH);
    if (pass->window.dropout > 0) {
        slope.at = memcpy(pass->d->change, pass->d->y, (size_t)length * sizeof *pass->d->y);
        halo_drop(pass->window, 0, WIDTH, pass->d->change[0]);
    }
    float sum[WIDTH];
    sum_rows(length, slope.at, WIDTH, 1, sum);
    UNROLLED for (int j = 0; j < WIDTH; j += LANES) add_to(pass->gradient->out_bias + j, load(sum + j));
    halo_multiply(&(halo_product){WIDTH, WIDTH, length, halo_transposed(pass->tape.mixed, WIDTH), slope,
                                  .accumulate = true, .c = pass->gradient->out[0], .stride = WIDTH,
                                  .bfloat16 = pass->window.bfloat16});
    halo_multiply(&(halo_product){length, WIDTH, WIDTH, slope, halo_rows(pass->transposes->out[0], WIDTH),
                                  .c = pass->d->mixed[0], .stride = WIDTH, .bfloat16 = pass->window.bfloat16});
    for (int i = length; i < halo_encoder_rows(length); i++)
        memset(pass->d->mixed[i], 0, sizeof pass->d->mixed[i]);
}

/* The product of `a` and `b` is the derivative for a block of tokens' queries, keys or values in one group of heads,
 * which start at `part` of a projected token. It is taken back through their projection. */
__attribute__((noinline)) static void part_backward(const halo_encoder_pass *pass, const attention_shape *shape,
                                                    ptrdiff_t first, ptrdiff_t part, halo_matrix a, const float *b) {
    const halo_window *window = &pass->window;
    const ptrdiff_t count = shape->length - first;
    for (ptrdiff_t column = 0; column < 4 * shape->depth; column += 2 * LANES) {
        const ptrdiff_t at = first * STRIDE + part + column;
        const float *tokens = as_given(window->projected + at),
                    *places = as_given(pass->weights->table[window->token_width] + at);
        float *d_tokens = (float *)as_given(pass->d_projected + at),
              *d_places = (float *)as_given(pass->gradient->table[window->token_width] + at);
        UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++) {
            prefetch_two_vectors(tokens + i * STRIDE);
            prefetch_two_vectors(places + i * STRIDE);
            prefetch_two_vectors(d_tokens + i * STRIDE);
            prefetch_two_vectors(d_places + i * STRIDE);
        }
        block_sums sums = {0};
        add_products(sums, 2, shape->length, a, halo_rows(b + column, WIDTH));
        const float *scales = pass->tape.scale + first;
        float(*d_scales)[16] = pass->d->scale + first;
        real d_bias[2] = {0};
        UNROLLED for (ptrdiff_t i = 0; i < BLOCK; i++) {
            if (i >= count)
                break;
            const real scale = spread(scales[i]);
            real d_scale = load(d_scales[i]);
            UNROLLED for (ptrdiff_t j = 0; j < 2; j++) {
                const ptrdiff_t entry = i * STRIDE + j * LANES;
                d_bias[j] += sums[i][j];
                d_scale += sums[i][j] * (load(tokens + entry) + load(places + entry));
                add_to(d_tokens + entry, scale * sums[i][j]);
                add_to(d_places + entry, scale * sums[i][j]);
            }
            store(d_scales[i], d_scale);
        }
        float *bias = pass->gradient->qkv_bias + (part - ENCODER_QUERY) + column;
        UNROLLED for (ptrdiff_t j = 0; j < 2; j++) add_to(bias + j * LANES, d_bias[j]);
    }
}

/* A block of queries in one group of heads. */
typedef struct {
    const float *attention, *shares, *mixed, *values;
    float *d_mixed, *d_scores;
} query_block;

HALO_INLINE void score_slopes(const int vectors, const attention_shape *shape, const query_block *block,
                              const real start[BLOCK], int key) {
    block_sums sums;
    EACH_OF_BLOCK(vectors) sums[i][j] = start[i];
    prefetch_next_block(shape, block->attention + key);
    prefetch_next_block(shape, block->d_scores + key);
    add_scores(sums, vectors, shape, block->d_mixed, block->values + key);
    EACH_OF_BLOCK(vectors) {
        const ptrdiff_t at = i * shape->stride + key + j * LANES;
        store(block->d_scores + at, load(block->attention + at) * sums[i][j]);
    }
}

/* A score's slope is its weight times d_mixed . (value - mixed). The weights' divisor is moved to d_mixed. */
static void softmax_backward(const attention_shape *shape, const query_block *block) {
    real start[BLOCK];
    for (ptrdiff_t i = 0; i < BLOCK; i++) {
        real sum = splat(0);
        for (ptrdiff_t at = i * WIDTH; at < i * WIDTH + 4 * shape->depth; at += LANES) {
            const real slope = spread_quad(block->shares + 4 * i) * load(block->d_mixed + at);
            store(block->d_mixed + at, slope);
            sum += slope * load(block->mixed + at);
        }
        start[i] = -shape->sharpness * sum_of_quads(sum);
    }
    int key = 0;
    for (; key + LANES < shape->keys; key += 2 * LANES)
        score_slopes(2, shape, block, start, key);
    if (key < shape->keys)
        score_slopes(1, shape, block, start, key);
}

static void group_backward(const halo_encoder_pass *pass, const attention_shape *shape, ptrdiff_t group) {
    halo_encoder_slopes *d = pass->d;
    const ptrdiff_t quads = group * shape->depth, column = 4 * quads, stride = shape->stride;
    const float *attention = pass->tape.attention + group * shape->rows * stride;
    for (ptrdiff_t first = 0; first < shape->length; first += BLOCK) {
        const query_block block = {attention + first * stride,
                                   pass->tape.shares + 4 * (group * shape->rows + first),
                                   pass->tape.mixed + first * WIDTH + column,
                                   d->values + quads * stride,
                                   d->mixed[first] + column,
                                   d->scores + first * stride};
        softmax_backward(shape, &block);
        part_backward(pass, shape, first, ENCODER_QUERY + column, (halo_matrix){block.d_scores, stride, 4},
                      d->keys[0] + column);
    }
    for (ptrdiff_t first = 0; first < shape->length; first += BLOCK)
        part_backward(pass, shape, first, ENCODER_KEY + column, (halo_matrix){d->scores + 4 * first, 4, stride},
                      d->queries[0] + column);
    for (ptrdiff_t first = 0; first < shape->length; first += BLOCK)
        part_backward(pass, shape, first, ENCODER_VALUE + column, (halo_matrix){attention + 4 * first, 4, stride},
                      d->mixed[0] + column);
}

static void attention_backward(const halo_encoder_pass *pass) {
    const halo_window *window = &pass->window;
    const attention_shape shape = attention_shape_of(window);
    halo_encoder_slopes *d = pass->d;
    memset(d->scale, 0, (size_t)shape.length * sizeof *d->scale);
    find_rows(projection_of(pass->weights, window, &pass->tape, ENCODER_QUERY), 0, shape.length, d->queries[0]);
    find_rows(projection_of(pass->weights, window, &pass->tape, ENCODER_KEY), 0, shape.length, d->keys[0]);
    find_columns(projection_of(pass->weights, window, &pass->tape, ENCODER_VALUE), &shape, shape.sharpness, d->values);
    for (int group = 0; group < shape.groups; group++)
        group_backward(pass, &shape, group);
}

/* x reaches the loss through y, and through its scale. */
static void embedding_backward(const halo_encoder_pass *pass) {
    for (ptrdiff_t i = 0; i < pass->window.length; i++) {
        const ptrdiff_t row = pass->window.token_width + i;
        const float *token = pass->window.projected + i * STRIDE, *place = pass->weights->table[row];
        float *d_token = pass->d_projected + i * STRIDE, *d_place = pass->gradient->table[row];
        const float *d_y = pass->d->y[i], scale = pass->tape.scale[i], mean = pass->tape.mean[i];
        const float along = total(load(pass->d->scale[i])) * (scale * scale * scale / WIDTH);
        UNROLLED for (int j = 0; j < WIDTH; j += 16) { /* the next window's */
            __builtin_prefetch(pass->tape.normalised + pass->tape.floats + i * WIDTH + j);
        }
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) {
            const real d_x = load(d_y + j) - along * (load(token + j) + load(place + j) - mean);
            add_to(d_token + j, d_x);
            add_to(d_place + j, d_x);
        }
    }
}

static void backward(const halo_encoder_pass *pass, const float *d_mean, const float *d_hidden_mean) {
    feed_forward_backward(pass, d_hidden_mean);
    second_normalisation_backward(pass, d_mean);
    output_backward(pass);
    attention_backward(pass);
    embedding_backward(pass);
}

const halo_encoder_backward_kernels HALO_ISA_TABLE(halo_encoder_backward_kernels) = {backward};
