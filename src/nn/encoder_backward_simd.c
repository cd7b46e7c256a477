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
    _Alignas(64) float rest[WIDTH], slopes[HIDDEN];
    for (int unit = 0; unit < HIDDEN; unit++)
        slopes[unit] = share * d_hidden_mean[unit];
    halo_sum_rows(length, WIDTH, halo_rows(pass->tape.normalised, WIDTH), 1, false, rest);
    real d_normalised[VECTORS] = {0};
    uint64_t before[ENCODER_ACTIVE_WORDS] = {0}, now[ENCODER_ACTIVE_WORDS];
    for (ptrdiff_t i = 0; i < length; i++) {
        memcpy(now, pass->tape.active + i * HIDDEN / 32, sizeof now);
        UNROLLED for (int j = 0; j < WIDTH; j += 16) __builtin_prefetch(pass->tape.mixed + i * WIDTH + j);
        for (int word = 0; word < ENCODER_ACTIVE_WORDS; word++) {
            for (uint64_t switches = now[word] ^ before[word]; switches; switches &= switches - 1) {
                const ptrdiff_t unit = 64 * word + __builtin_ctzll(switches);
                const float slope = slopes[unit];
                slopes[unit] = -slope; /* for its next switch */
                gradient->up_bias[unit] += slope * (float)(length - i);
                UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++) {
                    d_normalised[j] += slope * load(weights[unit] + j * LANES);
                    add_to(gradient->up[unit] + j * LANES, slope * load(rest + j * LANES));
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
    halo_sum_rows(length, WIDTH, slope, 1, true, pass->gradient->out_bias);
    halo_multiply(&(halo_product){WIDTH, WIDTH, length, halo_transposed(pass->tape.mixed, WIDTH), slope,
                                  .accumulate = true, .c = pass->gradient->out[0], .stride = WIDTH});
    halo_multiply(&(halo_product){length, WIDTH, WIDTH, slope, halo_rows(pass->transposes->out[0], WIDTH),
                                  .c = pass->d->mixed[0], .stride = WIDTH});
    for (int i = length; i < halo_encoder_rows(length); i++)
        memset(pass->d->mixed[i], 0, sizeof pass->d->mixed[i]);
}

HALO_INLINE float *token_slope(const halo_encoder_pass *pass, ptrdiff_t place) {
    const ptrdiff_t index = place - (pass->window.length - pass->window.known);
    return index < 0 ? pass->d->unknown_token : pass->d_projected + index * ENCODER_PROJECTED_STRIDE;
}

/* The product of `a` and `b` is the derivative for a block of tokens' queries, keys or values in one group of heads,
 * which start at `part` of a projected token. It is taken back through scale (token + place) + bias. */
static void part_backward(const halo_encoder_pass *pass, const attention_shape *shape, int first, ptrdiff_t part,
                          halo_matrix a, const float *b) {
    const halo_window *window = &pass->window;
    for (ptrdiff_t column = 0; column < 4 * shape->depth; column += 2 * LANES) {
        block_sums sums = {0};
        add_products(sums, 2, shape->length, a, halo_rows(b + column, WIDTH));
        const ptrdiff_t at = part + column;
        real d_bias[2] = {0};
        UNROLLED for (int i = 0; i < BLOCK; i++) {
            const int place = first + i;
            if (place >= shape->length)
                break;
            const float *token = halo_projected_token(window, place) + at, scale = pass->tape.scale[place];
            const float *own = pass->weights->table[window->token_width + place] + at;
            float *d_token = token_slope(pass, place) + at;
            float *d_own = pass->gradient->table[window->token_width + place] + at;
            real d_scale = load(pass->d->scale[place]);
            UNROLLED for (ptrdiff_t j = 0; j < 2; j++) {
                d_bias[j] += sums[i][j];
                d_scale += sums[i][j] * (load(token + j * LANES) + load(own + j * LANES));
                add_to(d_token + j * LANES, scale * sums[i][j]);
                add_to(d_own + j * LANES, scale * sums[i][j]);
            }
            store(pass->d->scale[place], d_scale);
        }
        UNROLLED for (ptrdiff_t j = 0; j < 2; j++) add_to(pass->gradient->qkv_bias + at - WIDTH + j * LANES, d_bias[j]);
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
        part_backward(pass, shape, (int)first, ENCODER_QUERY + column, (halo_matrix){block.d_scores, stride, 4},
                      d->keys[0] + column);
    }
    for (ptrdiff_t first = 0; first < shape->length; first += BLOCK)
        part_backward(pass, shape, (int)first, ENCODER_KEY + column, (halo_matrix){d->scores + 4 * first, 4, stride},
                      d->queries[0] + column);
    for (ptrdiff_t first = 0; first < shape->length; first += BLOCK)
        part_backward(pass, shape, (int)first, ENCODER_VALUE + column, (halo_matrix){attention + 4 * first, 4, stride},
                      d->mixed[0] + column);
}

static void attention_backward(const halo_encoder_pass *pass) {
    const halo_window *window = &pass->window;
    const attention_shape shape = attention_shape_of(window);
    halo_encoder_slopes *d = pass->d;
    memset(d->scale, 0, (size_t)shape.length * sizeof *d->scale);
    find_rows(pass->weights, window, pass->tape.scale, ENCODER_QUERY, 0, shape.length, d->queries[0]);
    find_rows(pass->weights, window, pass->tape.scale, ENCODER_KEY, 0, shape.length, d->keys[0]);
    find_columns(pass->weights, window, pass->tape.scale, ENCODER_VALUE, &shape, shape.sharpness, d->values);
    for (int group = 0; group < shape.groups; group++)
        group_backward(pass, &shape, group);
}

/* x reaches the loss through y, and through its scale. */
static void embedding_backward(const halo_encoder_pass *pass) {
    const halo_window *window = &pass->window;
    for (ptrdiff_t i = 0; i < window->length; i++) {
        const float *token = halo_projected_token(window, i), *place = pass->weights->table[window->token_width + i];
        const float *d_y = pass->d->y[i], scale = pass->tape.scale[i], mean = pass->tape.mean[i];
        float *d_token = token_slope(pass, i), *d_place = pass->gradient->table[window->token_width + i];
        const float along = total(load(pass->d->scale[i])) * (scale * scale * scale / WIDTH);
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
