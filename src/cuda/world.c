#include "cuda/world.h"

static size_t samples_of(const halo_route *route) { return (size_t)route->goal + 1 + HALO_ROUTE_TAIL; }

halo_route *halo_gpu_routes(halo_gpu *gpu, const halo_route *routes, int count, const halo_route_sample **table) {
    size_t total = 0;
    for (int i = 0; i < count; i++)
        total += samples_of(&routes[i]);
    halo_route_sample *samples = HALO_GPU_TAKE(gpu, halo_route_sample, total);
    *table = (const halo_route_sample *)samples;
    halo_route *copies = halo_gpu_take_host(gpu, count, sizeof *copies);
    for (int i = 0; copies && i < count; samples += samples_of(&routes[i++])) {
        copies[i] = routes[i];
        copies[i].samples = (const halo_route_sample *)samples;
        halo_gpu_put(gpu, samples, routes[i].samples, samples_of(&routes[i]) * sizeof *samples);
    }
    return halo_gpu_copy(gpu, copies, count * sizeof *copies);
}

halo_slice_job halo_gpu_slices(halo_gpu *gpu, halo_kernel init, const void *setup, int count) {
    enum { TRIAL_BYTES = 1 << 16 }; /* room for a halo_tape, which is written to as soon as it is taken */
    halo_slice_job job = {setup, halo_gpu_take(gpu, 1, TRIAL_BYTES), TRIAL_BYTES, HALO_GPU_TAKE(gpu, size_t, 1)};
    halo_gpu_launch(gpu, init, 1, 1, &job, sizeof job);
    halo_gpu_get(gpu, &job.size, job.needed, sizeof job.size);
    job = (halo_slice_job){setup, halo_gpu_take(gpu, count, job.size), job.size, NULL};
    halo_gpu_launch(gpu, init, count, 1, &job, sizeof job);
    return job;
}

halo_environments halo_gpu_environments(halo_gpu *gpu, const halo_environments *like, int count) {
    halo_gpu_batch batch = {*halo_batch_world(like->batch), .count = count};
    const halo_scenario *scenario = batch.world.scenario = halo_gpu_copy(gpu, like->scenario, sizeof *scenario);
    batch.world.frame.vehicle = &scenario->vehicle;
    halo_route *routes = halo_gpu_routes(gpu, like->routes, like->route_count, &batch.world.samples);
    const halo_batch_kernel *larger = &halo_batch_kernel_float64; /* than a thread's block */
    batch.words = halo_gpu_take(gpu, count, larger->block_size + batch.world.obstacle_count * larger->obstacle_size);
    halo_batch *copy = halo_gpu_copy(gpu, &batch, sizeof batch);
    halo_gpu_slices(gpu, HALO_KERNEL_batch_init, copy, count);
    return (halo_environments){scenario,          count,  copy,
                               like->route_count, routes, HALO_GPU_TAKE(gpu, halo_random, count)};
}
