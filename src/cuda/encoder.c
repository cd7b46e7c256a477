#include "cuda/encoder.h"

#include "layers/dade_layout.h"

enum { WIDTH = ENCODER_WIDTH, HIDDEN = ENCODER_HIDDEN, QKV = ENCODER_QKV };

halo_gpu_encoder halo_gpu_encoder_create(halo_gpu *gpu, const halo_dade *dade, int branch, size_t at, int rows) {
    const halo_branch_layout layout = halo_dade_layout_of(dade).branches[branch];
    const int length = dade->windows[branch], count = rows * length, inputs = dade->token_width + length;
#define TOKENS(columns) halo_gpu_matrix(gpu, count, columns)
    halo_gpu_encoder e = {
        .dade = *dade,
        .length = length,
        .embed = {at + layout.embed, inputs, WIDTH}, /* with its bias and the places, which follow it */
        .qkv_layer = {at + layout.qkv.weights, WIDTH, QKV},
        .out = {at + layout.out, WIDTH, WIDTH},
        .up = {at + layout.up.weights, WIDTH, HIDDEN},
        .down = {at + layout.down, HIDDEN, WIDTH},
        .first_gain = at + layout.qkv.gain,
        .second_gain = at + layout.up.gain,
        .keys = dade->dropout > 0 ? HALO_GPU_TAKE(gpu, uint32_t, rows) : NULL,
        .tokens = TOKENS(inputs),
        .x = TOKENS(WIDTH),
        .normal_x = TOKENS(WIDTH),
        .y = TOKENS(WIDTH),
        .normal_y = TOKENS(WIDTH),
        .hidden = TOKENS(HIDDEN),
        .d_normal = TOKENS(2 * WIDTH),
        .d_x = TOKENS(WIDTH),
        .attention = {halo_gpu_take(gpu, count, QKV * sizeof(float)), halo_gpu_take(gpu, count, WIDTH * sizeof(float)),
                      TOKENS(WIDTH), TOKENS(QKV), TOKENS(dade->heads), TOKENS(dade->heads), length, dade->heads},
        .pooled = halo_gpu_matrix(gpu, rows, HIDDEN),
        .d_pooled = halo_gpu_matrix(gpu, rows, HIDDEN),
    };
    e.d_change = e.keys ? TOKENS(WIDTH) : e.d_x;
    HALO_LAUNCH(gpu, tokens, count, inputs + 1,
                &(halo_tokens_job){e.tokens, .length = length, .token_width = dade->token_width});
    return e;
}

static halo_gpu_pass by_token(const halo_gpu_pass *pass, const halo_gpu_encoder *e) {
    halo_gpu_pass tokens = *pass;
    tokens.rows *= e->length;
    return tokens;
}

void halo_gpu_encoder_forward(const halo_gpu_pass *pass, const halo_gpu_encoder *e, const halo_observations *seen,
                              const int *samples, bool training, halo_columns summary) {
    halo_gpu *gpu = pass->gpu;
    const halo_gpu_pass all = by_token(pass, e);
    const uint32_t *keys = training ? e->keys : NULL;
    HALO_LAUNCH(gpu, tokens, all.rows, e->dade.token_width,
                &(halo_tokens_job){e->tokens, *seen, samples, e->length, e->dade.token_width});
    halo_layer_forward(&all, e->embed, e->tokens, e->x, HALO_OVERWRITE);

    HALO_LAUNCH(gpu, normalise, all.rows, 1,
                &(halo_normalise_job){e->x, e->normal_x, .gain = all.parameters + e->first_gain});
    halo_layer_forward(&all, e->qkv_layer, e->normal_x, (halo_columns){e->attention.qkv, QKV}, HALO_BY_ROWS);
    HALO_LAUNCH(gpu, attend, all.rows, e->dade.heads, &e->attention);
    halo_layer_forward(&all, e->out, e->attention.mixed, e->y, HALO_OVERWRITE);
    if (keys)
        HALO_LAUNCH(gpu, drop, all.rows, WIDTH, &(halo_pool_job){e->y, e->y, keys, e->dade.dropout, e->length, false});

    HALO_LAUNCH(gpu, normalise, all.rows, 1,
                &(halo_normalise_job){e->y, e->normal_y, e->x, .gain = all.parameters + e->second_gain});
    halo_layer_forward(&all, e->up, e->normal_y, e->hidden, HALO_OVERWRITE);
    HALO_LAUNCH(gpu, pool, pass->rows, HIDDEN,
                &(halo_pool_job){e->hidden, e->pooled, keys, e->dade.dropout, e->length, true});
    HALO_LAUNCH(gpu, pool, pass->rows, WIDTH, &(halo_pool_job){e->y, summary, .length = e->length});
    halo_layer_forward(pass, e->down, e->pooled, summary, HALO_ADD);
}

/* Back through a layer and the normalisation before it, whose gain is at that offset. `job` has x, normalised and add.
 */
static void normed_reverse(const halo_gpu_pass *all, const halo_gpu_encoder *e, halo_gpu_layer layer, size_t gain,
                           halo_columns d_output, halo_normalise_job job) {
    halo_layer_gradient(all, layer, job.normalised, d_output);
    halo_layer_reverse(all, layer, d_output, halo_part(e->d_normal, 0, WIDTH), WIDTH, HALO_OVERWRITE);
    job.slopes = e->d_normal;
    job.d_x = e->d_x;
    job.gain = all->parameters + gain;
    job.length = e->length;
    HALO_LAUNCH(all->gpu, normalise_reverse, all->rows, 1, &job);
    halo_layer_gradient(all, (halo_gpu_layer){gain, 0, 2 * WIDTH}, halo_part(e->d_normal, 0, 2 * WIDTH), e->d_normal);
}

void halo_gpu_encoder_reverse(const halo_gpu_pass *pass, const halo_gpu_encoder *e, halo_columns d_summary) {
    halo_gpu *gpu = pass->gpu;
    const halo_gpu_pass all = by_token(pass, e);
    halo_layer_gradient(pass, e->down, e->pooled, d_summary);
    halo_layer_reverse(pass, e->down, d_summary, e->d_pooled, HIDDEN, HALO_OVERWRITE);
    HALO_LAUNCH(gpu, pool_reverse, all.rows, HIDDEN,
                &(halo_pool_job){e->hidden, e->d_pooled, e->keys, e->dade.dropout, e->length, true});
    normed_reverse(&all, e, e->up, e->second_gain, e->hidden,
                   (halo_normalise_job){e->y, e->normal_y, .add = d_summary});

    if (e->keys)
        HALO_LAUNCH(gpu, drop, all.rows, WIDTH,
                    &(halo_pool_job){e->d_x, e->d_change, e->keys, e->dade.dropout, e->length, false});
    halo_layer_gradient(&all, e->out, e->attention.mixed, e->d_change);
    halo_layer_reverse(&all, e->out, e->d_change, (halo_columns){e->attention.d_mixed, WIDTH}, WIDTH, HALO_BY_ROWS);
    HALO_LAUNCH(gpu, attend_reverse_queries, all.rows, e->dade.heads, &e->attention);
    HALO_LAUNCH(gpu, attend_reverse_keys, all.rows, e->dade.heads, &e->attention);
    normed_reverse(&all, e, e->qkv_layer, e->first_gain, e->attention.d_qkv,
                   (halo_normalise_job){.x = e->x, .normalised = e->normal_x});

    halo_layer_gradient(&all, e->embed, e->tokens, e->d_x);
}
