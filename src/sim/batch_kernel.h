/* Between batch.c and the builds of batch_simd.c, each of which works on one block of its own layout. */
#ifndef HALO_SIM_BATCH_KERNEL_H
#define HALO_SIM_BATCH_KERNEL_H

#include "control/observation.h"
#include "math/isa.h"
#include "model/hull.h"
#include "sim/batch.h"

/* What every block shares. */
typedef struct {
    const halo_scenario *scenario;
    halo_frame frame;
    halo_observer observer;
    const halo_route_sample *samples; /* of all routes, end to end */
    double origin[3], period;         /* the same for all routes */
    int obstacle_count;
} halo_world;

const halo_world *halo_batch_world(const halo_batch *batch);

typedef struct {
    int lanes;
    size_t block_size, obstacle_size; /* a block is followed by its obstacles */
    void (*init)(const halo_world *world, void *block, halo_arena *memory);
    /* The episode's route begins at world->samples[first_sample]; `hull` is a float64 halo_hull. */
    void (*start)(const halo_world *world, void *block, int lane, const halo_episode *episode, int32_t first_sample,
                  const void *hull);
    void (*drift)(void *block, int lane, const double drift[3]);
    void (*step)(const halo_world *world, void *block, const float *commands, int steps, halo_outcome *outcomes);
    void (*step_exact)(const halo_world *world, void *block, const double *commands, halo_outcome *outcomes);
    void (*observe)(const halo_world *world, const void *block, float *rows);
    void (*read)(const halo_world *world, const void *block, halo_readout *readouts);
    void (*add_sensors)(void *block, halo_arena *memory);
    void (*start_sensors)(const halo_world *world, void *block, int lane, int32_t key, double heading_bias);
    void (*read_sensors)(const halo_world *world, const void *block, int lane, halo_measurement *measurement);
} halo_batch_kernel;

HALO_ISA_DECLARE(halo_batch_kernel, halo_batch_kernel);
extern const halo_batch_kernel halo_batch_kernel_float64;

#endif
