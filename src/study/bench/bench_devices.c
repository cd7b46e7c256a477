/* The parts that a GPU can do. */
#include "base/status.h"
#include "cuda/back_end.h"
#include "study/bench/bench_row.h"

#include <string.h>

/* Leaves `gpu` NULL for a part of the CPU's. */
static halo_status open_device(const halo_scenario *scenario, const char *part, halo_gpu **gpu, halo_message *message) {
    *gpu = NULL;
    if (strncmp(part, "cuda", strlen("cuda")) != 0)
        return HALO_OK;
    HALO_TRY(halo_cuda.check(scenario, message));
    return halo_cuda.open(gpu, message);
}

static halo_status close_device(halo_gpu *gpu, halo_status status, halo_message *message) {
    return gpu ? halo_cuda.close(gpu, status, message) : status;
}

static halo_status time_iterations(halo_training *training, halo_rollout *rollout, double *rate,
                                   halo_message *message) {
    const halo_train_settings *train = training->ppo.settings;
    halo_training_begin_stage(training, rollout);
    halo_training_scatter(training, rollout, halo_random_seed(0));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double row[HALO_CURVE_COLUMNS];
        const double began = halo_clock();
        if (!halo_training_iterate(training, rollout, train->learning_rate, halo_random_seed(repeat), row))
            return halo_fail(message, "training went non-finite");
        /* In the first iteration the histories are still short. */
        if (repeat > 0)
            *rate = fmax(*rate, train->environments * train->rollout / (halo_clock() - began));
    }
    return HALO_OK;
}

/* The base policy is not cloned first: its cost does not depend on its weights. */
halo_status halo_time_training(const halo_scenario *scenario, const char *part, halo_arena *memory, double *rate,
                               halo_message *message) {
    halo_training training;
    halo_rollout rollout = {0};
    halo_status status = halo_training_init(&training, scenario, memory, message);
    if (status == HALO_OK) {
        halo_training_add_residual(&training, scenario);
        status = halo_rollout_init(&rollout, scenario, &training.policy, halo_random_seed(0), message);
    }
    halo_gpu *gpu = NULL;
    if (status == HALO_OK)
        status = open_device(scenario, part, &gpu, message);
    if (status == HALO_OK && gpu)
        training.device = halo_cuda.ppo(gpu);
    if (status == HALO_OK)
        status = time_iterations(&training, &rollout, rate, message);
    status = close_device(gpu, status, message);
    halo_arena_free(&rollout.memory);
    halo_ppo_free(&training.ppo);
    return status;
}

static halo_status repeat_windows(halo_adjoint *adjoint, double *rate, halo_message *message) {
    enum { UPDATES = 100 };
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = halo_clock();
        for (int i = 0; i < UPDATES; i++)
            if (!halo_adjoint_update(adjoint, &(halo_window_score){0}))
                return halo_fail(message, "training went non-finite");
        *rate = fmax(*rate, UPDATES * halo_window_frames(&adjoint->window) / (halo_clock() - began));
    }
    return HALO_OK;
}

halo_status halo_time_adjoint(const halo_scenario *scenario, const char *part, halo_arena *memory, double *rate,
                              halo_message *message) {
    (void)memory;
    halo_adjoint adjoint;
    halo_status status = halo_adjoint_init(&adjoint, scenario, message);
    halo_gpu *gpu = NULL;
    if (status == HALO_OK)
        status = open_device(scenario, part, &gpu, message);
    if (status == HALO_OK && gpu)
        adjoint.device = halo_cuda.adjoint(gpu, &adjoint);
    if (status == HALO_OK)
        status = repeat_windows(&adjoint, rate, message);
    status = close_device(gpu, status, message);
    halo_adjoint_free(&adjoint);
    return status;
}

static halo_status time_simulation(const halo_scenario *scenario, const char *part, int count, halo_arena *memory,
                                   double *rate, halo_message *message) {
    halo_environments like;
    const halo_random random = halo_stream_random(scenario, HALO_STREAM_TUNING);
    HALO_TRY(halo_environments_create(&like, scenario, 1, 0, random, memory, message));
    halo_gpu *gpu;
    const halo_status status = open_device(scenario, part, &gpu, message);
    halo_gpu_simulation *simulation = status == HALO_OK ? halo_cuda.simulation(gpu, &like, count, random) : NULL;
    for (int repeat = 0; simulation && repeat <= REPEATS; repeat++) { /* the first records a graph */
        const double began = halo_clock();
        halo_cuda.simulate(simulation, SIM_STEPS, 1, &(halo_outcome){0});
        *rate = fmax(*rate, (double)SIM_STEPS * count / (halo_clock() - began));
    }
    return close_device(gpu, status, message);
}

static halo_status time_thousands(const halo_scenario *scenario, const char *part, halo_arena *memory, double *rate,
                                  halo_message *message) {
    return time_simulation(scenario, part, 4096, memory, rate, message);
}

static halo_status time_a_million(const halo_scenario *scenario, const char *part, halo_arena *memory, double *rate,
                                  halo_message *message) {
    return time_simulation(scenario, part, 1 << 20, memory, rate, message);
}

#define ROUNDED_SHAPE PEER_SHAPE, "train.bfloat16=true"

const halo_bench_row halo_cuda_bench_rows[] = {
    {"cuda-sim",
     "sim_steps_per_s",
     "track steps with observation, reward and resets; 4,096 environments",
     time_thousands,
     "track",
     {NULL}},
    {"cuda-sim-1m", "sim_1m_steps_per_s", "the same; 1,048,576 environments", time_a_million, "track", {NULL}},
    {"cuda-adjoint",
     "adjoint_frames_per_s",
     "frames of training through the simulator on track: 2 steps each, 64 environments",
     halo_time_adjoint,
     "track",
     {NULL}},
    {"cuda-darrl",
     "darrl_frames_per_s",
     "Stage II frames in TF32: DADE in all 4 epochs, 64 environments, minibatches of 1,024",
     halo_time_training,
     "track",
     {ROUNDED_SHAPE}},
    {"cuda-wide",
     "wide_frames_per_s",
     "the same; 4,096 environments, minibatches of 16,384",
     halo_time_training,
     "track",
     {ROUNDED_SHAPE, "train.environments=4096", "train.rollout=64", "train.minibatch=16384"}},
    {"cuda-ppo",
     "ppo_frames_per_s",
     "Stage II frames in TF32, without DADE",
     halo_time_training,
     "track",
     {ROUNDED_SHAPE, "train.rollout=256", "train.short_window=0", "train.long_window=0"}},
    {0},
};

const char *halo_bench_cuda_part(int index) {
    return index >= 0 && index < HALO_COUNT(halo_cuda_bench_rows) ? halo_cuda_bench_rows[index].name : NULL;
}
