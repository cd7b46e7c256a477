#include "nn/encoder_backward.h"

#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_QKV_STRIDE, VECTORS = WIDTH / LANES };

HALO_INLINE void add_to(float *sum, real x) { store(sum, load(sum) + x); }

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
    for (int i = length; i < whole_vectors(length); i++)
        memset(pass->d->mixed[i], 0, sizeof pass->d->mixed[i]);
}

/* Turns the derivative for the attention weights into that for the scores. */
static void softmax_backward(int keys, int queries, float sharpness, const float *attention, float *slopes) {
    const ptrdiff_t end = (ptrdiff_t)keys * queries;
    for (ptrdiff_t column = 0; column < queries; column += LANES) {
        real sum = splat(0), other_sum = splat(0); /* they take turns, to hide the latency */
        PARTLY_UNROLLED for (ptrdiff_t i = column; i < end; i += queries) {
            const real next = other_sum + load(attention + i) * load(slopes + i);
            other_sum = sum;
            sum = next;
        }
        const real mean = sum + other_sum;
        PARTLY_UNROLLED for (ptrdiff_t i = column; i < end; i += queries) {
            store(slopes + i, sharpness * load(attention + i) * (load(slopes + i) - mean));
        }
    }
}

static void head_backward(const halo_encoder_pass *pass, ptrdiff_t head) {
    const int length = pass->window.length, padded = whole_vectors(length), size = WIDTH / pass->window.heads;
    const float *queries = pass->qkv + head * size, *d_mixed = pass->d->mixed[0] + head * size;
    const float *attention = pass->tape.attention + head * length * padded;
    float *d_queries = pass->d->qkv[0] + head * size, *d_scores = pass->d->scores;
    halo_multiply(&(halo_product){length, size, length, halo_rows(attention, padded), halo_rows(d_mixed, WIDTH),
                                  .c = d_queries + ENCODER_VALUE, .stride = STRIDE});
    halo_multiply(&(halo_product){length, padded, size, halo_rows(queries + ENCODER_VALUE, STRIDE),
                                  halo_transposed(d_mixed, WIDTH), .c = d_scores, .stride = padded});
    softmax_backward(length, padded, 1 / sqrtf((float)size), attention, d_scores);
    halo_multiply(&(halo_product){length, size, length, halo_rows(d_scores, padded), halo_rows(queries, STRIDE),
                                  .c = d_queries + ENCODER_KEY, .stride = STRIDE});
    halo_multiply(&(halo_product){length, size, length, halo_transposed(d_scores, padded),
                                  halo_rows(queries + ENCODER_KEY, STRIDE), .c = d_queries, .stride = STRIDE});
}

/* Through qkv = scale (token + place) + bias, where the scale depends on x. */
static void projection_backward(const halo_encoder_pass *pass) {
    const halo_window *window = &pass->window;
    const float *bias = pass->weights->qkv_bias;
    const int unknown = window->length - window->known;
    float unused[ENCODER_PROJECTED] = {0};
    halo_sum_rows(window->length, ENCODER_QKV, halo_rows(pass->d->qkv[0], STRIDE), 1, true, pass->gradient->qkv_bias);
    for (ptrdiff_t i = 0; i < window->length; i++) {
        const float *token = halo_projected_token(window, i), *place = pass->weights->table[window->token_width + i];
        const float *qkv = pass->qkv + i * STRIDE, *d_qkv = pass->d->qkv[i], *d_y = pass->d->y[i];
        const float scale = pass->tape.scale[i], mean = pass->tape.mean[i];
        float *d_token = i < unknown ? unused : pass->d_projected + (i - unknown) * ENCODER_PROJECTED_STRIDE;
        float *d_place = pass->gradient->table[window->token_width + i];
        real sums[2] = {0};
        UNROLLED for (int j = 0; j < ENCODER_QKV; j += LANES) {
            const real slope = load(d_qkv + j);
            sums[j / LANES % 2] += slope * (load(qkv + j) - load(bias + j));
            add_to(d_token + WIDTH + j, scale * slope);
            add_to(d_place + WIDTH + j, scale * slope);
        }
        const float along = total(sums[0] + sums[1]) * scale * scale / WIDTH;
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
    HALO_ISA_TABLE(halo_encoder_kernels).find_qkv(pass->weights, &pass->window, &pass->tape, pass->qkv);
    for (int head = 0; head < pass->window.heads; head++)
        head_backward(pass, head);
    projection_backward(pass);
}

const halo_encoder_backward_kernels HALO_ISA_TABLE(halo_encoder_backward_kernels) = {backward};
