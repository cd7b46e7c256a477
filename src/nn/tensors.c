#include "nn/tensors.h"

#include <stdio.h>

#include "layers/dade_layout.h"

/* A vector has no rows. */
static void add(halo_tensors *tensors, const char *prefix, const char *part, const char *kind, size_t offset, int rows,
                int columns) {
    halo_tensor *tensor = &tensors->items[tensors->count++];
    *tensor = rows > 0 ? (halo_tensor){.offset = offset, .rank = 2, .shape = {rows, columns}}
                       : (halo_tensor){.offset = offset, .rank = 1, .shape = {columns, 1}};
    snprintf(tensor->name, sizeof tensor->name, "%.24s.%.15s%.23s", prefix, part, kind);
}

static void add_mlp(halo_tensors *tensors, const char *prefix, const char *name, const halo_mlp *mlp, size_t offset) {
    for (int layer = 0; layer < mlp->layers; layer++) {
        const int inputs = mlp->widths[layer], outputs = mlp->widths[layer + 1];
        char part[32];
        snprintf(part, sizeof part, "%s%d.", name, layer);
        add(tensors, prefix, part, "weight", offset + halo_mlp_layer_offset(mlp, layer), inputs, outputs);
        add(tensors, prefix, part, "bias", offset + halo_mlp_layer_offset(mlp, layer + 1) - (size_t)outputs, 0,
            outputs);
    }
}

void halo_mlp_tensors(const halo_mlp *mlp, const char *prefix, halo_tensors *tensors) {
    tensors->count = 0;
    add_mlp(tensors, prefix, "", mlp, 0);
}

static void add_dade(halo_tensors *tensors, const char *prefix, const halo_dade *dade, size_t offset) {
    static const char *const branches[HALO_DADE_BRANCHES] = {"dade.short.", "dade.long."};
    const halo_dade_layout layout = halo_dade_layout_of(dade);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        const halo_branch_layout *at = &layout.branches[branch];
        const struct {
            const char *name;
            size_t at;
            int rows, columns;
        } parts[] = {
            {"embed.weight", at->embed, dade->token_width, ENCODER_WIDTH},
            {"embed.bias", at->embed_bias, 0, ENCODER_WIDTH},
            {"places", at->places, dade->windows[branch], ENCODER_WIDTH},
            {"norm1.weight", at->qkv.gain, 0, ENCODER_WIDTH},
            {"norm1.bias", at->qkv.shift, 0, ENCODER_WIDTH},
            {"qkv.weight", at->qkv.weights, ENCODER_WIDTH, ENCODER_QKV},
            {"qkv.bias", at->qkv.bias, 0, ENCODER_QKV},
            {"out.weight", at->out, ENCODER_WIDTH, ENCODER_WIDTH},
            {"out.bias", at->out_bias, 0, ENCODER_WIDTH},
            {"norm2.weight", at->up.gain, 0, ENCODER_WIDTH},
            {"norm2.bias", at->up.shift, 0, ENCODER_WIDTH},
            {"up.weight", at->up.weights, ENCODER_WIDTH, ENCODER_HIDDEN},
            {"up.bias", at->up.bias, 0, ENCODER_HIDDEN},
            {"down.weight", at->down, ENCODER_HIDDEN, ENCODER_WIDTH},
            {"down.bias", at->down_bias, 0, ENCODER_WIDTH},
        };
        for (size_t i = 0; dade->windows[branch] > 0 && i < sizeof parts / sizeof *parts; i++)
            add(tensors, prefix, branches[branch], parts[i].name, offset + parts[i].at, parts[i].rows,
                parts[i].columns);
    }
    add_mlp(tensors, prefix, "dade.fusion.", &layout.fusion, offset + layout.fusion_at);
}

void halo_darrl_tensors(const halo_darrl *network, const char *prefix, halo_tensors *tensors) {
    tensors->count = 0;
    add_mlp(tensors, prefix, "encoder.", &network->encoder, network->encoder_at);
    add_mlp(tensors, prefix, "actor.", &network->actor, network->actor_at);
    add_mlp(tensors, prefix, "critic.", &network->critic, network->critic_at);
    add(tensors, prefix, "", "log_std", network->log_std_at, 0, network->actions);
    if (halo_dade_present(&network->dade))
        add_dade(tensors, prefix, &network->dade, network->dade_at);
}
