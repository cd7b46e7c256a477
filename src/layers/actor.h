/* A deterministic policy as SAC and DDPG leave it: an MLP whose outputs pass through tanh. */
#ifndef HALO_LAYERS_ACTOR_H
#define HALO_LAYERS_ACTOR_H

#include "layers/matrix.h"
#include "layers/mlp.h"

typedef struct {
    halo_mlp mlp;
    float *parameters;
} halo_actor;

static inline size_t halo_actor_scratch_floats(const halo_actor *actor, int rows) {
    return halo_mlp_scratch_floats(&actor->mlp, rows);
}

/* From [rows][observations] to [rows][actions], each in [-1, 1]. */
static inline void halo_actor_act(const halo_actor *actor, int rows, const float *observations, float *actions,
                                  float *scratch) {
    const int inputs = actor->mlp.widths[0], outputs = actor->mlp.widths[actor->mlp.layers];
    halo_mlp_forward(&actor->mlp, actor->parameters, rows, observations, inputs, actions, outputs, scratch);
    halo_tanh(actions, rows * outputs);
}

#endif
