#include "layers/mlp.h"

#include "layers/matrix.h"

size_t halo_mlp_layer_offset(const halo_mlp *mlp, int layer) {
    size_t offset = 0;
    for (int i = 0; i < layer; i++)
        offset += ((size_t)mlp->widths[i] + 1) * (size_t)mlp->widths[i + 1];
    return offset;
}

size_t halo_mlp_parameter_count(const halo_mlp *mlp) { return halo_mlp_layer_offset(mlp, mlp->layers); }

void halo_fill_normal(halo_random *random, double deviation, size_t count, float *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(deviation * halo_random_normal(random));
}

void halo_mlp_initialise(const halo_mlp *mlp, halo_random random, double last_gain, float *parameters) {
    memset(parameters, 0, halo_mlp_parameter_count(mlp) * sizeof *parameters);
    for (int layer = 0; layer < mlp->layers; layer++) {
        const size_t inputs = (size_t)mlp->widths[layer], outputs = (size_t)mlp->widths[layer + 1];
        const double gain = layer == mlp->layers - 1 ? last_gain : 1;
        halo_fill_normal(&random, gain / sqrt((double)inputs), inputs * outputs,
                         parameters + halo_mlp_layer_offset(mlp, layer));
    }
}

int halo_mlp_hidden_column(const halo_mlp *mlp, int layer) {
    size_t column = 0;
    for (int i = 0; i < layer; i++)
        column += halo_whole_lines((size_t)mlp->widths[i + 1]);
    return (int)column;
}

int halo_mlp_hidden_stride(const halo_mlp *mlp) {
    return halo_row_stride(halo_mlp_hidden_column(mlp, mlp->layers - 1));
}

size_t halo_mlp_scratch_floats(const halo_mlp *mlp, int rows) {
    return (size_t)rows * (size_t)halo_mlp_hidden_stride(mlp);
}

void halo_mlp_forward(const halo_mlp *mlp, const float *parameters, int rows, const float *input, int input_stride,
                      float *output, int output_stride, float *scratch) {
    const ptrdiff_t hidden_stride = halo_mlp_hidden_stride(mlp);
    halo_matrix from = halo_rows(input, input_stride);
    for (int layer = 0; layer < mlp->layers; layer++) {
        const int inputs = mlp->widths[layer], outputs = mlp->widths[layer + 1];
        const bool hidden = layer < mlp->layers - 1;
        const float *weights = parameters + halo_mlp_layer_offset(mlp, layer);
        float *to = hidden ? scratch + halo_mlp_hidden_column(mlp, layer) : output;
        halo_multiply(&(halo_product){rows, outputs, inputs, from, halo_rows(weights, outputs),
                                      .start = halo_repeated(weights + (ptrdiff_t)inputs * outputs),
                                      .rectify = hidden && mlp->activation == HALO_RELU, .c = to,
                                      .stride = hidden ? hidden_stride : output_stride,
                                      .sparse = halo_mlp_is_sparse(mlp, layer), .bfloat16 = mlp->bfloat16});
        if (hidden && mlp->activation == HALO_TANH)
            for (int row = 0; row < rows; row++)
                halo_tanh(to + row * hidden_stride, outputs);
        from = halo_rows(to, hidden_stride);
    }
}
