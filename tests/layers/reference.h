/* The networks as the textbook has them, in float64 with nothing folded. Parameters are found by their names. */
#ifndef HALO_TESTS_LAYERS_REFERENCE_H
#define HALO_TESTS_LAYERS_REFERENCE_H

#include <stdio.h>

#include "check.h"
#include "layers/dade_layout.h"
#include "layers/networks.h"
#include "nn/tensors.h"

enum { REFERENCE_WIDEST = 320 };

typedef struct {
    halo_tensors tensors;
    double *values;
} reference;

typedef struct {
    int inputs, outputs;
    const double *weights, *bias;
} reference_layer;

static inline double *widen(halo_arena *arena, const float *values, size_t count) {
    double *wide = HALO_TAKE(arena, double, count);
    for (size_t i = 0; i < count; i++)
        wide[i] = values[i];
    return wide;
}

static inline const halo_tensor *find_tensor(const reference *r, const char *owner, const char *layer,
                                             const char *kind) {
    char name[128];
    snprintf(name, sizeof name, "%s.%s%s", owner, layer, kind);
    for (int i = 0; i < r->tensors.count; i++)
        if (strcmp(r->tensors.items[i].name, name) == 0)
            return &r->tensors.items[i];
    fail_msg("no tensor is named %s", name);
    return r->tensors.items;
}

static inline reference_layer find_layer(const reference *r, const char *owner, const char *layer) {
    const halo_tensor *weights = find_tensor(r, owner, layer, ".weight");
    return (reference_layer){weights->shape[0], weights->shape[1], r->values + weights->offset,
                             r->values + find_tensor(r, owner, layer, ".bias")->offset};
}

/* Finite differences spend their time here, and the sanitizers would make that tenfold. */
__attribute__((no_sanitize("address", "undefined"), noinline, unused)) static void
reference_linear(reference_layer layer, const double *x, double *y) {
    memcpy(y, layer.bias, (size_t)layer.outputs * sizeof *y);
    for (int i = 0; i < layer.inputs; i++)
        for (int j = 0; j < layer.outputs; j++)
            y[j] += x[i] * layer.weights[i * layer.outputs + j];
}

static inline void reference_mlp(const reference *r, const char *owner, int layers, halo_activation activation,
                                 const double *x, double *y) {
    double hidden[HALO_MLP_MAX_LAYERS][REFERENCE_WIDEST] = {{0}};
    for (int i = 0; i < layers; i++) {
        const reference_layer layer = find_layer(r, owner, (char[]){(char)('0' + i), 0});
        double *to = i == layers - 1 ? y : hidden[i];
        reference_linear(layer, x, to);
        for (int j = 0; to != y && j < layer.outputs; j++)
            to[j] = activation == HALO_TANH ? tanh(to[j]) : fmax(to[j], 0);
        x = to;
    }
}

static inline void reference_normalise(reference_layer layer, const double *x, double *y) {
    double mean = 0, variance = 0;
    for (int j = 0; j < 64; j++)
        mean += x[j] / 64;
    for (int j = 0; j < 64; j++)
        variance += (x[j] - mean) * (x[j] - mean) / 64;
    for (int j = 0; j < 64; j++)
        y[j] = (x[j] - mean) / sqrt(variance + 1e-5) * layer.weights[j] + layer.bias[j];
}

__attribute__((no_sanitize("address", "undefined"), noinline, unused)) static void
reference_attention(int length, int heads, double (*qkv)[192], int query, double *mixed) {
    const int size = 64 / heads;
    for (int first = 0; first < 64; first += size) {
        double sum = 0;
        for (int key = 0; key < length; key++) {
            double score = 0;
            for (int j = first; j < first + size; j++)
                score += qkv[query][j] * qkv[key][64 + j];
            const double weight = exp(score / sqrt(size));
            sum += weight;
            for (int j = first; j < first + size; j++)
                mixed[j] += weight * qkv[key][128 + j];
        }
        for (int j = first; j < first + size; j++)
            mixed[j] /= sum;
    }
}

/* Adds the branch's output to `summary`. Only the dropout masks come from the library. */
static inline void reference_branch(const reference *r, const halo_dade *dade, int branch,
                                    const halo_darrl_input *input, int row, double *summary) {
    const char *owner = branch == 0 ? "net.dade.short" : "net.dade.long";
    const halo_window masks = halo_dade_window(dade, branch, input->histories, input->dropout, row);
    const halo_history history = input->histories[row];
    const double *places = r->values + find_tensor(r, owner, "places", "")->offset;
    const reference_layer embed = find_layer(r, owner, "embed"), norm1 = find_layer(r, owner, "norm1");
    const reference_layer project = find_layer(r, owner, "qkv"), out = find_layer(r, owner, "out");
    const reference_layer norm2 = find_layer(r, owner, "norm2"), up = find_layer(r, owner, "up");
    const reference_layer down = find_layer(r, owner, "down");
    const int length = dade->windows[branch];
    double x[64][64] = {{0}}, qkv[64][192] = {{0}}, normal[64], change[64] = {0}, hidden[128] = {0};
    for (int i = 0; i < length; i++) {
        double token[HALO_DADE_MAX_TOKEN] = {0};
        const int age = length - 1 - i;
        for (int j = 0; age < history.known && j < dade->token_width; j++)
            token[j] = history.newest[j - age * dade->token_width];
        reference_linear(embed, token, x[i]);
        for (int j = 0; j < 64; j++)
            x[i][j] += places[i * 64 + j];
        reference_normalise(norm1, x[i], normal);
        reference_linear(project, normal, qkv[i]);
    }
    for (int i = 0; i < length; i++) {
        double mixed[64] = {0};
        reference_attention(length, dade->heads, qkv, i, mixed);
        reference_linear(out, mixed, change);
        for (int j = 0; j < 64; j++)
            x[i][j] += change[j] * halo_dropout_factor(masks, i, j);
        reference_normalise(norm2, x[i], normal);
        reference_linear(up, normal, hidden);
        for (int j = 0; j < 128; j++)
            hidden[j] = fmax(hidden[j], 0) * halo_dropout_factor(masks, i, 64 + j);
        reference_linear(down, hidden, change);
        for (int j = 0; j < 64; j++)
            summary[j] += (x[i][j] + change[j]) / length;
    }
}

static inline void reference_feature(const reference *r, const darrl_case *c, int row, double *feature) {
    double summary[128] = {0}, *next = summary;
    for (int branch = 0; branch < 2; branch++)
        if (c->network.dade.windows[branch] > 0) {
            reference_branch(r, &c->network.dade, branch, &c->input, row, next);
            next += 64;
        }
    if (next != summary)
        reference_mlp(r, "net.dade.fusion", 2, HALO_RELU, summary, feature);
}

/* `outputs` gets the means and then the value. */
static inline void reference_heads(const reference *r, const darrl_case *c, int row, const double *feature,
                                   double *outputs) {
    const float *input = c->input.rows + (ptrdiff_t)row * c->input.stride;
    double state[REFERENCE_WIDEST] = {0}, trunk[132] = {0};
    for (int j = 0; j < c->network.state_width; j++)
        state[j] = input[j];
    reference_mlp(r, "net.encoder", 2, HALO_RELU, state, trunk);
    int width = 64;
    for (int j = 0; halo_dade_present(&c->network.dade) && j < 64; j++)
        trunk[width++] = feature[j];
    for (int j = 0; j < 4; j++)
        trunk[width++] = input[c->network.state_width + j];
    reference_mlp(r, "net.actor", 3, HALO_RELU, trunk, outputs);
    reference_mlp(r, "net.critic", 3, HALO_RELU, trunk, outputs + c->network.actions);
}

static inline reference darrl_reference(darrl_case *c) {
    reference r = {.values = widen(&c->arena, c->parameters, c->network.parameter_count)};
    halo_darrl_tensors(&c->network, "net", &r.tensors);
    return r;
}

static inline reference mlp_reference(halo_arena *arena, const halo_mlp *mlp, const float *parameters) {
    reference r = {.values = widen(arena, parameters, halo_mlp_parameter_count(mlp))};
    halo_mlp_tensors(mlp, "net", &r.tensors);
    return r;
}

static const halo_mlp mlp_shapes[] = {
    {1, {5, 3}, .activation = HALO_RELU},
    {3, {19, 67, 33, 1}, .activation = HALO_RELU},
    {3, {1, 13, 70, 9}, .activation = HALO_TANH},
    {2, {7, 301, 18}, .activation = HALO_RELU},
};
enum { MLP_SHAPES = sizeof mlp_shapes / sizeof *mlp_shapes };

#endif
