/* sim/batch.h for a thread. It works on its own copy of a block; between kernels the blocks lie word by word, so that a
 * warp's loads and stores coalesce. */
#define HALO_LANES 1
#define HALO_ISA gpu
#include "sim/batch_simd.c" // NOLINT(bugprone-suspicious-include)

#include "cuda/kernels/kernels.h"

typedef uint32_t __attribute__((may_alias)) word;

typedef union {
    block b;
    word words[(sizeof(block) + HALO_MAX_SPHERES * sizeof(obstacle_lanes)) / sizeof(word)];
} own_block;

typedef enum { LOAD, STORE } direction;

/* Between those offsets, in bytes. */
HALO_INLINE void move(const halo_gpu_batch *batch, int environment, own_block *own, direction way, size_t from,
                      size_t to) {
    uint32_t *words = batch->words + environment;
    const ptrdiff_t count = batch->count;
    for (ptrdiff_t w = from / sizeof *words; w < (ptrdiff_t)(to / sizeof *words); w++)
        if (way == STORE)
            words[w * count] = own->words[w];
        else
            own->words[w] = words[w * count];
}

/* All that changes in a step. */
HALO_INLINE void move_state(const halo_gpu_batch *batch, int environment, own_block *own, direction way) {
    move(batch, environment, own, way, 0, offsetof(block, body.hull));
    move(batch, environment, own, way, offsetof(block, body.hull) + sizeof(halo_hull), sizeof(block));
}

HALO_INLINE void move_obstacles(const halo_gpu_batch *batch, int environment, own_block *own, direction way) {
    const size_t first = offsetof(block, obstacles);
    move(batch, environment, own, way, first, first + batch->world.obstacle_count * sizeof(obstacle_lanes));
}

HALO_INLINE void move_all(const halo_gpu_batch *batch, int environment, own_block *own, direction way) {
    const size_t hull = offsetof(block, body.hull);
    move_state(batch, environment, own, way);
    move(batch, environment, own, way, hull,
         hull + (batch->world.frame.coupled ? sizeof(halo_hull) : offsetof(halo_hull, mass)));
    move_obstacles(batch, environment, own, way);
}

static const halo_gpu_batch *unveiled(const halo_batch *batch) { return (const halo_gpu_batch *)(const void *)batch; }

HALO_KERNEL(batch_init) {
    const halo_gpu_batch *batch = job->setup;
    halo_slice slice = halo_slice_begin(job, i);
    own_block own = {.words = {0}};
    init(&batch->world, &own, &slice.arena);
    move_state(batch, i, &own, STORE);
    halo_slice_end(job, &slice);
}

int halo_batch_lanes(const halo_scenario *scenario) {
    (void)scenario;
    return LANES;
}

void halo_batch_start(halo_batch *batch, int environment, const halo_episode *episode) {
    const halo_world *world = &unveiled(batch)->world;
    double hull[sizeof(halo_hull) / sizeof(real)];
    halo_exact_hull(world->scenario, &episode->conditions, hull);
    own_block own;
    move_state(unveiled(batch), environment, &own, LOAD);
    start(world, &own, 0, episode, (int32_t)(episode->route->samples - world->samples), hull);
    move_all(unveiled(batch), environment, &own, STORE);
}

void halo_batch_drift(halo_batch *batch, int environment, const double drift[3]) {
    own_block own;
    halo_batch_kernel_gpu.drift(&own, 0, drift);
    move(unveiled(batch), environment, &own, STORE, offsetof(block, drift), offsetof(block, drift) + sizeof(vec3));
}

/* Each of these has a `count` of 1. */

void halo_batch_step(halo_batch *batch, int first, int count, const float *commands, int steps,
                     halo_outcome *outcomes) {
    (void)count;
    own_block own;
    move_all(unveiled(batch), first, &own, LOAD);
    step(&unveiled(batch)->world, &own, commands, steps, outcomes);
    move_state(unveiled(batch), first, &own, STORE);
}

void halo_batch_observe(const halo_batch *batch, int first, int count, float *rows) {
    (void)count;
    own_block own;
    move(unveiled(batch), first, &own, LOAD, 0, offsetof(block, body.steps));
    move_obstacles(unveiled(batch), first, &own, LOAD);
    observe_block(&unveiled(batch)->world, &own, rows);
}

void halo_batch_read(const halo_batch *batch, int first, int count, halo_readout *readouts) {
    (void)count;
    own_block own;
    move_state(unveiled(batch), first, &own, LOAD);
    read_block(&unveiled(batch)->world, &own, readouts);
}
