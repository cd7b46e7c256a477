#include "nn/encoder_backward.h"

#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_PROJECTED_STRIDE };

HALO_INLINE void add_to(float *sum, real x) { store(sum, load(sum) + x); }

static void feed_forward_backward(const halo_encoder_pass *pass, const float *d_hidden_mean) {
    const int length = pass->window.length;
    const float share = 1 / ((float)length * (1 - pass->window.dropout));
    for (ptrdiff_t i = 0; i < length; i++)
        for (int j = 0; j < HIDDEN; j += LANES)
            store(pass->d->hidden[i] + j,
                  pick(load(pass->tape.hidden + i * HIDDEN + j) > 0, share * load(d_hidden_mean + j), splat(0)));
    const halo_matrix slope = halo_rows(pass->d->hidden[0], ENCODER_HIDDEN_STRIDE);
    halo_sum_rows(length, HIDDEN, slope, 1, true, pass->gradient->up_bias);
    halo_multiply(&(halo_product){WIDTH, HIDDEN, length, halo_transposed(pass->tape.normalised, WIDTH), slope,
                                  .accumulate = true, .c = pass->gradient->up[0], .stride = ENCODER_HIDDEN_STRIDE});
    halo_multiply(&(halo_product){length, WIDTH, HIDDEN, slope, halo_rows(pass->transposes->up[0], WIDTH),
                                  .c = pass->d->normalised[0], .stride = WIDTH});
}

/* Turns the derivative for normalised y into that for y, which is also x's so far. It is centred already, as the folded
 * weights are. */
static void second_normalisation_backward(const halo_encoder_pass *pass, const float *d_mean) {
    const int length = pass->window.length;
    const real share = spread(1 / (float)length);
    for (ptrdiff_t i = 0; i < length; i++) {
        const float *normalised = pass->tape.normalised + i * WIDTH;
        float *slope = pass->d->normalised[i], *d_x = pass->d->projected[i];
        real sum = splat(0);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) sum += load(slope + j) * load(normalised + j);
        const real along = spread(total(sum) / WIDTH), scale = spread(pass->tape.second_scale[i]);
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) {
            const real d_y = scale * (load(slope + j) - along * load(normalised + j)) + share * load(d_mean + j);
            store(slope + j, d_y);
            store(d_x + j, d_y);
        }
    }
}

static void output_backward(const halo_encoder_pass *pass) {
    const int length = pass->window.length;
    if (pass->window.dropout > 0)
        halo_drop(pass->window, 0, WIDTH, pass->d->normalised[0]);
    const halo_matrix slope = halo_rows(pass->d->normalised[0], WIDTH);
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
    for (int column = 0; column < queries; column += LANES) {
        real mean = splat(0);
        for (int i = column; i < keys * queries; i += queries)
            mean += load(attention + i) * load(slopes + i);
        for (int i = column; i < keys * queries; i += queries)
            store(slopes + i, sharpness * load(attention + i) * (load(slopes + i) - mean));
    }
}

static void head_backward(const halo_encoder_pass *pass, ptrdiff_t head) {
    const int length = pass->window.length, padded = whole_vectors(length), size = WIDTH / pass->window.heads;
    const float *projected = pass->tape.projected + head * size, *d_mixed = pass->d->mixed[0] + head * size;
    const float *attention = pass->tape.attention + head * length * padded;
    float *d_projected = pass->d->projected[0] + head * size, *d_scores = pass->d->scores;
    halo_multiply(&(halo_product){length, size, length, halo_rows(attention, padded), halo_rows(d_mixed, WIDTH),
                                  .c = d_projected + ENCODER_VALUE, .stride = STRIDE});
    halo_multiply(&(halo_product){length, padded, size, halo_rows(projected + ENCODER_VALUE, STRIDE),
                                  halo_transposed(d_mixed, WIDTH), .c = d_scores, .stride = padded});
    softmax_backward(length, padded, 1 / sqrtf((float)size), attention, d_scores);
    halo_multiply(&(halo_product){length, size, length, halo_rows(d_scores, padded),
                                  halo_rows(projected + ENCODER_QUERY, STRIDE), .c = d_projected + ENCODER_KEY,
                                  .stride = STRIDE});
    halo_multiply(&(halo_product){length, size, length, halo_transposed(d_scores, padded),
                                  halo_rows(projected + ENCODER_KEY, STRIDE), .c = d_projected + ENCODER_QUERY,
                                  .stride = STRIDE});
}

/* Through qkv = scale (token table + place) + bias, where the scale depends on x. */
static void projection_backward(const halo_encoder_pass *pass) {
    const halo_window *window = &pass->window;
    const float *bias = pass->weights->qkv_bias;
    float *d_bias = pass->gradient->qkv_bias;
    for (ptrdiff_t i = 0; i < window->length; i++) {
        const float *x = pass->tape.projected + i * STRIDE, scale = pass->tape.scale[i], mean = pass->tape.mean[i];
        float *slope = pass->d->projected[i], *d_place = pass->gradient->table[window->token_width + i];
        real sum = splat(0);
        UNROLLED for (int j = WIDTH; j < ENCODER_PROJECTED; j += LANES) {
            const real d_qkv = load(slope + j);
            sum += d_qkv * (load(x + j) - load(bias + j - WIDTH));
            add_to(d_bias + j - WIDTH, d_qkv);
            store(slope + j, scale * d_qkv);
            add_to(d_place + j, scale * d_qkv);
        }
        const float along = total(sum) * scale * scale / WIDTH;
        UNROLLED for (int j = 0; j < WIDTH; j += LANES) {
            const real d_x = load(slope + j) - along * (load(x + j) - mean);
            store(slope + j, d_x);
            add_to(d_place + j, d_x);
        }
    }
    if (window->known > 0)
        halo_multiply(&(halo_product){window->token_width, ENCODER_PROJECTED, window->known,
                                      halo_transposed(window->oldest_known, window->token_width),
                                      halo_rows(pass->d->projected[window->length - window->known], STRIDE),
                                      .accumulate = true, .c = pass->gradient->table[0], .stride = STRIDE});
}

static void backward(const halo_encoder_pass *pass, const float *d_mean, const float *d_hidden_mean) {
    feed_forward_backward(pass, d_hidden_mean);
    second_normalisation_backward(pass, d_mean);
    output_backward(pass);
    for (int head = 0; head < pass->window.heads; head++)
        head_backward(pass, head);
    projection_backward(pass);
}

const halo_encoder_backward_kernels HALO_ISA_TABLE(halo_encoder_backward_kernels) = {backward};
