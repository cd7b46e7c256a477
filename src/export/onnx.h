/* Builds an ONNX model (onnx.proto, IR version 8, operator set 17) of float32 tensors whose first dimension is free. */
#ifndef HALO_EXPORT_ONNX_H
#define HALO_EXPORT_ONNX_H

#include "base/text.h"

#include <stdint.h>

#define HALO_NOT_FINITE_WEIGHT "the network has a weight that is not finite; train it again"

enum { HALO_MAX_PORTS = 16 };

/* An input or an output: [batch, columns], or [batch, rows, columns] if there are rows. */
typedef struct {
    const char *name;
    int rows, columns;
    const char *meaning;
    bool output;
} halo_port;

/* Starts as {0}. */
typedef struct {
    halo_text body, properties; /* fields of the graph and of the model */
    int values, port_count;
    halo_port ports[HALO_MAX_PORTS];
    bool not_finite; /* some constant is not */
} halo_graph;

/* A tensor of the graph. */
typedef struct {
    char name[32];
} halo_value;

typedef struct {
    const char *name;
    int count; /* of a list; 0 for one number */
    int64_t values[4];
} halo_attribute;

/* The strings must outlive the graph. */
halo_value halo_graph_input(halo_graph *graph, const char *name, int rows, int columns, const char *meaning);
void halo_graph_output(halo_graph *graph, halo_value value, const char *name, int rows, int columns,
                       const char *meaning);

/* A matrix, or a vector if `rows` is 0. */
halo_value halo_graph_floats(halo_graph *graph, int rows, int columns, const float *values);
halo_value halo_graph_wholes(halo_graph *graph, int count, const int64_t *values);
/* `attribute` may be NULL. */
halo_value halo_graph_node(halo_graph *graph, const char *operation, int count, const halo_value *inputs,
                           const halo_attribute *attribute);

/* Adds to the model's metadata. */
void halo_graph_describe(halo_graph *graph, const char *key, const char *value);
/* Appends the file's bytes to `model`, which it frees if it fails. */
halo_status halo_graph_finish(const halo_graph *graph, const char *name, halo_text *model, halo_message *message);
void halo_graph_free(halo_graph *graph);

#endif
