/* The most recent frames of experience, to draw minibatches from. */
#ifndef HALO_LEARN_OFF_POLICY_REPLAY_BUFFER_H
#define HALO_LEARN_OFF_POLICY_REPLAY_BUFFER_H

#include <stdint.h>

#include "math/random.h"

/* A frame is [action | observation | next observation | reward | continues]; the last is 0 after a terminal state and
 * otherwise 1. These are the offsets. */
typedef struct {
    int observation, next, reward, continues, width;
} halo_frame_layout;

static inline halo_frame_layout halo_frame_layout_of(int observations, int actions) {
    const int reward = actions + 2 * observations;
    return (halo_frame_layout){actions, actions + observations, reward, reward + 1, reward + 2};
}

typedef struct {
    halo_frame_layout layout;
    int capacity;
    int64_t added;
    float *frames; /* [capacity][layout.width] */
} halo_replay_buffer;

static inline int halo_replay_buffer_size(const halo_replay_buffer *replay) {
    return replay->added < replay->capacity ? (int)replay->added : replay->capacity;
}

/* Where the frame of this number, counted from the first ever added, is kept. */
static inline float *halo_replay_buffer_frame(const halo_replay_buffer *replay, int64_t number) {
    return replay->frames + number % replay->capacity * replay->layout.width;
}

static inline const float *halo_replay_buffer_draw(const halo_replay_buffer *replay, halo_random *random) {
    return halo_replay_buffer_frame(replay, halo_random_below(random, halo_replay_buffer_size(replay)));
}

#endif
