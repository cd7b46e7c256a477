/* Steps the copies of an environment, restarts those that end, and keeps what happened in a replay buffer. */
#ifndef HALO_LEARN_COLLECTOR_H
#define HALO_LEARN_COLLECTOR_H

#include "base/arena.h"
#include "learn/checkpoint.h"
#include "learn/environment.h"
#include "learn/replay_buffer.h"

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
    float *observations;                     /* [count][observations]: where each copy stands */
    float *actions;                          /* [count][actions]: the caller's to fill before a step */
    float *history;                          /* [count][longest][actions], of the episodes under way */
    halo_episode_tally *episodes, *finished; /* [count]; the second is of length 0 unless the last step ended one */
    double ended;
    halo_episode_tally recent[HALO_RECENT_EPISODES];
} halo_collector;

/* Starts an episode in each copy. False when out of memory. */
bool halo_collector_init(halo_collector *collector, const halo_environment *environment, int count, halo_random random,
                         halo_arena *memory);
/* Adds a frame for each copy. False if one is not finite. */
bool halo_collector_step(halo_collector *collector, halo_replay_buffer *replay);
/* The means over the last HALO_RECENT_EPISODES that ended; NaN before the first. */
halo_episode_tally halo_collector_recent(const halo_collector *collector);

/* What a checkpoint holds. After reading it, restore: that flies the episodes under way again, and is false if what
 * was read makes no sense. */
void halo_collector_list(halo_collector *collector, halo_contents *contents);
bool halo_collector_restore(halo_collector *collector);

#endif
