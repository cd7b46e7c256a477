#include "nn/mlp_backward.h"

#include "layers/matrix.h"

enum { TILE_COLUMNS = 64 };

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

void halo_mlp_propagate(const halo_mlp_pass *pass, int first, int count) {
    const halo_mlp *mlp = pass->mlp;
    for (int layer = mlp->layers - 1; layer > 0; layer--) {
        const halo_matrix value = layer_input(pass, layer, first);
        float *slope = pass->d_hidden + (value.at - pass->hidden);
        halo_multiply(&(halo_product){count, mlp->widths[layer], mlp->widths[layer + 1],
                                      layer_slope(pass, layer, first, 0), weights_transposed(pass, layer),
                                      .gate = mlp->activation == HALO_RELU ? value : (halo_matrix){0}, .c = slope,
                                      .stride = value.down, .sparse = halo_mlp_is_sparse(mlp, layer)});
        if (mlp->activation == HALO_TANH)
            through_tanh(count, mlp->widths[layer], value, slope);
    }
    if (pass->d_input_columns > 0)
        halo_multiply(&(halo_product){count, pass->d_input_columns, mlp->widths[1], layer_slope(pass, 0, first, 0),
                                      weights_transposed(pass, 0), .accumulate = true,
                                      .c = pass->d_input + (ptrdiff_t)first * pass->d_input_stride,
                                      .stride = pass->d_input_stride});
}

/* The gradient of the weights and biases of a layer's outputs [column, column + columns). */
static void tile_gradient(const halo_mlp_pass *pass, int rows, int layer, int column, int columns, bool accumulate,
                          float *gradient) {
    const int inputs = pass->mlp->widths[layer], outputs = pass->mlp->widths[layer + 1];
    const halo_matrix input = layer_input(pass, layer, 0), slope = layer_slope(pass, layer, 0, column);
    float *weights = gradient + halo_mlp_layer_offset(pass->mlp, layer) + column;
    halo_multiply(&(halo_product){inputs, columns, rows, halo_transposed(input.at, input.down), slope,
                                  .accumulate = accumulate, .c = weights, .stride = outputs,
                                  .sparse = halo_mlp_is_sparse(pass->mlp, layer)});
    halo_sum_rows(rows, columns, slope, 1, accumulate, weights + (ptrdiff_t)inputs * outputs);
}

void halo_mlp_backward(const halo_mlp_pass *pass, int rows, float *gradient) {
    halo_mlp_propagate(pass, 0, rows);
    for (int layer = 0; layer < pass->mlp->layers; layer++)
        tile_gradient(pass, rows, layer, 0, pass->mlp->widths[layer + 1], true, gradient);
}

void halo_mlp_share_gradient(const halo_mlp_pass *pass, int rows, float *gradient) {
    for (int layer = 0; layer < pass->mlp->layers; layer++) {
        const int outputs = pass->mlp->widths[layer + 1];
#pragma omp for schedule(dynamic) nowait
        for (int column = 0; column < outputs; column += TILE_COLUMNS)
            tile_gradient(pass, rows, layer, column, outputs - column < TILE_COLUMNS ? outputs - column : TILE_COLUMNS,
                          false, gradient);
    }
}
