/* The CUDA back end, as the layers above see it. */
#ifndef HALO_CUDA_BACK_END_H
#define HALO_CUDA_BACK_END_H

#include "learn/adjoint/adjoint.h"
#include "learn/odarrl/curriculum.h"
#include "sim/environments.h"

typedef struct halo_gpu halo_gpu;
typedef struct halo_gpu_simulation halo_gpu_simulation;

/* A failure of the GPU looks to a learner like a gradient that is not finite, and `close` then tells what it was. */
typedef struct {
    /* Refuses a scenario that it cannot fly, then a computer without a GPU. */
    halo_status (*check)(const halo_scenario *scenario, halo_message *message);
    /* Close it whatever the status, unless it is NULL. */
    halo_status (*open)(halo_gpu **gpu, halo_message *message);
    /* Returns the GPU's failure, or else `status`. */
    halo_status (*close)(halo_gpu *gpu, halo_status status, halo_message *message);

    /* Each gives the GPU to one learner. */
    halo_adjoint_device (*adjoint)(halo_gpu *gpu, halo_adjoint *adjoint);
    halo_ppo_device (*ppo)(halo_gpu *gpu);

    /* `count` environments on the routes of `like`, scattered as halo_environments_scatter does. NULL on failure. */
    halo_gpu_simulation *(*simulation)(halo_gpu *gpu, const halo_environments *like, int count, halo_random random);
    /* Steps under halo_timing_policy, and fetches the last step's outcomes of the first `wanted`. */
    void (*simulate)(halo_gpu_simulation *simulation, int steps, int wanted, halo_outcome *outcomes);
} halo_back_end;

/* A build without CUDA has only `check`, which refuses. */
extern const halo_back_end halo_cuda;

#endif
