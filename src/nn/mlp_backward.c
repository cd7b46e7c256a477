#include "nn/mlp_backward.h"

#include "nn/masked_product.h"

enum { TILE = 64 };

static halo_matrix layer_input(const halo_mlp_pass *pass, int layer, ptrdiff_t row) {
    const ptrdiff_t stride = layer == 0 ? pass->input_stride : halo_mlp_hidden_stride(pass->mlp);
    const float *input = layer == 0 ? pass->input : pass->hidden + halo_mlp_hidden_column(pass->mlp, layer - 1);
    return halo_rows(input + row * stride, stride);
}

/* The derivative with respect to a layer's output, before its activation. */
static halo_matrix layer_slope(const halo_mlp_pass *pass, int layer, ptrdiff_t row, int column) {
    const bool last = layer == pass->mlp->layers - 1;
    const ptrdiff_t stride = last ? pass->output_stride : halo_mlp_hidden_stride(pass->mlp);
    const float *slope = last ? pass->d_output : pass->d_hidden + halo_mlp_hidden_column(pass->mlp, layer);
    return halo_rows(slope + row * stride + column, stride);
}

static halo_matrix weights_transposed(const halo_mlp_pass *pass, int layer) {
    return halo_transposed(pass->parameters + halo_mlp_layer_offset(pass->mlp, layer), pass->mlp->widths[layer + 1]);
}

static void through_tanh(int rows, int columns, halo_matrix value, float *slope) {
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t i = row * value.down; i < row * value.down + columns; i++)
            slope[i] *= 1 - value.at[i] * value.at[i];
}

/* Whether the layer's slopes are its active units times a row's one slope and a unit's one weight, as in a critic. */
static bool is_masked(const halo_mlp_pass *pass, int layer) {
    const halo_mlp *mlp = pass->mlp;
    return halo_mlp_is_sparse(mlp, layer) && layer == mlp->layers - 2 && mlp->widths[mlp->layers] == 1 &&
           pass->output_stride == 1 && mlp->widths[layer] % HALO_MASKED_COLUMNS == 0 &&
           mlp->widths[layer + 1] % HALO_MASKED_DEPTH == 0;
}

static const float *last_weights(const halo_mlp_pass *pass) {
    return pass->parameters + halo_mlp_layer_offset(pass->mlp, pass->mlp->layers - 1);
}

void halo_mlp_propagate(const halo_mlp_pass *pass, int first, int count) {
    const halo_mlp *mlp = pass->mlp;
    for (int layer = mlp->layers - 1; layer > 0; layer--) {
        const int inputs = mlp->widths[layer], outputs = mlp->widths[layer + 1];
        const halo_matrix value = layer_input(pass, layer, first), weights = weights_transposed(pass, layer);
        float *slope = pass->d_hidden + (value.at - pass->hidden);
        if (is_masked(pass, layer))
            halo_multiply_masked(&(halo_masked_product){count, inputs, outputs, layer_input(pass, layer + 1, first),
                                                        weights, pass->d_output + first, last_weights(pass),
                                                        .gate = value, .c = slope, .stride = value.down});
        else
            halo_multiply(&(halo_product){count, inputs, outputs, layer_slope(pass, layer, first, 0), weights,
                                          .gate = mlp->activation == HALO_RELU ? value : (halo_matrix){0}, .c = slope,
                                          .stride = value.down, .sparse = halo_mlp_is_sparse(mlp, layer),
                                          .bfloat16 = mlp->bfloat16});
        if (mlp->activation == HALO_TANH)
            through_tanh(count, mlp->widths[layer], value, slope);
    }
    if (pass->d_input_columns > 0)
        halo_multiply(&(halo_product){
            count, pass->d_input_columns, mlp->widths[1], layer_slope(pass, 0, first, 0), weights_transposed(pass, 0),
            .accumulate = true, .c = pass->d_input + (ptrdiff_t)first * pass->d_input_stride,
            .stride = pass->d_input_stride, .sparse = mlp->activation == HALO_RELU && mlp->layers > 1,
            .bfloat16 = mlp->bfloat16});
}

/* Threads share a layer's gradient in tiles: of its inputs if that is found by a masked product, else of its outputs.
 */
static bool has_masked_gradient(const halo_mlp_pass *pass, int rows, int layer) {
    return is_masked(pass, layer) && rows % HALO_MASKED_DEPTH == 0;
}

static int tiled_width(const halo_mlp_pass *pass, int rows, int layer) {
    return pass->mlp->widths[has_masked_gradient(pass, rows, layer) ? layer : layer + 1];
}

static void tile_gradient(const halo_mlp_pass *pass, int rows, int layer, int first, int count, bool accumulate,
                          float *gradient) {
    const int inputs = pass->mlp->widths[layer], outputs = pass->mlp->widths[layer + 1];
    const halo_matrix input = layer_input(pass, layer, 0);
    float *weights = gradient + halo_mlp_layer_offset(pass->mlp, layer),
          *biases = weights + (ptrdiff_t)inputs * outputs;
    if (has_masked_gradient(pass, rows, layer)) {
        const halo_matrix output = layer_input(pass, layer + 1, 0);
        halo_multiply_masked(&(halo_masked_product){outputs, count, rows, halo_transposed(output.at, output.down),
                                                    halo_rows(input.at + first, input.down), last_weights(pass),
                                                    pass->d_output, .accumulate = accumulate, .transposed = true,
                                                    .c = weights + (ptrdiff_t)first * outputs, .stride = outputs});
        if (first == 0)
            halo_sum_rows(rows, outputs, layer_slope(pass, layer, 0, 0), 1, accumulate, biases);
        return;
    }
    const halo_matrix slope = layer_slope(pass, layer, 0, first);
    if (outputs == 1) /* as a row, to fill the vectors */
        halo_multiply(&(halo_product){1, inputs, rows, halo_transposed(slope.at, slope.down), input,
                                      .accumulate = accumulate, .c = weights});
    else
        halo_multiply(&(halo_product){inputs, count, rows, halo_transposed(input.at, input.down), slope,
                                      .accumulate = accumulate, .c = weights + first, .stride = outputs,
                                      .sparse = halo_mlp_is_sparse(pass->mlp, layer), .bfloat16 = pass->mlp->bfloat16});
    halo_sum_rows(rows, count, slope, 1, accumulate, biases + first);
}

void halo_mlp_backward(const halo_mlp_pass *pass, int rows, float *gradient) {
    halo_mlp_propagate(pass, 0, rows);
    for (int layer = 0; layer < pass->mlp->layers; layer++)
        tile_gradient(pass, rows, layer, 0, tiled_width(pass, rows, layer), true, gradient);
}

void halo_mlp_share_gradient(const halo_mlp_pass *pass, int rows, float *gradient) {
    for (int layer = 0; layer < pass->mlp->layers; layer++) {
        const int width = tiled_width(pass, rows, layer);
#pragma omp for schedule(dynamic) nowait
        for (int first = 0; first < width; first += TILE)
            tile_gradient(pass, rows, layer, first, width - first < TILE ? width - first : TILE, false, gradient);
    }
}
