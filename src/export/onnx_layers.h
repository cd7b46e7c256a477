/* Arithmetic on a graph's tensors, and the layers of src/layers in those terms. Tensors broadcast as in NumPy. */
#ifndef HALO_EXPORT_ONNX_LAYERS_H
#define HALO_EXPORT_ONNX_LAYERS_H

#include "export/onnx.h"
#include "layers/dade.h"

#define VALUES(...) \
    HALO_COUNT(((halo_value[]){__VA_ARGS__})), (halo_value[]) { __VA_ARGS__ }
/* An operator of ONNX, by its name. */
#define OP(graph, name, ...) halo_graph_node(graph, #name, VALUES(__VA_ARGS__), NULL)
/* Side by side, along the second dimension. */
#define JOIN(graph, ...) halo_graph_node(graph, "Concat", VALUES(__VA_ARGS__), &(halo_attribute){"axis", 0, {1}})

halo_value halo_onnx_vector(halo_graph *graph, int count, const double *values);
static inline halo_value number(halo_graph *graph, double value) { return halo_onnx_vector(graph, 1, &value); }
static inline halo_value times(halo_graph *graph, double factor, halo_value x) {
    return OP(graph, Mul, x, number(graph, factor));
}
static inline halo_value plus(halo_graph *graph, double term, halo_value x) {
    return OP(graph, Add, x, number(graph, term));
}
static inline halo_value clipped(halo_graph *graph, halo_value x, double low, double high) {
    return OP(graph, Min, OP(graph, Max, x, number(graph, low)), number(graph, high));
}

/* `count` entries from `first`, along a dimension. */
halo_value halo_onnx_slice(halo_graph *graph, halo_value x, int dimension, int first, int count);
static inline halo_value columns(halo_graph *graph, halo_value x, int first, int count) {
    return halo_onnx_slice(graph, x, 1, first, count);
}
/* To [batch, rows, width], or to [batch, width] if `rows` is 0. */
halo_value halo_onnx_reshape(halo_graph *graph, halo_value x, int rows, int width);
/* The length of each row, as [batch, 1]. */
static inline halo_value length_of(halo_graph *graph, halo_value x) {
    return halo_graph_node(graph, "ReduceL2", 1, &x, &(halo_attribute){"axes", 1, {1}});
}

halo_value halo_onnx_mlp(halo_graph *graph, const halo_mlp *mlp, const float *parameters, halo_value x);
/* `tokens` is [batch, known, token_width], oldest first, and at least as long as either window. */
halo_value halo_onnx_dade(halo_graph *graph, const halo_dade *dade, const float *parameters, halo_value tokens,
                          int known);

#endif
