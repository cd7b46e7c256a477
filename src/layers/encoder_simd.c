#include "layers/encoder.h"

#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, STRIDE = ENCODER_PROJECTED_STRIDE };

typedef struct {
    float mean, scale;
} moments;

HALO_INLINE moments moments_of(const float *row) {
    real sum = load(row), squares = splat(0);
    UNROLLED for (int j = LANES; j < WIDTH; j += LANES) sum += load(row + j);
    const float mean = total(sum) / WIDTH;
    UNROLLED for (int j = 0; j < WIDTH; j += LANES) squares += square(load(row + j) - mean);
    return (moments){mean, 1 / sqrtf(total(squares) / WIDTH + 1e-5F)};
}

static void project(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape) {
    const int length = window->length, unknown = length - window->known;
    const float *places = weights->table[window->token_width];
    halo_copy_rows(unknown, ENCODER_PROJECTED, places, STRIDE, tape->projected, STRIDE);
    halo_multiply(&(halo_product){
        window->known, ENCODER_PROJECTED, window->token_width, halo_rows(window->oldest_known, window->token_width),
        halo_rows(weights->table[0], STRIDE), .start = halo_rows(places + (ptrdiff_t)unknown * STRIDE, STRIDE),
        .c = tape->projected + (ptrdiff_t)unknown * STRIDE, .stride = STRIDE});
    for (ptrdiff_t i = 0; i < length; i++) {
        const moments x = moments_of(tape->projected + i * STRIDE);
        tape->mean[i] = x.mean;
        tape->scale[i] = x.scale;
    }
    for (ptrdiff_t i = 0; i < length; i++) {
        float *qkv = tape->projected + i * STRIDE + ENCODER_QUERY;
        const real scale = spread(tape->scale[i]);
        UNROLLED for (int j = 0; j < ENCODER_QKV; j += LANES)
            store(qkv + j, scale * load(qkv + j) + load(weights->qkv_bias + j));
    }
    for (ptrdiff_t i = length; i < whole_vectors(length); i++)
        memset(tape->projected + i * STRIDE + ENCODER_QUERY, 0, WIDTH * sizeof(float));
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

static void attend(const halo_window *window, const halo_encoder_tape *tape) {
    const int length = window->length, padded = whole_vectors(length), size = WIDTH / window->heads;
    for (ptrdiff_t head = 0; head < window->heads; head++) {
        const float *projected = tape->projected + head * size;
        float *attention = tape->attention + head * length * padded;
        halo_multiply(&(halo_product){length, padded, size, halo_rows(projected + ENCODER_KEY, STRIDE),
                                      halo_transposed(projected + ENCODER_QUERY, STRIDE), .c = attention,
                                      .stride = padded});
        softmax(length, padded, 1 / sqrtf((float)size), attention);
        halo_multiply(&(halo_product){length, size, length, halo_transposed(attention, padded),
                                      halo_rows(projected + ENCODER_VALUE, STRIDE), .c = tape->mixed + head * size,
                                      .stride = WIDTH});
    }
}

/* Forms y, writes its mean over the tokens, and leaves it normalised. */
static void add_attention(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                          float *pooled) {
    const int length = window->length;
    float *y = tape->normalised, means[HALO_DADE_MAX_WINDOW];
    halo_multiply(&(halo_product){length, WIDTH, WIDTH, halo_rows(tape->mixed, WIDTH),
                                  halo_rows(weights->out[0], WIDTH), .start = halo_repeated(weights->out_bias), .c = y,
                                  .stride = WIDTH});
    if (window->dropout > 0)
        halo_drop(*window, 0, WIDTH, y);
    for (ptrdiff_t i = 0; i < length; i++) {
        const float *x = tape->projected + i * STRIDE;
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) store(y + i * WIDTH + j, load(y + i * WIDTH + j) + load(x + j));
        const moments row = moments_of(y + i * WIDTH);
        means[i] = row.mean;
        tape->second_scale[i] = row.scale;
    }
    halo_sum_rows(length, WIDTH, halo_rows(y, WIDTH), 1 / (float)length, false, pooled);
    for (ptrdiff_t i = 0; i < length; i++) {
        const real mean = spread(means[i]), scale = spread(tape->second_scale[i]);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES)
            store(y + i * WIDTH + j, scale * (load(y + i * WIDTH + j) - mean));
    }
}

static void forward(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                    float pooled[ENCODER_POOLED]) {
    const int length = window->length;
    project(weights, window, tape);
    attend(window, tape);
    add_attention(weights, window, tape, pooled);
    halo_multiply(&(halo_product){length, ENCODER_HIDDEN, WIDTH, halo_rows(tape->normalised, WIDTH),
                                  halo_rows(weights->up[0], ENCODER_HIDDEN_STRIDE),
                                  .start = halo_repeated(weights->up_bias), .rectify = true, .c = tape->hidden,
                                  .stride = ENCODER_HIDDEN});
    if (window->dropout > 0)
        halo_drop(*window, WIDTH, ENCODER_HIDDEN, tape->hidden);
    halo_sum_rows(length, ENCODER_HIDDEN, halo_rows(tape->hidden, ENCODER_HIDDEN), 1 / (float)length, false,
                  pooled + WIDTH);
}

const halo_encoder_kernels HALO_ISA_TABLE(halo_encoder_kernels) = {forward};
