#include "sim/environments.h"

#include "base/status.h"
#include "sim/planner/planner.h"

#include <omp.h>

enum { POOL_ROUTES = 512, POOL_METRES = 200000 };

static int pool_size(const halo_scenario *scenario) {
    if (scenario->drawn.samples)
        return 1;
    return (int)fmax(4, fmin(POOL_ROUTES, POOL_METRES / scenario->route.length));
}

halo_status halo_route_pool(const halo_scenario *scenario, double survey_share, halo_random random, halo_arena *memory,
                            halo_route **routes, int *count, halo_message *message) {
    *count = pool_size(scenario);
    if (!(*routes = HALO_TAKE(memory, halo_route, *count)))
        return halo_out_of_memory(message);
    for (int i = 0; i < *count; i++) {
        const halo_random drawn = halo_random_fork(random, i);
        if (!scenario->drawn.samples && i < survey_share * *count)
            HALO_TRY(halo_plan_survey(scenario, drawn, memory, *routes + i, message));
        else
            HALO_TRY(halo_episode_route(scenario, drawn, memory, *routes + i, message));
    }
    return HALO_OK;
}

halo_status halo_environments_create(halo_environments *environments, const halo_scenario *scenario, int count,
                                     double survey_share, halo_random random, halo_arena *memory,
                                     halo_message *message) {
    halo_route *routes;
    int route_count;
    HALO_TRY(halo_route_pool(scenario, survey_share, random, memory, &routes, &route_count, message));
    *environments = (halo_environments){
        .scenario = scenario,
        .count = count,
        .batch = halo_batch_create(scenario, count, routes, route_count, memory),
        .route_count = route_count,
        .routes = routes,
        .streams = HALO_TAKE(memory, halo_random, count),
    };
    return environments->batch && environments->streams ? HALO_OK : halo_out_of_memory(message);
}

static halo_random draw_episode(halo_environments *environments, int index, halo_episode *episode) {
    halo_random *stream = &environments->streams[index];
    const halo_route *route = &environments->routes[halo_random_below(stream, environments->route_count)];
    const halo_random random = {halo_random_bits(stream)};
    halo_episode_draw(environments->scenario, random, route, episode);
    return random;
}

void halo_environments_restart(halo_environments *environments, int index, halo_episode *episode) {
    draw_episode(environments, index, episode);
    halo_batch_start(environments->batch, index, episode);
}

void halo_environments_scatter(halo_environments *environments, int index, halo_random random, halo_episode *episode) {
    environments->streams[index] = halo_random_fork(random, index);
    halo_episode_start_anywhere(environments->scenario, draw_episode(environments, index, episode), episode);
    halo_batch_start(environments->batch, index, episode);
}

int halo_environments_group(int count, int most) {
    const int threads = omp_get_max_threads(), even = halo_batch_padded((count + threads - 1) / threads);
    return even < most ? even : most;
}
