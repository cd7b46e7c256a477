#include "learn/off_policy/collector.h"

#include <string.h>

static void *state_of(const halo_collector *c, size_t copy) { return c->states + copy * c->state_stride; }

static float *observation_of(const halo_collector *c, size_t copy) {
    return c->observations + copy * c->environment->observations;
}

static float *action_at(const halo_collector *c, size_t copy, size_t decision) {
    return c->history + (copy * c->environment->longest + decision) * c->environment->actions;
}

static void release(const halo_collector *c, int copy) {
    if (c->environment->release)
        c->environment->release(c->environment->context, state_of(c, copy));
    memset(state_of(c, copy), 0, c->state_stride);
}

static halo_status start_episode(const halo_collector *c, int copy, halo_message *message) {
    const halo_random random = halo_random_fork(halo_random_fork(c->random, copy), (uint64_t)c->episodes[copy].number);
    release(c, copy);
    return c->environment->reset(c->environment->context, state_of(c, copy), random, observation_of(c, copy), message);
}

halo_status halo_collector_init(halo_collector *collector, const halo_environment *environment, int count,
                                halo_random random, halo_arena *memory, halo_message *message) {
    const size_t stride = (environment->state_size / 64 + 1) * 64, actions = (size_t)count * environment->actions;
    *collector = (halo_collector){environment,
                                  count,
                                  random,
                                  stride,
                                  .states = halo_arena_take(memory, count, stride),
                                  .observations = HALO_TAKE(memory, float, count * environment->observations),
                                  .actions = HALO_TAKE(memory, float, actions),
                                  .history = HALO_TAKE(memory, float, actions * environment->longest),
                                  .episodes = HALO_TAKE(memory, halo_episode_tally, count),
                                  .over = HALO_TAKE(memory, bool, count),
                                  .errors = HALO_TAKE(memory, double, count)};
    if (memory->failed)
        return halo_out_of_memory(message);
    for (int copy = 0; copy < count; copy++)
        HALO_TRY(start_episode(collector, copy, message));
    return HALO_OK;
}

void halo_collector_free(halo_collector *collector) {
    for (int copy = 0; collector->states && copy < collector->count; copy++)
        release(collector, copy);
}

static bool step_copy(const halo_collector *c, int copy, halo_frame_layout at, float *frame) {
    const halo_environment *environment = c->environment;
    halo_episode_tally *episode = &c->episodes[copy];
    float *observation = observation_of(c, copy);
    const size_t observation_size = environment->observations * sizeof(float);
    memcpy(frame, c->actions + (size_t)copy * environment->actions, environment->actions * sizeof(float));
    memcpy(action_at(c, copy, (size_t)episode->length++), frame, environment->actions * sizeof(float));
    memcpy(frame + at.observation, observation, observation_size);
    const halo_feedback feedback = environment->step(environment->context, state_of(c, copy), frame, observation);
    memcpy(frame + at.next, observation, observation_size);
    frame[at.reward] = (float)feedback.reward;
    frame[at.continues] = !feedback.terminated;
    episode->reward += feedback.reward;
    c->errors[copy] += feedback.error;
    c->over[copy] = feedback.terminated || feedback.truncated || episode->length == environment->longest;
    for (int i = 0; i < at.width; i++)
        if (!isfinite(frame[i]))
            return false;
    return true;
}

halo_status halo_collector_step(halo_collector *collector, halo_replay_buffer *replay, halo_message *message) {
    bool finite = true;
#pragma omp parallel for schedule(static) reduction(&& : finite) if (collector->count > 1)
    for (int copy = 0; copy < collector->count; copy++)
        if (!step_copy(collector, copy, replay->layout, halo_replay_buffer_frame(replay, replay->added + copy)))
            finite = false;
    replay->added += collector->count;
    if (!finite)
        return halo_fail(message, "the simulation went non-finite at frame %lld; try a shorter step",
                         (long long)replay->added);
    for (int copy = 0; copy < collector->count; copy++)
        if (collector->over[copy]) {
            halo_episode_tally *episode = &collector->episodes[copy];
            collector->recent[(int64_t)collector->ended++ % HALO_RECENT_EPISODES] = *episode;
            *episode = (halo_episode_tally){.number = episode->number + 1};
            HALO_TRY(start_episode(collector, copy, message));
        }
    return HALO_OK;
}

halo_episode_tally halo_collector_recent(const halo_collector *collector) {
    halo_episode_tally sum = {.number = fmin(collector->ended, HALO_RECENT_EPISODES)};
    for (int i = 0; i < sum.number; i++) {
        sum.length += collector->recent[i].length;
        sum.reward += collector->recent[i].reward;
    }
    return (halo_episode_tally){sum.number, sum.length / sum.number, sum.reward / sum.number};
}

void halo_collector_list(halo_collector *collector, halo_contents *contents) {
    const size_t count = collector->count, tally = sizeof(halo_episode_tally) / sizeof(double);
    const size_t longest = collector->environment->longest, actions = collector->environment->actions;
    const halo_stored_tensor tensors[] = {
        {"training.episodes", HALO_F64, 2, {count, tally}, collector->episodes},
        {"training.episode_actions", HALO_F32, 3, {count, longest, actions}, collector->history},
        {"training.episodes_ended", HALO_F64, 1, {1}, &collector->ended},
        {"training.recent_episodes", HALO_F64, 2, {HALO_RECENT_EPISODES, tally}, collector->recent},
    };
    halo_contents_add(contents, tensors, HALO_COUNT(tensors));
}

halo_status halo_collector_restore(halo_collector *collector, const halo_controller_file *file, halo_message *message) {
    const halo_environment *environment = collector->environment;
    for (int copy = 0; copy < collector->count; copy++) {
        const halo_episode_tally *episode = &collector->episodes[copy];
        if (!halo_is_count(episode->number, INT32_MAX) || !halo_is_count(episode->length, environment->longest - 1))
            return halo_checkpoint_damaged(file, message);
        HALO_TRY(start_episode(collector, copy, message));
        for (int decision = 0; decision < episode->length; decision++)
            environment->step(environment->context, state_of(collector, copy), action_at(collector, copy, decision),
                              observation_of(collector, copy));
    }
    return halo_is_count(collector->ended, UINT32_MAX) ? HALO_OK : halo_checkpoint_damaged(file, message);
}
