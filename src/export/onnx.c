#include "export/onnx.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Field numbers and constants of onnx.proto. */
enum {
    MODEL_IR = 1,
    MODEL_PRODUCER,
    MODEL_PRODUCER_VERSION,
    MODEL_DOC = 6,
    MODEL_GRAPH,
    MODEL_OPSET,
    MODEL_METADATA = 14
};
enum { GRAPH_NODE = 1, GRAPH_NAME, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_OPERATOR = 4, NODE_ATTRIBUTE };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INT = 3, ATTRIBUTE_INTS = 8, ATTRIBUTE_TYPE = 20, AS_INT = 2, AS_INTS = 7 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE, TENSOR_NAME = 8, TENSOR_RAW, AS_FLOAT32 = 1, AS_INT64 = 7 };
enum { INFO_NAME = 1, INFO_TYPE, INFO_DOC, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE };
enum { SHAPE_DIM = 1, DIM_VALUE = 1, DIM_NAME, OPSET_VERSION = 2, ENTRY_KEY = 1, ENTRY_VALUE };

static void put_varint(halo_text *to, uint64_t value) {
    do {
        const unsigned char byte = (value & 127) | (value > 127 ? 128 : 0);
        halo_text_append(to, &byte, 1);
    } while (value >>= 7);
}

static void put_whole(halo_text *to, int field, int64_t value) {
    put_varint(to, (uint64_t)field << 3);
    put_varint(to, (uint64_t)value);
}

static void put_bytes(halo_text *to, int field, const void *bytes, size_t size) {
    put_varint(to, (uint64_t)field << 3 | 2);
    put_varint(to, size);
    halo_text_append(to, size ? bytes : "", size);
}

static void put_string(halo_text *to, int field, const char *string) { put_bytes(to, field, string, strlen(string)); }

/* Frees the inner message. */
static void put_message(halo_text *to, int field, halo_text *inner) {
    put_bytes(to, field, inner->data, inner->size);
    to->failed |= inner->failed;
    halo_text_free(inner);
}

static halo_value new_value(halo_graph *graph) {
    halo_value value;
    snprintf(value.name, sizeof value.name, "t%d", ++graph->values);
    return value;
}

static halo_value add_port(halo_graph *graph, halo_port port) {
    graph->ports[graph->port_count++] = port;
    halo_text info = {0}, type = {0}, tensor = {0}, shape = {0}, dimension = {0};
    put_string(&dimension, DIM_NAME, "batch");
    put_message(&shape, SHAPE_DIM, &dimension);
    for (int i = port.rows == 0; i < 2; i++) {
        put_whole(&dimension, DIM_VALUE, i == 0 ? port.rows : port.columns);
        put_message(&shape, SHAPE_DIM, &dimension);
    }
    put_whole(&tensor, TYPE_ELEMENT, AS_FLOAT32);
    put_message(&tensor, TYPE_SHAPE, &shape);
    put_message(&type, TYPE_TENSOR, &tensor);
    put_string(&info, INFO_NAME, port.name);
    put_message(&info, INFO_TYPE, &type);
    put_string(&info, INFO_DOC, port.meaning);
    put_message(&graph->body, port.output ? GRAPH_OUTPUT : GRAPH_INPUT, &info);
    halo_value value;
    snprintf(value.name, sizeof value.name, "%s", port.name);
    return value;
}

static halo_value add_node(halo_graph *graph, const char *operation, int count, const halo_value *inputs,
                           const halo_attribute *attribute, halo_value output) {
    halo_text node = {0}, setting = {0};
    for (int i = 0; i < count; i++)
        put_string(&node, NODE_INPUT, inputs[i].name);
    put_string(&node, NODE_OUTPUT, output.name);
    put_string(&node, NODE_OPERATOR, operation);
    if (attribute) {
        put_string(&setting, ATTRIBUTE_NAME, attribute->name);
        for (int i = 0; i == 0 || i < attribute->count; i++)
            put_whole(&setting, attribute->count ? ATTRIBUTE_INTS : ATTRIBUTE_INT, attribute->values[i]);
        put_whole(&setting, ATTRIBUTE_TYPE, attribute->count ? AS_INTS : AS_INT);
        put_message(&node, NODE_ATTRIBUTE, &setting);
    }
    put_message(&graph->body, GRAPH_NODE, &node);
    return output;
}

halo_value halo_graph_node(halo_graph *graph, const char *operation, int count, const halo_value *inputs,
                           const halo_attribute *attribute) {
    return add_node(graph, operation, count, inputs, attribute, new_value(graph));
}

halo_value halo_graph_input(halo_graph *graph, const char *name, int rows, int columns, const char *meaning) {
    return add_port(graph, (halo_port){name, rows, columns, meaning, false});
}

void halo_graph_output(halo_graph *graph, halo_value value, const char *name, int rows, int columns,
                       const char *meaning) {
    add_node(graph, "Identity", 1, &value, NULL, add_port(graph, (halo_port){name, rows, columns, meaning, true}));
}

/* Raw data is little-endian, as in a controller's file. */
static halo_value add_constant(halo_graph *graph, int type, int rows, int columns, const void *values, size_t size) {
    const halo_value value = new_value(graph);
    halo_text tensor = {0};
    if (rows > 0)
        put_whole(&tensor, TENSOR_DIMS, rows);
    put_whole(&tensor, TENSOR_DIMS, columns);
    put_whole(&tensor, TENSOR_TYPE, type);
    put_string(&tensor, TENSOR_NAME, value.name);
    put_bytes(&tensor, TENSOR_RAW, values, size);
    put_message(&graph->body, GRAPH_INITIALIZER, &tensor);
    return value;
}

halo_value halo_graph_floats(halo_graph *graph, int rows, int columns, const float *values) {
    const size_t count = (size_t)(rows > 0 ? rows : 1) * (size_t)columns;
    for (size_t i = 0; i < count; i++)
        graph->not_finite |= !isfinite(values[i]);
    return add_constant(graph, AS_FLOAT32, rows, columns, values, count * sizeof *values);
}

halo_value halo_graph_wholes(halo_graph *graph, int count, const int64_t *values) {
    return add_constant(graph, AS_INT64, 0, count, values, (size_t)count * sizeof *values);
}

void halo_graph_describe(halo_graph *graph, const char *key, const char *value) {
    halo_text entry = {0};
    put_string(&entry, ENTRY_KEY, key);
    put_string(&entry, ENTRY_VALUE, value);
    put_message(&graph->properties, MODEL_METADATA, &entry);
}

halo_status halo_graph_finish(const halo_graph *graph, const char *name, halo_text *model, halo_message *message) {
    if (graph->not_finite)
        return halo_refuse(message, HALO_NOT_FINITE_WEIGHT);
    halo_text part = {0};
    put_whole(model, MODEL_IR, 8);
    put_string(model, MODEL_PRODUCER, "halocline");
    put_string(model, MODEL_PRODUCER_VERSION, HALO_VERSION);
    put_string(model, MODEL_DOC,
               "A Halocline controller's network, with the scaling of its inputs and outputs. Run it once every "
               "`period` seconds. Units are SI, and vectors are in body axes: forward, starboard, down. Each input and "
               "output has its own description. Guidance and the supervisor are not part of it.");
    put_string(&part, GRAPH_NAME, name);
    halo_text_append(&part, graph->body.data, graph->body.size);
    put_message(model, MODEL_GRAPH, &part);
    put_whole(&part, OPSET_VERSION, 17);
    put_message(model, MODEL_OPSET, &part);
    halo_text_append(model, graph->properties.data, graph->properties.size);
    if (!model->failed && !graph->body.failed && !graph->properties.failed)
        return HALO_OK;
    halo_text_free(model);
    return halo_out_of_memory(message);
}

void halo_graph_free(halo_graph *graph) {
    halo_text_free(&graph->body);
    halo_text_free(&graph->properties);
}
