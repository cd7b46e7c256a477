#include "sim/batch.h"

#include "sim/batch_kernel.h"

#include <string.h>

struct halo_batch {
    halo_world world;
    const halo_batch_kernel *kernel;
    const halo_route *routes;
    int32_t *first_samples; /* of each route, in world.samples */
    char *blocks;
    size_t block_size;
};

static const halo_batch_kernel *kernel_for(const halo_scenario *scenario) {
    return scenario->precision == HALO_FLOAT64 ? &halo_batch_kernel_float64 : HALO_ISA_CHOOSE(halo_batch_kernel);
}

int halo_batch_lanes(const halo_scenario *scenario) { return kernel_for(scenario)->lanes; }

static size_t sample_count(const halo_route *route) { return (size_t)route->goal + 1 + HALO_ROUTE_TAIL; }

/* Lanes index one table of samples. A single route is its own table. */
static const halo_route_sample *join_routes(halo_batch *batch, int route_count, halo_arena *memory) {
    if (route_count == 1)
        return batch->routes[0].samples;
    size_t total = 0;
    for (int i = 0; i < route_count; i++) {
        batch->first_samples[i] = (int32_t)total;
        total += sample_count(&batch->routes[i]);
        if (total > INT32_MAX)
            return NULL;
    }
    halo_route_sample *table = HALO_TAKE(memory, halo_route_sample, total);
    for (int i = 0; table && i < route_count; i++)
        memcpy(table + batch->first_samples[i], batch->routes[i].samples,
               sample_count(&batch->routes[i]) * sizeof *table);
    return (const halo_route_sample *)table;
}

static void *block_of(const halo_batch *batch, int environment) {
    return batch->blocks + environment / batch->kernel->lanes * batch->block_size;
}

halo_batch *halo_batch_create(const halo_scenario *scenario, int count, const halo_route *routes, int route_count,
                              halo_arena *memory) {
    halo_batch *batch = HALO_TAKE(memory, halo_batch, 1);
    if (!batch)
        return NULL;
    halo_world *world = &batch->world;
    *world = (halo_world){
        .scenario = scenario,
        .observer = {scenario->vehicle.thruster_count, scenario->cruise, scenario->vehicle.radius,
                     scenario->obstacles.range},
        .period = routes[0].period,
        .obstacle_count = halo_scenario_spheres(scenario),
    };
    memcpy(world->origin, routes[0].origin, sizeof world->origin);
    halo_conditions_frame(scenario, &world->frame);

    const halo_batch_kernel *kernel = batch->kernel = kernel_for(scenario);
    batch->routes = routes;
    batch->first_samples = HALO_TAKE(memory, int32_t, route_count);
    batch->block_size = kernel->block_size + world->obstacle_count * kernel->obstacle_size;
    batch->blocks = halo_arena_take(memory, (count + kernel->lanes - 1) / kernel->lanes, batch->block_size);
    for (int first = 0; first < count && !memory->failed; first += kernel->lanes)
        kernel->init(world, block_of(batch, first), memory);
    if (memory->failed)
        return NULL;
    world->samples = join_routes(batch, route_count, memory);
    return world->samples ? batch : NULL;
}

void halo_batch_start(halo_batch *batch, int environment, const halo_episode *episode) {
    const halo_scenario *scenario = batch->world.scenario;
    halo_hull hull;
    halo_conditions_hull(scenario, &episode->conditions, &hull);
    batch->kernel->start(&batch->world, block_of(batch, environment), environment % batch->kernel->lanes, episode,
                         batch->first_samples[episode->route - batch->routes], &hull);
}

void halo_batch_drift(halo_batch *batch, int environment, const double drift[3]) {
    batch->kernel->drift(block_of(batch, environment), environment % batch->kernel->lanes, drift);
}

void halo_batch_step(halo_batch *batch, int first, int count, const float *commands, int steps,
                     halo_outcome *outcomes) {
    const size_t width = batch->world.observer.thrusters;
    for (int i = 0; i < count; i += batch->kernel->lanes)
        batch->kernel->step(&batch->world, block_of(batch, first + i), commands + i * width, steps, outcomes + i);
}

void halo_batch_step_exact(halo_batch *batch, int first, int count, const double *commands, halo_outcome *outcomes) {
    for (int i = 0; i < count; i += batch->kernel->lanes)
        batch->kernel->step_exact(&batch->world, block_of(batch, first + i), commands + (size_t)i * HALO_MAX_THRUSTERS,
                                  outcomes + i);
}

void halo_batch_observe(const halo_batch *batch, int first, int count, float *rows) {
    const size_t width = halo_observation_width(batch->world.observer.thrusters);
    for (int i = 0; i < count; i += batch->kernel->lanes)
        batch->kernel->observe(&batch->world, block_of(batch, first + i), rows + i * width);
}

void halo_batch_read(const halo_batch *batch, int first, int count, halo_readout *readouts) {
    for (int i = 0; i < count; i += batch->kernel->lanes)
        batch->kernel->read(&batch->world, block_of(batch, first + i), readouts + i);
}

const halo_world *halo_batch_world(const halo_batch *batch) { return &batch->world; }

void halo_batch_add_sensors(halo_batch *batch, int count, halo_arena *memory) {
    for (int first = 0; first < count; first += batch->kernel->lanes)
        batch->kernel->add_sensors(block_of(batch, first), memory);
}

void halo_batch_start_sensors(halo_batch *batch, int environment, halo_random random) {
    const double *bias_deg = batch->world.scenario->sensors.heading_bias_deg;
    const double bias = halo_random_uniform(&random, bias_deg[0], bias_deg[1]) * HALO_PI / 180;
    batch->kernel->start_sensors(&batch->world, block_of(batch, environment), environment % batch->kernel->lanes,
                                 halo_random_below(&random, INT32_MAX), bias);
}

void halo_batch_read_sensors(const halo_batch *batch, int environment, halo_measurement *measurement) {
    batch->kernel->read_sensors(&batch->world, block_of(batch, environment), environment % batch->kernel->lanes,
                                measurement);
}
