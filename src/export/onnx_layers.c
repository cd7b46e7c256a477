#include "export/onnx_layers.h"

#include "layers/dade_layout.h"

enum { WIDTH = ENCODER_WIDTH, MOST_IN_VECTOR = 128 };

halo_value halo_onnx_vector(halo_graph *graph, int count, const double *values) {
    float floats[MOST_IN_VECTOR];
    for (int i = 0; i < count; i++)
        floats[i] = (float)values[i];
    return halo_graph_floats(graph, 0, count, floats);
}

static halo_value whole_number(halo_graph *graph, int64_t value) { return halo_graph_wholes(graph, 1, &value); }

halo_value halo_onnx_slice(halo_graph *graph, halo_value x, int dimension, int first, int count) {
    return OP(graph, Slice, x, whole_number(graph, first), whole_number(graph, first + count),
              whole_number(graph, dimension));
}

/* A size of 0 keeps that of the input. */
halo_value halo_onnx_reshape(halo_graph *graph, halo_value x, int rows, int width) {
    return OP(graph, Reshape, x, halo_graph_wholes(graph, rows ? 3 : 2, (int64_t[]){0, rows ? rows : width, width}));
}

static halo_value affine(halo_graph *graph, halo_value x, int inputs, int outputs, const float *weights,
                         const float *bias) {
    return OP(graph, Add, OP(graph, MatMul, x, halo_graph_floats(graph, inputs, outputs, weights)),
              halo_graph_floats(graph, 0, outputs, bias));
}

halo_value halo_onnx_mlp(halo_graph *graph, const halo_mlp *mlp, const float *parameters, halo_value x) {
    for (int layer = 0; layer < mlp->layers; layer++) {
        const int inputs = mlp->widths[layer], outputs = mlp->widths[layer + 1];
        const float *weights = parameters + halo_mlp_layer_offset(mlp, layer);
        x = affine(graph, x, inputs, outputs, weights, weights + (ptrdiff_t)inputs * outputs);
        if (layer < mlp->layers - 1)
            x = mlp->activation == HALO_RELU ? OP(graph, Relu, x) : OP(graph, Tanh, x);
    }
    return x;
}

/* ONNX's default epsilon, 1e-5, is ours. */
static halo_value normed(halo_graph *graph, halo_value x, const float *parameters, halo_normed_layout at, int outputs) {
    x = OP(graph, LayerNormalization, x, halo_graph_floats(graph, 0, WIDTH, parameters + at.gain),
           halo_graph_floats(graph, 0, WIDTH, parameters + at.shift));
    return affine(graph, x, WIDTH, outputs, parameters + at.weights, parameters + at.bias);
}

static halo_value transposed(halo_graph *graph, halo_value x, int second, int third, int fourth) {
    return halo_graph_node(graph, "Transpose", 1, &x, &(halo_attribute){"perm", 4, {0, second, third, fourth}});
}

static halo_value attend(halo_graph *graph, halo_value qkv, int length, int heads) {
    const int size = WIDTH / heads;
    const halo_value shape = halo_graph_wholes(graph, 4, (int64_t[]){0, length, heads, size});
    halo_value parts[3]; /* queries, keys and values: [batch, token, head, size] */
    for (int i = 0; i < 3; i++)
        parts[i] = OP(graph, Reshape, halo_onnx_slice(graph, qkv, 2, i * WIDTH, WIDTH), shape);
    const halo_value scores =
        OP(graph, MatMul, transposed(graph, parts[0], 2, 1, 3), transposed(graph, parts[1], 2, 3, 1));
    const halo_value weights = OP(graph, Softmax, times(graph, 1 / sqrt(size), scores));
    const halo_value mixed = OP(graph, MatMul, weights, transposed(graph, parts[2], 2, 1, 3));
    return halo_onnx_reshape(graph, transposed(graph, mixed, 2, 1, 3), length, WIDTH);
}

/* The plain form of layers/encoder.h. */
static halo_value encode(halo_graph *graph, const halo_dade *dade, const float *parameters,
                         const halo_branch_layout *at, halo_value tokens, int length) {
    halo_value x = affine(graph, tokens, dade->token_width, WIDTH, parameters + at->embed, parameters + at->embed_bias);
    x = OP(graph, Add, x, halo_graph_floats(graph, length, WIDTH, parameters + at->places));
    const halo_value mixed = attend(graph, normed(graph, x, parameters, at->qkv, ENCODER_QKV), length, dade->heads);
    x = OP(graph, Add, x, affine(graph, mixed, WIDTH, WIDTH, parameters + at->out, parameters + at->out_bias));
    const halo_value hidden = OP(graph, Relu, normed(graph, x, parameters, at->up, ENCODER_HIDDEN));
    x = OP(graph, Add, x,
           affine(graph, hidden, ENCODER_HIDDEN, WIDTH, parameters + at->down, parameters + at->down_bias));
    return halo_onnx_reshape(graph, halo_graph_node(graph, "ReduceMean", 1, &x, &(halo_attribute){"axes", 1, {1}}), 0,
                             WIDTH);
}

halo_value halo_onnx_dade(halo_graph *graph, const halo_dade *dade, const float *parameters, halo_value tokens,
                          int known) {
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    halo_value summaries[HALO_DADE_BRANCHES];
    int count = 0;
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        const int length = dade->windows[branch];
        if (length > 0)
            summaries[count++] = encode(graph, dade, parameters, &layout.branches[branch],
                                        columns(graph, tokens, known - length, length), length);
    }
    return halo_onnx_mlp(graph, &layout.fusion, parameters + layout.fusion_at,
                         count == 1 ? summaries[0] : JOIN(graph, summaries[0], summaries[1]));
}
