/* Copies of what the simulator reads, in the GPU's memory. A scenario is copied as it is: no kernel follows its
 * pointers. */
#ifndef HALO_CUDA_WORLD_H
#define HALO_CUDA_WORLD_H

#include "cuda/gpu.h"

/* `table` gets their samples, which lie end to end. */
halo_route *halo_gpu_routes(halo_gpu *gpu, const halo_route *routes, int count, const halo_route_sample **table);
/* Runs batch_init or tape_init for `count` environments, each in as much memory as it asks for. */
halo_slice_job halo_gpu_slices(halo_gpu *gpu, halo_kernel init, const void *setup, int count);
/* `count` environments with the scenario and routes of `like`. */
halo_environments halo_gpu_environments(halo_gpu *gpu, const halo_environments *like, int count);

#endif
