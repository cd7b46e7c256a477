/* Steps the copies of an environment, restarts those that end, and keeps what happened in a replay buffer. */
#ifndef HALO_LEARN_OFF_POLICY_COLLECTOR_H
#define HALO_LEARN_OFF_POLICY_COLLECTOR_H

#include "base/arena.h"
#include "learn/checkpoint.h"
#include "learn/off_policy/environment.h"
#include "learn/off_policy/replay_buffer.h"

enum { HALO_RECENT_EPISODES = 100 };

/* Whole numbers are doubles, as a checkpoint holds them. */
typedef struct {
    double number, length, reward;
} halo_episode_tally;

typedef struct {
    const halo_environment *environment;
    int count;
    halo_random random;
    size_t state_stride;
    char *states;
    float *observations;          /* [count][observations]: where each copy stands */
    float *actions;               /* [count][actions]: the caller's to fill before a step */
    float *history;               /* [count][longest][actions], of the episodes under way */
    halo_episode_tally *episodes; /* [count] */
    bool *over;                   /* [count]: the last step ended the episode */
    double *errors;               /* [count]: summed over steps, until the caller zeroes them */
    double ended;
    halo_episode_tally recent[HALO_RECENT_EPISODES];
} halo_collector;

/* Free it whatever the status, and before `memory`. */
halo_status halo_collector_init(halo_collector *collector, const halo_environment *environment, int count,
                                halo_random random, halo_arena *memory, halo_message *message);
void halo_collector_free(halo_collector *collector);

/* Adds a frame for each copy. Fails if one is not finite. */
halo_status halo_collector_step(halo_collector *collector, halo_replay_buffer *replay, halo_message *message);
/* The means over the last HALO_RECENT_EPISODES that ended; NaN before the first. */
halo_episode_tally halo_collector_recent(const halo_collector *collector);

/* What a checkpoint holds. After reading it from `file`, restore: that flies the episodes under way again. */
void halo_collector_list(halo_collector *collector, halo_contents *contents);
halo_status halo_collector_restore(halo_collector *collector, const halo_controller_file *file, halo_message *message);

#endif
