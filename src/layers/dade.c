#include "layers/dade.h"

#include "layers/dade_layout.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_PROJECTED_STRIDE };

static size_t take(size_t *count, int rows, int columns) {
    const size_t at = *count;
    *count += (size_t)rows * (size_t)columns;
    return at;
}

static halo_normed_layout take_normed(size_t *count, int outputs) {
    halo_normed_layout at;
    at.gain = take(count, 1, WIDTH);
    at.shift = take(count, 1, WIDTH);
    at.weights = take(count, WIDTH, outputs);
    at.bias = take(count, 1, outputs);
    return at;
}

halo_dade_layout halo_dade_layout_of(const halo_dade *dade) {
    halo_dade_layout layout = {.fusion = {2, {0, WIDTH, HALO_DADE_FEATURES}, .activation = HALO_RELU}};
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        if (dade->windows[branch] == 0)
            continue;
        halo_branch_layout *at = &layout.branches[branch];
        at->embed = take(&layout.count, dade->token_width, WIDTH);
        at->embed_bias = take(&layout.count, 1, WIDTH);
        at->places = take(&layout.count, dade->windows[branch], WIDTH);
        at->qkv = take_normed(&layout.count, ENCODER_QKV);
        at->out = take(&layout.count, WIDTH, WIDTH);
        at->out_bias = take(&layout.count, 1, WIDTH);
        at->up = take_normed(&layout.count, HIDDEN);
        at->down = take(&layout.count, HIDDEN, WIDTH);
        at->down_bias = take(&layout.count, 1, WIDTH);
        layout.columns[branch] = layout.fusion.widths[0];
        layout.fusion.widths[0] += WIDTH;
    }
    layout.fusion_at = layout.count;
    if (halo_dade_present(dade))
        layout.count += halo_mlp_parameter_count(&layout.fusion);
    return layout;
}

size_t halo_dade_parameter_count(const halo_dade *dade) { return halo_dade_layout_of(dade).count; }

size_t halo_dade_prepared_floats(const halo_dade *dade) {
    return halo_dade_present(dade) ? sizeof(halo_dade_folded) / sizeof(float) : 0;
}

static void initialise_weights(halo_random *random, int inputs, int outputs, float *weights) {
    halo_fill_normal(random, 1 / sqrt(inputs), (size_t)inputs * (size_t)outputs, weights);
}

void halo_dade_initialise(const halo_dade *dade, halo_random random, double last_gain, float *parameters) {
    if (!halo_dade_present(dade))
        return;
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    memset(parameters, 0, layout.count * sizeof *parameters);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        if (dade->windows[branch] == 0)
            continue;
        const halo_branch_layout *at = &layout.branches[branch];
        halo_random stream = halo_random_fork(random, (uint64_t)branch);
        initialise_weights(&stream, dade->token_width, WIDTH, parameters + at->embed);
        initialise_weights(&stream, WIDTH, ENCODER_QKV, parameters + at->qkv.weights);
        initialise_weights(&stream, WIDTH, WIDTH, parameters + at->out);
        initialise_weights(&stream, WIDTH, HIDDEN, parameters + at->up.weights);
        initialise_weights(&stream, HIDDEN, WIDTH, parameters + at->down);
        halo_fill_normal(&stream, 0.1, (size_t)dade->windows[branch] * WIDTH, parameters + at->places);
        for (size_t i = 0; i < WIDTH; i++)
            parameters[at->qkv.gain + i] = parameters[at->up.gain + i] = 1;
    }
    halo_mlp_initialise(&layout.fusion, halo_random_fork(random, HALO_DADE_BRANCHES), last_gain,
                        parameters + layout.fusion_at);
}

/* (gain (x - mean) scale + shift) W + b = scale x W' + b'. W' is gain W with each column centred. */
static void fold_normalisation(const float *parameters, halo_normed_layout at, int outputs, float *folded,
                               ptrdiff_t stride, float *folded_bias) {
    const float *weights = parameters + at.weights, *gain = parameters + at.gain;
    float sums[ENCODER_QKV];
    halo_multiply(&(halo_product){1, outputs, WIDTH, halo_repeated(gain), halo_rows(weights, outputs), .c = sums});
    for (int i = 0; i < WIDTH; i++)
        for (int j = 0; j < outputs; j++)
            folded[i * stride + j] = gain[i] * weights[i * outputs + j] - sums[j] / WIDTH;
    halo_multiply(&(halo_product){1, outputs, WIDTH, halo_repeated(parameters + at.shift), halo_rows(weights, outputs),
                                  .start = halo_repeated(parameters + at.bias), .c = folded_bias});
}

void halo_dade_reorder_heads(int heads, bool to_folded, int rows, float *qkv) {
    int usual[WIDTH];
    for (int j = 0; j < WIDTH; j++)
        usual[j] = halo_encoder_column(heads, j);
    for (float *part = qkv; part < qkv + (ptrdiff_t)rows * ENCODER_QKV; part += WIDTH) {
        float before[WIDTH];
        memcpy(before, part, sizeof before);
        for (int j = 0; j < WIDTH; j++)
            part[to_folded ? j : usual[j]] = before[to_folded ? usual[j] : j];
    }
}

static void fold_branch(const halo_dade *dade, const float *parameters, const halo_branch_layout *at, int length,
                        float *qkv, halo_encoder_weights *weights) {
    const int token_width = dade->token_width;
    fold_normalisation(parameters, at->qkv, ENCODER_QKV, qkv, ENCODER_QKV, weights->qkv_bias);
    halo_dade_reorder_heads(dade->heads, true, WIDTH, qkv);
    halo_dade_reorder_heads(dade->heads, true, 1, weights->qkv_bias);
    fold_normalisation(parameters, at->up, HIDDEN, weights->up[0], ENCODER_HIDDEN_STRIDE, weights->up_bias);
    halo_copy_rows(token_width, WIDTH, parameters + at->embed, WIDTH, weights->table[0], STRIDE);
    const float *places = parameters + at->places, *embed_bias = parameters + at->embed_bias;
    for (int i = 0; i < length; i++)
        for (int j = 0; j < WIDTH; j++)
            weights->table[token_width + i][j] = places[i * WIDTH + j] + embed_bias[j];
    halo_multiply(&(halo_product){token_width + length, ENCODER_QKV, WIDTH, halo_rows(weights->table[0], STRIDE),
                                  halo_rows(qkv, ENCODER_QKV), .c = weights->table[0] + ENCODER_QUERY,
                                  .stride = STRIDE});
    for (int i = 0; i < WIDTH; i++)
        memcpy(weights->out[i], parameters + at->out + (ptrdiff_t)halo_encoder_column(dade->heads, i) * WIDTH,
               sizeof weights->out[i]);
    memcpy(weights->out_bias, parameters + at->out_bias, sizeof weights->out_bias);
    memcpy(weights->down, parameters + at->down, sizeof weights->down);
    memcpy(weights->down_bias, parameters + at->down_bias, sizeof weights->down_bias);
}

void halo_dade_prepare(const halo_dade *dade, const float *parameters, float *prepared) {
    if (!halo_dade_present(dade))
        return;
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    halo_dade_folded *folded = (halo_dade_folded *)prepared;
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++)
        if (dade->windows[branch] > 0)
            fold_branch(dade, parameters, &layout.branches[branch], dade->windows[branch], folded->qkv[branch][0],
                        &folded->branches[branch]);
    memcpy(folded->fusion, parameters + layout.fusion_at, (layout.count - layout.fusion_at) * sizeof(float));
}

halo_window halo_dade_window(const halo_dade *dade, int branch, const halo_history *histories,
                             const halo_random *dropout, int row) {
    const int length = dade->windows[branch], known = histories[row].known < length ? histories[row].known : length;
    halo_window window = {length, dade->token_width, dade->heads, .known = known, .bfloat16 = dade->bfloat16};
    if (known > 0)
        window.oldest_known = histories[row].newest - (ptrdiff_t)(known - 1) * dade->token_width;
    if (dropout) {
        window.dropout = dade->dropout;
        window.dropout_key = (uint32_t)halo_random_fork(dropout[row], (uint64_t)branch).counter;
    }
    return window;
}

/* Takes in a window that starts among the run's tokens, if there is room. */
static bool extend_run(halo_token_run *run, halo_window window) {
    const uintptr_t size = (uintptr_t)window.token_width * sizeof(float);
    const uintptr_t offset = (uintptr_t)window.oldest_known - (uintptr_t)run->oldest, start = offset / size;
    if (window.known == 0 || offset % size != 0 || start >= (uintptr_t)run->known)
        return false;
    const int unknown = window.length - window.known, end = (int)start + window.known;
    if (unknown > (start == 0 ? run->unknown : 0) || run->unknown + end > HALO_DADE_MAX_RUN)
        return false;
    run->known = end > run->known ? end : run->known;
    return true;
}

bool halo_dade_next_run(const halo_dade *dade, int branch, int rows, const halo_history *histories,
                        const halo_dade_tape *tape, halo_token_run *run) {
    const int first = run->end;
    if (first == rows)
        return false;
    const ptrdiff_t tokens = run->unknown + run->known;
    float *projected = first > 0 && tape->keep_all ? run->projected + tokens * STRIDE : tape->tokens[branch];
    const halo_window window = halo_dade_window(dade, branch, histories, NULL, first);
    *run =
        (halo_token_run){first, first + 1, window.length - window.known, window.known, window.oldest_known, projected};
    while (run->end < rows && extend_run(run, halo_dade_window(dade, branch, histories, NULL, run->end)))
        run->end++;
    return true;
}

halo_encoder_tape halo_dade_place_window(const halo_dade_tape *tape, int branch, const halo_token_run *run, int row,
                                         halo_window *window) {
    const ptrdiff_t start = window->known > 0 ? (window->oldest_known - run->oldest) / window->token_width : 0;
    window->projected = run->projected + (run->unknown + start + window->known - window->length) * STRIDE;
    const size_t step = tape->keep_all ? halo_encoder_tape_in(window->length, window->heads, NULL).floats : 0;
    return halo_encoder_tape_in(window->length, window->heads, tape->windows[branch] + (size_t)row * step);
}

halo_dade_tape halo_dade_tape_in(const halo_dade *dade, int rows, bool keep_all, float *memory) {
    halo_dade_tape tape = {.keep_all = keep_all};
    if (!halo_dade_present(dade))
        return tape;
    const int longest = dade->windows[dade->windows[1] > dade->windows[0]];
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        tape.pooled[branch] = halo_carve(memory, &tape.floats, (size_t)rows * ENCODER_POOLED);
        if (branch > 0 && !keep_all) {
            tape.tokens[branch] = tape.tokens[0];
            tape.windows[branch] = tape.windows[0];
            continue;
        }
        const int length = keep_all ? dade->windows[branch] : longest;
        const int tokens = keep_all || rows * length < HALO_DADE_MAX_RUN ? rows * length : HALO_DADE_MAX_RUN;
        const size_t window = halo_encoder_tape_in(length, dade->heads, NULL).floats;
        tape.tokens[branch] = halo_carve(memory, &tape.floats, (size_t)tokens * STRIDE);
        tape.windows[branch] = halo_carve(memory, &tape.floats, keep_all ? (size_t)rows * window : window);
    }
    tape.scratch = halo_carve(memory, &tape.floats, halo_encoder_scratch_floats(longest));
    const halo_mlp fusion = halo_dade_layout_of(dade).fusion;
    tape.summary = halo_carve(memory, &tape.floats, (size_t)rows * (size_t)fusion.widths[0]);
    tape.fusion = halo_carve(memory, &tape.floats, halo_mlp_scratch_floats(&fusion, rows));
    return tape;
}

static void project(const halo_encoder_weights *weights, int token_width, const halo_token_run *run) {
    memset(run->projected, 0, (size_t)run->unknown * STRIDE * sizeof(float));
    halo_multiply(&(halo_product){run->known, ENCODER_PROJECTED, token_width, halo_rows(run->oldest, token_width),
                                  halo_rows(weights->table[0], STRIDE),
                                  .c = run->projected + (ptrdiff_t)run->unknown * STRIDE, .stride = STRIDE});
}

/* The mean of y, plus the feed-forward's second layer on the mean of its hidden units. */
static void summarise(const halo_encoder_weights *weights, int rows, const float *pooled, float *summary, int stride) {
    for (int row = 0; row < rows; row++)
        for (int j = 0; j < WIDTH; j++)
            summary[row * stride + j] = pooled[row * ENCODER_POOLED + j] + weights->down_bias[j];
    halo_multiply(&(halo_product){rows, WIDTH, HIDDEN, halo_rows(pooled + WIDTH, ENCODER_POOLED),
                                  halo_rows(weights->down[0], WIDTH), .accumulate = true, .c = summary,
                                  .stride = stride});
}

void halo_dade_forward(const halo_dade *dade, const float *prepared, int rows, const halo_history *histories,
                       const halo_random *dropout, float *features, int feature_stride, const halo_dade_tape *tape) {
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    const halo_dade_folded *weights = (const halo_dade_folded *)prepared;
    const halo_encoder_kernels *kernels = HALO_ISA_CHOOSE(halo_encoder_kernels);
    const int summary_width = layout.fusion.widths[0];
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        if (dade->windows[branch] == 0)
            continue;
        const halo_encoder_weights *encoder = &weights->branches[branch];
        for (halo_token_run run = {0}; halo_dade_next_run(dade, branch, rows, histories, tape, &run);) {
            project(encoder, dade->token_width, &run);
            for (int row = run.first; row < run.end; row++) {
                halo_window window = halo_dade_window(dade, branch, histories, dropout, row);
                const halo_encoder_tape activations = halo_dade_place_window(tape, branch, &run, row, &window);
                kernels->forward(encoder, &window, &activations, tape->scratch,
                                 tape->pooled[branch] + (ptrdiff_t)row * ENCODER_POOLED);
            }
        }
        summarise(encoder, rows, tape->pooled[branch], tape->summary + layout.columns[branch], summary_width);
    }
    halo_mlp_forward(&layout.fusion, weights->fusion, rows, tape->summary, summary_width, features, feature_stride,
                     tape->fusion);
}
