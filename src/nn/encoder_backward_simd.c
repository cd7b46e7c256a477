#include "nn/encoder_backward.h"

#include "layers/lanes.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_PROJECTED_STRIDE };

HALO_INLINE void add_to(float *sum, real x) { store(sum, load(sum) + x); }

/* A product with a matrix of zeros and ones, by the method of four Russians (Arlazarov, Dinic, Kronrod and Faradzev
 * 1970): the 16 sums of each group of four sources are listed, and a target then takes one of them in place of four
 * multiplications. Source s is member s / groups of group s % groups. Rows are WIDTH wide. */
enum { MEMBERS = 4, SUBSETS = 1 << MEMBERS, GROUPS_AT_ONCE = 5, VECTORS = WIDTH / LANES };

typedef struct {
    int sources, targets;
    const float *source, *source_weights; /* weights may be NULL, for ones */
    const int32_t *subsets;               /* a bit for each member that a target takes from a group */
    int target_step, group_step;
    float *target; /* added to */
    const float *target_weights;
} selection;

HALO_INLINE int groups_of(int sources) { return (sources + MEMBERS - 1) / MEMBERS; }

HALO_INLINE void list_sums(const selection *s, int group, real sums[SUBSETS][VECTORS]) {
    real weights[MEMBERS];
    const float *rows[MEMBERS];
    UNROLLED for (int member = 0; member < MEMBERS; member++) {
        const int index = group + member * groups_of(s->sources);
        const ptrdiff_t source = index < s->sources ? index : 0; /* no target takes a member past the last */
        rows[member] = s->source + source * WIDTH;
        weights[member] = spread(s->source_weights ? s->source_weights[source] : 1);
    }
    for (ptrdiff_t j = 0; j < VECTORS; j++) {
        real column[SUBSETS];
        UNROLLED for (int member = 0; member < MEMBERS; member++) {
            const int bit = 1 << member;
            column[bit] = weights[member] * load(rows[member] + j * LANES);
            UNROLLED for (int lower = 1; lower < bit; lower++) column[bit + lower] = column[bit] + column[lower];
        }
        column[0] = splat(0);
        UNROLLED for (int subset = 0; subset < SUBSETS; subset++) sums[subset][j] = column[subset];
    }
}

HALO_INLINE void add_selected(const selection *s) {
    real sums[GROUPS_AT_ONCE][SUBSETS][VECTORS];
    const int groups = groups_of(s->sources);
    for (int first = 0; first < groups; first += GROUPS_AT_ONCE) {
        const int count = groups - first < GROUPS_AT_ONCE ? groups - first : GROUPS_AT_ONCE;
        for (int group = 0; group < count; group++)
            list_sums(s, first + group, sums[group]);
        for (ptrdiff_t target = 0; target < s->targets; target++) {
            const int32_t *subsets = s->subsets + target * s->target_step + (ptrdiff_t)first * s->group_step;
            real sum[VECTORS];
            UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] = sums[0][subsets[0]][j];
            for (ptrdiff_t group = 1; group < count; group++)
                UNROLLED for (int j = 0; j < VECTORS; j++) sum[j] += sums[group][subsets[group * s->group_step]][j];
            const real weight = spread(s->target_weights ? s->target_weights[target] : 1);
            UNROLLED for (ptrdiff_t j = 0; j < VECTORS; j++)
                add_to(s->target + target * WIDTH + j * LANES, weight * sum[j]);
        }
    }
}

/* Which of each unit's tokens, and of each token's units, were active. `counts` gets each unit's number of tokens. */
static void find_active(const halo_encoder_pass *pass, float counts[HIDDEN]) {
    enum { UNIT_GROUPS = HIDDEN / MEMBERS };
    const int length = pass->window.length, groups = groups_of(length);
    halo_encoder_slopes *d = pass->d;
    memset(d->active_tokens, 0, (size_t)groups * sizeof *d->active_tokens);
    for (int first = 0; first < UNIT_GROUPS; first += LANES) {
        whole active_count[MEMBERS] = {0};
        for (int token = 0, group = 0, bit = 1; token < length; token++) {
            whole units = {0};
            UNROLLED for (int member = 0; member < MEMBERS; member++) {
                const int unit = first + member * UNIT_GROUPS;
                const mask active = load(pass->tape.hidden + (ptrdiff_t)token * HIDDEN + unit) > 0;
                whole tokens;
                memcpy(&tokens, &d->active_tokens[group][unit], sizeof tokens);
                tokens |= active & bit;
                memcpy(&d->active_tokens[group][unit], &tokens, sizeof tokens);
                units |= active & (1 << member);
                active_count[member] -= active;
            }
            memcpy(&d->active_units[token][first], &units, sizeof units);
            if (++group == groups) {
                group = 0;
                bit *= 2;
            }
        }
        for (ptrdiff_t member = 0; member < MEMBERS; member++)
            store(counts + first + member * UNIT_GROUPS, to_real(active_count[member]));
    }
}

/* After the mean, a hidden unit has one slope for all the tokens at which it is active. */
static void feed_forward_backward(const halo_encoder_pass *pass, const float *d_hidden_mean) {
    const int length = pass->window.length;
    const float share = 1 / ((float)length * (1 - pass->window.dropout));
    halo_encoder_slopes *d = pass->d;
    float slopes[HIDDEN], counts[HIDDEN];
    find_active(pass, counts);
    for (int j = 0; j < HIDDEN; j++) {
        slopes[j] = share * d_hidden_mean[j];
        pass->gradient->up_bias[j] += counts[j] * slopes[j];
    }
    add_selected(&(selection){length, HIDDEN, pass->tape.normalised, NULL, d->active_tokens[0], .target_step = 1,
                              .group_step = HIDDEN, pass->gradient->up[0], slopes});
    memset(d->normalised, 0, (size_t)length * sizeof *d->normalised);
    add_selected(&(selection){HIDDEN, length, pass->transposes->up[0], slopes, d->active_units[0],
                              .target_step = HIDDEN / MEMBERS, .group_step = 1, d->normalised[0], NULL});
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
