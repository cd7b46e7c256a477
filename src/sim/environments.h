/* Endless episodes to train on: a batch, a pool of routes, and a stream of episodes for each environment. */
#ifndef HALO_SIM_ENVIRONMENTS_H
#define HALO_SIM_ENVIRONMENTS_H

#include "sim/batch.h"

typedef struct {
    const halo_scenario *scenario;
    int count;
    halo_batch *batch;
    int route_count;
    halo_route *routes;
    halo_random *streams; /* one for each environment; learners may draw from it too */
} halo_environments;

/* `survey_share` of the pool are routes of the kind that users draw. A user's own route is the whole pool. */
halo_status halo_route_pool(const halo_scenario *scenario, double survey_share, halo_random random, halo_arena *memory,
                            halo_route **routes, int *count, halo_message *message);

/* With such a pool. */
halo_status halo_environments_create(halo_environments *environments, const halo_scenario *scenario, int count,
                                     double survey_share, halo_random random, halo_arena *memory,
                                     halo_message *message);

/* Starts an environment's next episode, and describes it in `episode`. */
void halo_environments_restart(halo_environments *environments, int index, halo_episode *episode);

/* Gives an environment a new stream and starts it anywhere along a route. Nothing of its past remains. */
void halo_environments_scatter(halo_environments *environments, int index, halo_random random, halo_episode *episode);

/* How many environments a thread should take at a time: whole blocks, shared evenly, at most `most`. */
int halo_environments_group(int count, int most);

#endif
