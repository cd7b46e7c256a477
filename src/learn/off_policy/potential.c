#include "learn/off_policy/potential.h"

#include "base/status.h"
#include "nn/adam.h"
#include "nn/mlp_trainer.h"

#include <math.h>

enum { UNITS = 64, MINIBATCH = 128, STEPS = 2000 };

static const double peak_rate = 3e-3;

typedef struct {
    const float *returns;
    int samples[MINIBATCH];
} fitting;

double halo_potential_at(const halo_potential *potential, const float *observation) {
    float value, scratch[4 * UNITS];
    halo_mlp_forward(&potential->network, potential->parameters, 1, observation, potential->network.widths[0], &value,
                     1, scratch);
    return value;
}

static void find_returns(const halo_replay_buffer *frames, const bool *last, double gamma, float *returns) {
    const halo_frame_layout at = frames->layout;
    double later = 0;
    for (int i = halo_replay_buffer_size(frames) - 1; i >= 0; i--) {
        const float *frame = halo_replay_buffer_frame(frames, i);
        if (last[i])
            later = frame[at.continues] * frame[at.reward] / (1 - gamma);
        later = frame[at.reward] + gamma * later;
        returns[i] = (float)later;
    }
}

static void squared_error(void *context, halo_shard shard, const float *outputs, float *d_outputs) {
    const fitting *f = context;
    for (int i = 0; i < shard.count; i++)
        d_outputs[i] = 2 * (outputs[i] - f->returns[f->samples[shard.first + i]]) / MINIBATCH;
}

static bool regress(halo_potential *potential, const halo_replay_buffer *frames, const float *returns,
                    halo_random random, float *gradient) {
    halo_mlp_trainer *trainer = halo_mlp_trainer_create(&potential->network, MINIBATCH);
    halo_adam adam;
    const bool ready = halo_adam_init(&adam, 0, halo_mlp_parameter_count(&potential->network), 0) && trainer;
    fitting f = {.returns = returns};
    const halo_mlp_minibatch batch = {
        MINIBATCH, f.samples, frames->frames + frames->layout.observation, frames->layout.width, squared_error, &f};
    for (int step = 0; ready && step < STEPS; step++) {
        for (int i = 0; i < MINIBATCH; i++)
            f.samples[i] = halo_random_below(&random, halo_replay_buffer_size(frames));
        halo_mlp_gradient(trainer, potential->parameters, &batch, gradient);
        adam.rate = peak_rate * (STEPS - step) / STEPS;
        halo_adam_step(&adam, 1, potential->parameters, gradient, INFINITY);
    }
    halo_adam_free(&adam);
    halo_mlp_trainer_free(trainer);
    return ready;
}

halo_status halo_potential_fit(halo_potential *potential, const halo_replay_buffer *frames, const bool *last,
                               halo_random random, halo_arena *memory, halo_message *message) {
    const halo_frame_layout at = frames->layout;
    const int count = halo_replay_buffer_size(frames);
    potential->network = (halo_mlp){3, {at.next - at.observation, UNITS, UNITS, 1}, .activation = HALO_TANH};
    const size_t parameters = halo_mlp_parameter_count(&potential->network);
    potential->parameters = HALO_TAKE(memory, float, parameters);
    float *gradient = HALO_TAKE(memory, float, parameters), *returns = HALO_TAKE(memory, float, count);
    if (memory->failed)
        return halo_out_of_memory(message);
    halo_mlp_initialise(&potential->network, halo_random_fork(random, 0), 1, potential->parameters);
    find_returns(frames, last, potential->gamma, returns);
    if (!regress(potential, frames, returns, halo_random_fork(random, 1), gradient))
        return halo_out_of_memory(message);
    for (int i = 0; i < count; i++) {
        float *frame = halo_replay_buffer_frame(frames, i);
        frame[at.reward] += (float)halo_shaping(potential, halo_potential_at(potential, frame + at.observation),
                                                halo_potential_at(potential, frame + at.next), frame[at.continues] > 0);
    }
    return HALO_OK;
}
