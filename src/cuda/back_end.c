#include "base/status.h"
#include "cuda/learners.h"
#include "cuda/world.h"

static halo_status check(const halo_scenario *scenario, halo_message *message) {
    if (scenario->disturbance_count > 0)
        return halo_refuse(message,
                           "--device cuda cannot evaluate the expressions of `disturbances`; use --device cpu");
    if (scenario->precision == HALO_FLOAT64)
        return halo_refuse(message, "--device cuda simulates in float32; set precision=float32, or use --device cpu");
    return halo_gpu_find(message);
}

struct halo_gpu_simulation {
    halo_gpu *gpu;
    halo_simulation_job job;
    halo_recording burst;
};

enum { BURST = 10 }; /* steps in a graph */

static halo_gpu_simulation *simulation(halo_gpu *gpu, const halo_environments *like, int count, halo_random random) {
    halo_gpu_simulation *s = halo_gpu_take_host(gpu, 1, sizeof *s);
    if (!s)
        return NULL;
    s->gpu = gpu;
    s->job =
        (halo_simulation_job){halo_gpu_environments(gpu, like, count), HALO_GPU_TAKE(gpu, halo_outcome, count), random};
    HALO_LAUNCH(gpu, scatter, count, 1, &s->job);
    return s;
}

static void step(const halo_gpu_simulation *s) { HALO_LAUNCH(s->gpu, simulate, s->job.environments.count, 1, &s->job); }

static void burst(void *s) {
    for (int i = 0; i < BURST; i++)
        step(s);
}

static void simulate(halo_gpu_simulation *s, int steps, int wanted, halo_outcome *outcomes) {
    for (int i = 0; i < steps / BURST; i++)
        halo_gpu_repeat(s->gpu, &s->burst, burst, s);
    for (int i = 0; i < steps % BURST; i++)
        step(s);
    halo_gpu_get(s->gpu, outcomes, s->job.outcomes, wanted * sizeof *outcomes);
}

const halo_back_end halo_cuda = {check,        halo_gpu_open, halo_gpu_close, halo_gpu_adjoint,
                                 halo_gpu_ppo, simulation,    simulate};
