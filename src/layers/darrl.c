#include "layers/darrl.h"

#include "layers/matrix.h"

halo_darrl halo_darrl_shape(int state_width, int actions, halo_dade dade) {
    const int trunk = HALO_DARRL_CODE + (halo_dade_present(&dade) ? HALO_DADE_FEATURES : 0) + HALO_DARRL_COMMAND;
    halo_darrl network = {
        .state_width = state_width,
        .actions = actions,
        .encoder = {2, {state_width, 128, HALO_DARRL_CODE}, .activation = HALO_RELU},
        .actor = {3, {trunk, 256, 256, actions}, .activation = HALO_RELU},
        .critic = {3, {trunk, 256, 256, 1}, .activation = HALO_RELU},
        .dade = dade,
    };
    network.actor_at = network.encoder_at + halo_mlp_parameter_count(&network.encoder);
    network.critic_at = network.actor_at + halo_mlp_parameter_count(&network.actor);
    network.log_std_at = network.critic_at + halo_mlp_parameter_count(&network.critic);
    network.dade_at = network.log_std_at + (size_t)actions;
    network.parameter_count = network.dade_at + halo_dade_parameter_count(&dade);
    return network;
}

void halo_darrl_initialise(const halo_darrl *network, halo_random random, double feature_gain, float *parameters) {
    halo_mlp_initialise(&network->encoder, halo_random_fork(random, 0), 1, parameters + network->encoder_at);
    halo_mlp_initialise(&network->actor, halo_random_fork(random, 1), 0.01, parameters + network->actor_at);
    halo_mlp_initialise(&network->critic, halo_random_fork(random, 2), 1, parameters + network->critic_at);
    memset(parameters + network->log_std_at, 0, (size_t)network->actions * sizeof *parameters);
    halo_dade_initialise(&network->dade, halo_random_fork(random, 3), feature_gain, parameters + network->dade_at);
}

size_t halo_darrl_prepared_floats(const halo_darrl *network) { return halo_dade_prepared_floats(&network->dade); }

void halo_darrl_prepare(const halo_darrl *network, const float *parameters, float *prepared) {
    halo_dade_prepare(&network->dade, parameters + network->dade_at, prepared);
}

int halo_darrl_trunk_stride(const halo_darrl *network) { return halo_row_stride(network->actor.widths[0]); }

static void find_features(const halo_darrl *network, const float *prepared, int rows, const halo_darrl_input *input,
                          const halo_darrl_output *output, const halo_darrl_tape *tape) {
    const int stride = halo_darrl_trunk_stride(network);
    float *features = tape->trunk + HALO_DARRL_CODE;
    if (input->features)
        halo_copy_rows(rows, HALO_DADE_FEATURES, input->features, HALO_DADE_FEATURES, features, stride);
    else
        halo_dade_forward(&network->dade, prepared, rows, input->histories, input->dropout, features, stride,
                          &tape->dade);
    if (output->features)
        halo_copy_rows(rows, HALO_DADE_FEATURES, features, stride, output->features, HALO_DADE_FEATURES);
}

void halo_darrl_record(const halo_darrl *network, const float *parameters, const float *prepared, int rows,
                       const halo_darrl_input *input, const halo_darrl_output *output, const halo_darrl_tape *tape) {
    const int stride = halo_darrl_trunk_stride(network);
    if (halo_dade_present(&network->dade))
        find_features(network, prepared, rows, input, output, tape);
    if (!output->means && !output->values)
        return;
    halo_mlp_forward(&network->encoder, parameters + network->encoder_at, rows, input->rows, input->stride, tape->trunk,
                     stride, tape->encoder);
    halo_copy_rows(rows, HALO_DARRL_COMMAND, input->rows + network->state_width, input->stride,
                   tape->trunk + network->actor.widths[0] - HALO_DARRL_COMMAND, stride);
    if (output->means)
        halo_mlp_forward(&network->actor, parameters + network->actor_at, rows, tape->trunk, stride, output->means,
                         network->actions, tape->actor);
    if (output->values)
        halo_mlp_forward(&network->critic, parameters + network->critic_at, rows, tape->trunk, stride, output->values,
                         1, tape->critic);
}

/* Nothing need be kept, so the MLPs share the scratch of the largest. Returns the floats used. */
static size_t lay_out(const halo_darrl *network, int rows, float *scratch, halo_darrl_tape *tape) {
    size_t used = 0;
    tape->trunk = halo_carve(scratch, &used, (size_t)rows * (size_t)halo_darrl_trunk_stride(network));
    tape->encoder = tape->actor = tape->critic =
        halo_carve(scratch, &used, halo_mlp_scratch_floats(&network->actor, rows));
    float *dade = halo_carve(scratch, &used, halo_dade_tape_in(&network->dade, rows, false, NULL).floats);
    tape->dade = halo_dade_tape_in(&network->dade, rows, false, dade);
    return used;
}

size_t halo_darrl_scratch_floats(const halo_darrl *network, int rows) {
    halo_darrl_tape tape;
    return lay_out(network, rows, NULL, &tape);
}

void halo_darrl_forward(const halo_darrl *network, const float *parameters, const float *prepared, int rows,
                        const halo_darrl_input *input, const halo_darrl_output *output, float *scratch) {
    halo_darrl_tape tape;
    lay_out(network, rows, scratch, &tape);
    halo_darrl_record(network, parameters, prepared, rows, input, output, &tape);
}
