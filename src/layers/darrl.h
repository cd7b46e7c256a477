/* The residual actor and critic of ODARRL's second stage. Both read the encoded state, DADE's feature and the guidance
 * command, in that order. */
#ifndef HALO_LAYERS_DARRL_H
#define HALO_LAYERS_DARRL_H

#include "layers/dade.h"

enum { HALO_DARRL_CODE = 64, HALO_DARRL_COMMAND = 4 };

/* Made by halo_darrl_shape. */
typedef struct {
    int state_width, actions;
    halo_mlp encoder, actor, critic;
    halo_dade dade;
    /* Offsets in the flat parameters. DADE's come last: they are [dade_at, parameter_count). */
    size_t encoder_at, actor_at, critic_at, log_std_at, dade_at, parameter_count;
} halo_darrl;

/* Arrays with an entry for each sample. With DADE, give `histories` or else `features`. */
typedef struct {
    const float *rows; /* [state | command] */
    int stride;
    const halo_history *histories;
    const halo_random *dropout; /* NULL for none */
    const float *features;      /* [HALO_DADE_FEATURES] kept from an earlier pass; if given, DADE is not run */
} halo_darrl_input;

typedef struct {
    float *means;    /* [rows][actions]; NULL skips the actor */
    float *values;   /* [rows]; NULL skips the critic */
    float *features; /* [rows][HALO_DADE_FEATURES], or NULL; not written without DADE */
} halo_darrl_output;

/* Windows of 0 leave DADE out. */
halo_darrl halo_darrl_shape(int state_width, int actions, halo_dade dade);
static inline void halo_darrl_use_bfloat16(halo_darrl *network, bool use) {
    network->encoder.bfloat16 = network->actor.bfloat16 = network->critic.bfloat16 = network->dade.bfloat16 = use;
}
/* `feature_gain` scales DADE's last layer: 0 starts its feature at zero. log_std starts at zero. */
void halo_darrl_initialise(const halo_darrl *network, halo_random random, double feature_gain, float *parameters);

/* Zero without DADE. */
size_t halo_darrl_prepared_floats(const halo_darrl *network);
/* Call whenever DADE's parameters change. Threads may share the result. */
void halo_darrl_prepare(const halo_darrl *network, const float *parameters, float *prepared);

size_t halo_darrl_scratch_floats(const halo_darrl *network, int rows);
/* One thread. A row's results are bit-identical whatever other rows share the call, and to those seen in training. */
void halo_darrl_forward(const halo_darrl *network, const float *parameters, const float *prepared, int rows,
                        const halo_darrl_input *input, const halo_darrl_output *output, float *scratch);

/* For training: the forward pass, leaving its activations where the caller says. */
typedef struct {
    float *trunk;                    /* the heads' input; its rows are halo_darrl_trunk_stride apart */
    float *encoder, *actor, *critic; /* each MLP's scratch */
    halo_dade_tape dade;
} halo_darrl_tape;

int halo_darrl_trunk_stride(const halo_darrl *network);
void halo_darrl_record(const halo_darrl *network, const float *parameters, const float *prepared, int rows,
                       const halo_darrl_input *input, const halo_darrl_output *output, const halo_darrl_tape *tape);

#endif
