#include "sim/episode.h"

#include "math/vector.h"
#include "sim/planner/planner.h"

halo_random halo_stream_random(const halo_scenario *scenario, halo_stream stream) {
    return halo_random_fork(halo_random_seed((uint64_t)scenario->seed), stream);
}

halo_status halo_episode_route(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                               halo_message *message) {
    *route = scenario->drawn;
    if (route->samples)
        return HALO_OK;
    return halo_plan_random(scenario, halo_random_fork(random, HALO_DRAW_ROUTE), memory, route, message);
}

static vec3 sample_position(const halo_route *route, int32_t index) {
    const int32_t *sample = route->samples[index];
    return add_scaled3(splat3(route->origin), 1 / HALO_ROUTE_METRE, (vec3){sample[0], sample[1], sample[2]});
}

/* The first sample that is `distance` along the route from another, or else the goal. */
static int32_t sample_after(const halo_route *route, int32_t index, double distance) {
    for (; index < route->goal && distance > 0; index++)
        distance -= norm3(sub3(sample_position(route, index + 1), sample_position(route, index)));
    return index;
}

static int32_t nearest_sample(const halo_route *route, vec3 point) {
    int32_t nearest = 0;
    double least = INFINITY;
    for (int32_t index = 0; index <= route->goal; index++) {
        const vec3 apart = sub3(sample_position(route, index), point);
        if (dot3(apart, apart) < least) {
            least = dot3(apart, apart);
            nearest = index;
        }
    }
    return nearest;
}

static void add_obstacle(const halo_scenario *scenario, halo_sphere sphere, int32_t abreast, halo_episode *episode) {
    const double corridor = sphere.radius + scenario->vehicle.radius + scenario->reward.safe_clearance;
    const double aside = norm3(sub3(sample_position(episode->route, abreast), splat3(sphere.center)));
    episode->obstacles[episode->obstacle_count++] = (halo_obstacle){
        .sphere = sphere,
        .abreast = abreast,
        .passed = sample_after(episode->route, abreast,
                               sphere.radius + scenario->reward.safe_clearance + scenario->reward.pass_margin),
        .in_the_way = aside < corridor,
    };
}

/* Whether the route keeps one pace for `distance` on each side of a sample. It slows for corners, stops and its end. */
static bool is_steady(const halo_route *route, int32_t index, double distance) {
    double least = INFINITY, most = 0;
    for (int direction = -1; direction <= 1; direction += 2) {
        double covered = 0;
        for (int32_t i = index; covered < distance && i >= 0 && i < route->goal; i += direction) {
            const double chord = norm3(sub3(sample_position(route, i + 1), sample_position(route, i)));
            least = lesser(least, chord);
            most = greater(most, chord);
            if (least <= 0.7 * most)
                return false;
            covered += chord;
        }
    }
    return most > 0;
}

/* A sphere on a corner or a stop would cover a point that the vehicle must reach, so it slides to the nearest stretch
 * that has neither. Random routes have none, and their spheres stay where they are. */
static int32_t clear_of_corners(const halo_scenario *scenario, const halo_route *route, int32_t index) {
    enum { STRIDE = 8, TRIES = 100 };
    const double room = scenario->obstacles.radius + scenario->vehicle.radius + 1;
    if (is_steady(route, index, room))
        return index;
    for (int i = 1; i < TRIES; i++) {
        const int32_t moved = index + (i % 2 ? 1 : -1) * ((i + 1) / 2) * STRIDE; /* ahead and behind by turns */
        if (moved < 0 || moved > route->goal)
            continue;
        const double from_start = norm3(sub3(sample_position(route, moved), splat3(route->origin)));
        if (from_start > 2 * room && is_steady(route, moved, room))
            return moved;
    }
    return index;
}

static void place_obstacles(const halo_scenario *scenario, halo_random random, halo_episode *episode) {
    const halo_obstacle_settings *settings = &scenario->obstacles;
    const halo_route *route = episode->route;
    episode->obstacle_count = 0;
    for (int i = 0; i < settings->at_count; i++) {
        const int32_t abreast =
            clear_of_corners(scenario, route, sample_after(route, 0, settings->at[i] * route->length));
        halo_sphere sphere = {.radius = settings->radius};
        get_lane3(sample_position(route, abreast), 0, sphere.center);
        for (int axis = 0; axis < 2; axis++)
            sphere.center[axis] += halo_random_uniform(&random, -settings->jitter, settings->jitter);
        add_obstacle(scenario, sphere, abreast, episode);
    }
    for (int i = 0; i < settings->sphere_count; i++)
        add_obstacle(scenario, settings->spheres[i], nearest_sample(route, splat3(settings->spheres[i].center)),
                     episode);
}

void halo_episode_draw(const halo_scenario *scenario, halo_random random, const halo_route *route,
                       halo_episode *episode) {
    episode->route = route;
    episode->start = 0;
    episode->under_way = false;
    episode->step_limit =
        (int32_t)fmin(ceil(halo_scenario_time_limit(scenario, route) / scenario->step - 1e-9), INT32_MAX);
    halo_conditions_draw(scenario, random, -1, false, &episode->conditions);
    place_obstacles(scenario, halo_random_fork(random, HALO_DRAW_OBSTACLES), episode);
}

static bool is_clear(const halo_scenario *scenario, const halo_episode *episode, int32_t index) {
    const double room = 2; /* m, in which to begin a detour */
    for (int i = 0; i < episode->obstacle_count; i++) {
        const halo_sphere *sphere = &episode->obstacles[i].sphere;
        const double distance = norm3(sub3(sample_position(episode->route, index), splat3(sphere->center)));
        if (distance < sphere->radius + scenario->vehicle.radius + room)
            return false;
    }
    return true;
}

void halo_episode_start_anywhere(const halo_scenario *scenario, halo_random random, halo_episode *episode) {
    halo_random start = halo_random_fork(random, HALO_DRAW_START);
    episode->start = halo_random_below(&start, episode->route->goal);
    while (episode->start > 0 && !is_clear(scenario, episode, episode->start))
        episode->start--;
    episode->under_way = true;
}
