#include "nn/dade_backward.h"

#include "nn/mlp_backward.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, STRIDE = ENCODER_PROJECTED_STRIDE };
enum { SUMMARY_STRIDE = HALO_DADE_BRANCHES * WIDTH };

/* `to` is [columns][rows]. */
static void transpose(int rows, int columns, const float *from, ptrdiff_t stride, float *to) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            to[j * rows + i] = from[i * stride + j];
}

void halo_dade_prepare_trainable(const halo_dade *dade, const float *parameters, halo_dade_trainable *trainable) {
    halo_dade_prepare(dade, parameters, (float *)&trainable->folded);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        if (dade->windows[branch] == 0)
            continue;
        const halo_encoder_weights *weights = &trainable->folded.branches[branch];
        transpose(WIDTH, WIDTH, weights->out[0], WIDTH, trainable->transposes[branch].out[0]);
        transpose(WIDTH, HIDDEN, weights->up[0], ENCODER_HIDDEN_STRIDE, trainable->transposes[branch].up[0]);
    }
}

static void branch_backward(const halo_dade_pass *pass, int branch, int column, halo_encoder_gradient *gradient) {
    const halo_dade_tape *tape = pass->tape;
    const halo_matrix d_summary = halo_rows(pass->d->summary[0] + column, SUMMARY_STRIDE);
    halo_encoder_pass encoder = {&pass->trainable->folded.branches[branch], &pass->trainable->transposes[branch],
                                 .d = &pass->d->window, .gradient = gradient};
    halo_sum_rows(pass->rows, WIDTH, d_summary, 1, false, gradient->down_bias);
    halo_multiply(&(halo_product){HIDDEN, WIDTH, pass->rows,
                                  halo_transposed(tape->pooled[branch] + WIDTH, ENCODER_POOLED), d_summary,
                                  .c = gradient->down[0], .stride = WIDTH});
    halo_multiply(&(halo_product){pass->rows, HIDDEN, WIDTH, d_summary,
                                  halo_transposed(encoder.weights->down[0], WIDTH), .c = pass->d->hidden_mean[0],
                                  .stride = HIDDEN});
    const halo_encoder_backward_kernels *kernels = HALO_ISA_CHOOSE(halo_encoder_backward_kernels);
    const int token_width = pass->dade->token_width;
    for (halo_token_run run = {0}; halo_dade_next_run(pass->dade, branch, pass->rows, pass->histories, tape, &run);) {
        float *d_projected =
            memset(pass->d->projected, 0, (size_t)(run.unknown + run.known) * sizeof *pass->d->projected);
        for (int row = run.first; row < run.end; row++) {
            encoder.window = halo_dade_window(pass->dade, branch, pass->histories, pass->dropout, row);
            encoder.tape = halo_dade_place_window(tape, branch, &run, row, &encoder.window);
            encoder.d_projected = d_projected + (encoder.window.projected - run.projected);
            kernels->backward(&encoder, pass->d->summary[row] + column, pass->d->hidden_mean[row]);
        }
        halo_multiply(&(halo_product){token_width, ENCODER_PROJECTED, run.known,
                                      halo_transposed(run.oldest, token_width),
                                      halo_rows(d_projected + (ptrdiff_t)run.unknown * STRIDE, STRIDE),
                                      .accumulate = true, .c = gradient->table[0], .stride = STRIDE});
    }
}

void halo_dade_backward(const halo_dade_pass *pass, halo_dade_gradient *gradient) {
    const halo_dade_layout layout = halo_dade_layout_of(pass->dade);
    const int summary_width = layout.fusion.widths[0];
    memset(gradient, 0, sizeof *gradient);
    memset(pass->d->summary, 0, sizeof pass->d->summary);
    const halo_mlp_pass fusion = {
        .mlp = &layout.fusion,
        .parameters = pass->trainable->folded.fusion,
        .input = pass->tape->summary,
        .input_stride = summary_width,
        .hidden = pass->tape->fusion,
        .d_hidden = pass->d->fusion,
        .d_output = pass->d_features,
        .output_stride = pass->stride,
        .d_input = pass->d->summary[0],
        .d_input_columns = summary_width,
        .d_input_stride = SUMMARY_STRIDE,
    };
    halo_mlp_backward(&fusion, pass->rows, gradient->fusion);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++)
        if (pass->dade->windows[branch] > 0)
            branch_backward(pass, branch, layout.columns[branch], &gradient->branches[branch]);
}

/* The chain rule through the fold of a normalisation. On entry `gradient` holds that of the folded layer. */
static void unfold_normalisation(const float *parameters, halo_normed_layout at, int outputs, float *gradient) {
    const float *weights = parameters + at.weights, *gain = parameters + at.gain, *shift = parameters + at.shift;
    const float *d_bias = gradient + at.bias;
    float *d_weights = gradient + at.weights, means[ENCODER_QKV];
    halo_sum_rows(WIDTH, outputs, halo_rows(d_weights, outputs), 1.F / WIDTH, false, means);
    for (size_t i = 0; i < WIDTH; i++, weights += outputs, d_weights += outputs) {
        float d_gain = 0, d_shift = 0;
        for (int j = 0; j < outputs; j++) {
            const float centred = d_weights[j] - means[j];
            d_gain += centred * weights[j];
            d_shift += d_bias[j] * weights[j];
            d_weights[j] = gain[i] * centred + shift[i] * d_bias[j];
        }
        gradient[at.gain + i] = d_gain;
        gradient[at.shift + i] = d_shift;
    }
}

/* A row of the table is [e | e qkv], for a row e of the embedding or of the places. */
static void unfold_table(int rows, const float *d_table, const float *qkv, float *d_rows) {
    halo_multiply(&(halo_product){rows, WIDTH, ENCODER_QKV, halo_rows(d_table + ENCODER_QUERY, STRIDE),
                                  halo_transposed(qkv, ENCODER_QKV), .start = halo_rows(d_table, STRIDE), .c = d_rows,
                                  .stride = WIDTH});
}

void halo_dade_unfold(const halo_dade *dade, const float *parameters, const halo_dade_folded *folded,
                      const halo_dade_gradient *folded_gradient, float *gradient) {
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        const int length = dade->windows[branch];
        if (length == 0)
            continue;
        const halo_branch_layout *at = &layout.branches[branch];
        const halo_encoder_gradient *d = &folded_gradient->branches[branch];
        unfold_table(dade->token_width, d->table[0], folded->qkv[branch][0], gradient + at->embed);
        unfold_table(length, d->table[dade->token_width], folded->qkv[branch][0], gradient + at->places);
        halo_sum_rows(length, WIDTH, halo_rows(gradient + at->places, WIDTH), 1, false, gradient + at->embed_bias);
        halo_multiply(&(halo_product){
            WIDTH, ENCODER_QKV, dade->token_width + length, halo_transposed(folded->branches[branch].table[0], STRIDE),
            halo_rows(d->table[0] + ENCODER_QUERY, STRIDE), .c = gradient + at->qkv.weights, .stride = ENCODER_QKV});
        memcpy(gradient + at->qkv.bias, d->qkv_bias, sizeof d->qkv_bias);
        halo_dade_reorder_heads(dade->heads, false, WIDTH + 1,
                                gradient + at->qkv.weights); /* and the bias after them */
        unfold_normalisation(parameters, at->qkv, ENCODER_QKV, gradient);
        transpose(HIDDEN, WIDTH, d->up[0], WIDTH, gradient + at->up.weights);
        memcpy(gradient + at->up.bias, d->up_bias, sizeof d->up_bias);
        unfold_normalisation(parameters, at->up, HIDDEN, gradient);
        for (int i = 0; i < WIDTH; i++)
            memcpy(gradient + at->out + (ptrdiff_t)halo_encoder_column(dade->heads, i) * WIDTH, d->out[i],
                   sizeof d->out[i]);
        memcpy(gradient + at->out_bias, d->out_bias, sizeof d->out_bias);
        memcpy(gradient + at->down, d->down, sizeof d->down);
        memcpy(gradient + at->down_bias, d->down_bias, sizeof d->down_bias);
    }
    memcpy(gradient + layout.fusion_at, folded_gradient->fusion, (layout.count - layout.fusion_at) * sizeof *gradient);
}
