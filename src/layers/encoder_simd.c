#include "layers/encoder.h"

#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_QKV_STRIDE };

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
        const float *token = halo_projected_token(window, i), *place = weights->table[window->token_width + i];
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) store(x + i * WIDTH + j, load(token + j) + load(place + j));
    }
}

static void find_qkv(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                     float *qkv) {
    const int length = window->length;
    for (ptrdiff_t i = 0; i < length; i++) {
        const float *token = halo_projected_token(window, i) + WIDTH;
        const float *place = weights->table[window->token_width + i] + WIDTH;
        const real scale = spread(tape->scale[i]);
        UNROLLED for (int j = 0; j < ENCODER_QKV; j += LANES)
            store(qkv + i * STRIDE + j, scale * (load(token + j) + load(place + j)) + load(weights->qkv_bias + j));
    }
    for (ptrdiff_t i = length; i < whole_vectors(length); i++)
        memset(qkv + i * STRIDE, 0, WIDTH * sizeof(float));
}

/* Turns `count` scores of a column into unscaled weights, and returns their sum. Weights stop at 2^-40 of the largest,
 * clear of denormal numbers. */
HALO_INLINE real weigh(float *scores, ptrdiff_t stride, const int count, real rate, real highest) {
    real weights[MAX_POWERS];
    UNROLLED for (int i = 0; i < count; i++) {
        weights[i] = greater(splat(-40), rate * (load(scores + i * stride) - highest));
    }
    powers_of_two(weights, count);
    UNROLLED for (int i = 0; i < count; i++) { store(scores + i * stride, weights[i]); }
    UNROLLED for (int i = 1; i < count; i++) { weights[0] += weights[i]; }
    return weights[0];
}

/* Down each column of `scores`, times `sharpness`. */
static void softmax(int keys, int queries, float sharpness, float *scores) {
    const real rate = sharpness * splat(LOG2_E);
    for (float *column = scores; column < scores + queries; column += LANES) {
        real highest = load(column), sum = splat(0);
        PARTLY_UNROLLED for (ptrdiff_t key = 1; key < keys; key++) {
            highest = greater(highest, load(column + key * queries));
        }
        ptrdiff_t done = 0;
        for (; done + MAX_POWERS <= keys; done += MAX_POWERS)
            sum += weigh(column + done * queries, queries, MAX_POWERS, rate, highest);
        for (; done < keys; done++)
            sum += weigh(column + done * queries, queries, 1, rate, highest);
        const real share = 1 / sum;
        PARTLY_UNROLLED for (ptrdiff_t key = 0; key < keys; key++) {
            store(column + key * queries, share * load(column + key * queries));
        }
    }
}

static void attend(const halo_window *window, const halo_encoder_tape *tape, const float *qkv) {
    const int length = window->length, padded = whole_vectors(length), size = WIDTH / window->heads;
    for (ptrdiff_t head = 0; head < window->heads; head++) {
        const float *queries = qkv + head * size;
        float *attention = tape->attention + head * length * padded;
        halo_multiply(&(halo_product){length, padded, size, halo_rows(queries + ENCODER_KEY, STRIDE),
                                      halo_transposed(queries, STRIDE), .c = attention, .stride = padded});
        softmax(length, padded, 1 / sqrtf((float)size), attention);
        halo_multiply(&(halo_product){length, size, length, halo_transposed(attention, padded),
                                      halo_rows(queries + ENCODER_VALUE, STRIDE), .c = tape->mixed + head * size,
                                      .stride = WIDTH});
    }
}

/* Turns x into y, writes its mean over the tokens, and leaves it normalised. */
static void add_attention(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                          float *change, float *pooled) {
    const int length = window->length;
    float *y = tape->normalised, means[HALO_DADE_MAX_WINDOW];
    halo_multiply(&(halo_product){length, WIDTH, WIDTH, halo_rows(tape->mixed, WIDTH),
                                  halo_rows(weights->out[0], WIDTH), .start = halo_repeated(weights->out_bias),
                                  .c = change, .stride = WIDTH});
    if (window->dropout > 0)
        halo_drop(*window, 0, WIDTH, change);
    for (int i = 0; i < length * WIDTH; i += LANES)
        store(y + i, load(y + i) + load(change + i));
    find_moments(length, y, means, tape->second_scale);
    halo_sum_rows(length, WIDTH, halo_rows(y, WIDTH), 1 / (float)length, false, pooled);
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
    halo_multiply(&(halo_product){
        length, HIDDEN, WIDTH, halo_rows(tape->normalised, WIDTH), halo_rows(weights->up[0], ENCODER_HIDDEN_STRIDE),
        .start = halo_repeated(weights->up_bias), .rectify = true, .c = hidden, .stride = HIDDEN});
    if (window->dropout > 0)
        halo_drop(*window, WIDTH, HIDDEN, hidden);
    halo_sum_rows(length, HIDDEN, halo_rows(hidden, HIDDEN), 1 / (float)length, false, pooled);
    for (ptrdiff_t word = 0; word < (ptrdiff_t)length * ENCODER_ACTIVE_WORDS; word++) {
        const uint64_t bits = nonzero_bits(hidden + 64 * word);
        memcpy(tape->active + 2 * word, &bits, sizeof bits);
    }
}

static void forward(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                    float *scratch, float pooled[ENCODER_POOLED]) {
    embed(weights, window, tape->normalised);
    find_moments(window->length, tape->normalised, tape->mean, tape->scale);
    find_qkv(weights, window, tape, scratch);
    attend(window, tape, scratch);
    add_attention(weights, window, tape, scratch, pooled);
    feed_forward(weights, window, tape, scratch, pooled + WIDTH);
}

const halo_encoder_kernels HALO_ISA_TABLE(halo_encoder_kernels) = {forward, find_qkv};
