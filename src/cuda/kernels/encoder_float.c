/* What lies between the matrix products of one branch of DADE, in the plain form at the top of layers/encoder.h. */
#define HALO_LANES 1
#include "cuda/kernels/kernels.h"
#include "layers/encoder.h"

enum { WIDTH = ENCODER_WIDTH };

/* Unrolled, so that arrays stay in registers. */
#ifdef __NVPTX__
#define EACH(k, count) _Pragma("clang loop unroll(full)") for (int k = 0; k < (count); k++)
#else
#define EACH(k, count) for (int k = 0; k < (count); k++) // NOLINT(bugprone-macro-parentheses)
#endif

HALO_KERNEL(tokens) {
    const halo_observations *seen = &job->seen;
    const int place = i % job->length, age = job->length - 1 - place;
    float value = indicator(j == job->token_width || j == job->token_width + 1 + place);
    if (job->samples) {
        const int newest = job->samples[i / job->length];
        const ptrdiff_t sample = age == 0 ? newest : newest % seen->finals - age * seen->stride;
        value = age < seen->known[newest] ? seen->rows[sample * seen->width + j] : 0;
    }
    *halo_entry(job->tokens, i, j) = value;
}

/* To a mean of 0 and a variance of 1. Returns the inverse deviation. */
HALO_INLINE float standardise(float x[WIDTH]) {
    float sum = 0, squares = 0;
    EACH(k, WIDTH) sum += x[k];
    EACH(k, WIDTH) squares += square(x[k] -= sum / WIDTH);
    const float scale = 1 / root(squares / WIDTH + 1e-5F);
    EACH(k, WIDTH) x[k] *= scale;
    return scale;
}

HALO_KERNEL(normalise) {
    float x[WIDTH];
    EACH(k, WIDTH) x[k] = *halo_entry(job->x, i, k);
    if (job->add.at) {
        EACH(k, WIDTH) x[k] += *halo_entry(job->add, i, k);
        EACH(k, WIDTH) * halo_entry(job->x, i, k) = x[k];
    }
    standardise(x);
    EACH(k, WIDTH) x[k] = job->gain[k] * x[k] + job->gain[WIDTH + k];
    EACH(k, WIDTH) * halo_entry(job->normalised, i, k) = x[k];
}

HALO_KERNEL(normalise_reverse) {
    float x[WIDTH], d[WIDTH], mean = 0, along = 0;
    EACH(k, WIDTH) x[k] = *halo_entry(job->x, i, k);
    EACH(k, WIDTH) d[k] = *halo_entry(job->slopes, i, WIDTH + k);
    const float scale = standardise(x);
    EACH(k, WIDTH) * halo_entry(job->slopes, i, k) = d[k] * x[k];
    EACH(k, WIDTH) {
        d[k] *= job->gain[k];
        mean += d[k] / WIDTH;
        along += d[k] * x[k] / WIDTH;
    }
    const halo_columns start = job->add.at ? halo_part(job->add, i / job->length, 0) : halo_part(job->d_x, i, 0);
    const float share = job->add.at ? 1 / (float)job->length : 1;
    EACH(k, WIDTH) d[k] = share * *halo_entry(start, 0, k) + scale * (d[k] - mean - along * x[k]);
    EACH(k, WIDTH) * halo_entry(job->d_x, i, k) = d[k];
}

/* The factor of dropout. */
static float kept(const halo_pool_job *job, int sample, int place, int unit) {
    if (!job->keys)
        return 1;
    const halo_window window = {.dropout = job->dropout, .dropout_key = job->keys[sample]};
    return halo_dropout_factor(window, place, job->hidden ? WIDTH + unit : unit);
}

HALO_KERNEL(drop) {
    *halo_entry(job->to, i, j) = kept(job, i / job->length, i % job->length, j) * *halo_entry(job->tokens, i, j);
}

/* A thread for each sample and unit. */
HALO_KERNEL(pool) {
    const float *values = halo_entry(job->tokens, (ptrdiff_t)i * job->length, j);
    float sum = 0;
    for (int place = 0; place < job->length; place++)
        sum += job->hidden ? kept(job, i, place, j) * greater(0, values[place]) : values[place];
    *halo_entry(job->to, i, j) = sum / (float)job->length;
}

/* Replaces a hidden unit with its derivative. */
HALO_KERNEL(pool_reverse) {
    const int sample = i / job->length;
    float *unit = halo_entry(job->tokens, i, j);
    *unit =
        *unit > 0 ? kept(job, sample, i % job->length, j) * *halo_entry(job->to, sample, j) / (float)job->length : 0;
}

/* ---- Attention. No weight is stored: the reverse passes find each again from its score and the logarithm of their
 * sum. */

enum { QUERY = 0, KEY = WIDTH, VALUE = 2 * WIDTH, DEEPEST = WIDTH / 2 };

HALO_INLINE void get(int depth, const float *rows, ptrdiff_t width, int token, int column, float *to) {
    const float *from = __builtin_assume_aligned(rows + token * width + column, 16); /* for loads of four */
    EACH(k, depth) to[k] = from[k];
}

HALO_INLINE void set(int depth, halo_columns m, int token, int column, float scale, const float *from) {
    EACH(k, depth) * halo_entry(m, token, column + k) = scale * from[k];
}

HALO_INLINE float dot(int depth, const float *a, const float *b) {
    float sum = 0;
    EACH(k, depth) sum += a[k] * b[k];
    return sum;
}

/* The softmax's largest score, and its sums, are kept up to date as the keys go by. */
HALO_INLINE void attend(const halo_attend_job *job, int token, int head, int depth) {
    const int first = token - token % job->length, column = head * depth;
    float query[DEEPEST], key[DEEPEST], value[DEEPEST], mixed[DEEPEST] = {0}, highest = -INFINITY, sum = 0;
    get(depth, job->qkv, ENCODER_QKV, token, QUERY + column, query);
    for (int other = first; other < first + job->length; other++) {
        get(depth, job->qkv, ENCODER_QKV, other, KEY + column, key);
        get(depth, job->qkv, ENCODER_QKV, other, VALUE + column, value);
        const float score = dot(depth, query, key) * (1 / root((float)depth)), top = greater(highest, score);
        const float faded = expf(highest - top), weight = expf(score - top);
        EACH(k, depth) mixed[k] = faded * mixed[k] + weight * value[k];
        sum = faded * sum + weight;
        highest = top;
    }
    set(depth, job->mixed, token, column, 1 / sum, mixed);
    *halo_entry(job->log_sums, token, head) = highest + logf(sum);
}

/* What the reverse passes know of a query, and of a key. */
typedef struct {
    float query[DEEPEST], d_mixed[DEEPEST], log_sum, overlap;
} asker;

typedef struct {
    float key[DEEPEST], value[DEEPEST];
} answerer;

HALO_INLINE void get_asker(const halo_attend_job *job, int token, int head, int depth, asker *to) {
    get(depth, job->qkv, ENCODER_QKV, token, QUERY + head * depth, to->query);
    get(depth, job->d_mixed, WIDTH, token, head * depth, to->d_mixed);
    to->log_sum = *halo_entry(job->log_sums, token, head);
}

HALO_INLINE void get_answerer(const halo_attend_job *job, int token, int head, int depth, answerer *to) {
    get(depth, job->qkv, ENCODER_QKV, token, KEY + head * depth, to->key);
    get(depth, job->qkv, ENCODER_QKV, token, VALUE + head * depth, to->value);
}

/* The derivative with respect to query . key. */
HALO_INLINE float pair_slope(int depth, const asker *a, const answerer *b, float *weight) {
    const float sharpness = 1 / root((float)depth);
    *weight = expf(sharpness * dot(depth, a->query, b->key) - a->log_sum);
    return sharpness * *weight * (dot(depth, a->d_mixed, b->value) - a->overlap);
}

HALO_INLINE void reverse_query(const halo_attend_job *job, int token, int head, int depth) {
    const int first = token - token % job->length;
    asker own;
    answerer other;
    float mixed[DEEPEST], d_query[DEEPEST] = {0}, weight;
    get_asker(job, token, head, depth, &own);
    EACH(k, depth) mixed[k] = *halo_entry(job->mixed, token, head * depth + k);
    own.overlap = *halo_entry(job->overlaps, token, head) = dot(depth, mixed, own.d_mixed);
    for (int key = first; key < first + job->length; key++) {
        get_answerer(job, key, head, depth, &other);
        const float slope = pair_slope(depth, &own, &other, &weight);
        EACH(k, depth) d_query[k] += slope * other.key[k];
    }
    set(depth, job->d_qkv, token, QUERY + head * depth, 1, d_query);
}

HALO_INLINE void reverse_key(const halo_attend_job *job, int token, int head, int depth) {
    const int first = token - token % job->length;
    answerer own;
    asker other;
    float d_key[DEEPEST] = {0}, d_value[DEEPEST] = {0}, weight;
    get_answerer(job, token, head, depth, &own);
    for (int query = first; query < first + job->length; query++) {
        get_asker(job, query, head, depth, &other);
        other.overlap = *halo_entry(job->overlaps, query, head);
        const float slope = pair_slope(depth, &other, &own, &weight);
        EACH(k, depth) d_key[k] += slope * other.query[k];
        EACH(k, depth) d_value[k] += weight * other.d_mixed[k];
    }
    set(depth, job->d_qkv, token, KEY + head * depth, 1, d_key);
    set(depth, job->d_qkv, token, VALUE + head * depth, 1, d_value);
}

#define AT_A_CONSTANT_DEPTH(pass)                   \
    (job->heads == 2   ? pass(job, i, j, WIDTH / 2) \
     : job->heads == 4 ? pass(job, i, j, WIDTH / 4) \
                       : pass(job, i, j, WIDTH / 8))

HALO_KERNEL(attend) { AT_A_CONSTANT_DEPTH(attend); }
HALO_KERNEL(attend_reverse_queries) { AT_A_CONSTANT_DEPTH(reverse_query); }
HALO_KERNEL(attend_reverse_keys) { AT_A_CONSTANT_DEPTH(reverse_key); }
