/* Potential-based shaping of a reward, from a value network fitted to demonstrations. It leaves the best policy as it
 * was (Ng, Harada and Russell 1999). */
#ifndef HALO_LEARN_OFF_POLICY_POTENTIAL_H
#define HALO_LEARN_OFF_POLICY_POTENTIAL_H

#include "base/arena.h"
#include "halocline/status.h"
#include "layers/mlp.h"
#include "learn/off_policy/replay_buffer.h"

typedef struct {
    double gamma, weight; /* the caller's */
    halo_mlp network;
    float *parameters;
} halo_potential;

/* Fits the network to the frames' discounted returns, and then adds the shaping to their rewards. The frames are
 * episodes end to end, and `last` marks where each stops. One that is cut short is taken to go on at its last reward.
 */
halo_status halo_potential_fit(halo_potential *potential, const halo_replay_buffer *frames, const bool *last,
                               halo_random random, halo_arena *memory, halo_message *message);

double halo_potential_at(const halo_potential *potential, const float *observation);

/* What a step between two potentials adds to the reward. */
static inline double halo_shaping(const halo_potential *potential, double before, double after, bool continues) {
    return potential->weight * ((continues ? potential->gamma * after : 0) - before);
}

#endif
