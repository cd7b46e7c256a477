/* What the simulator's sources call, and cannot have on a GPU as they do on the host. */
#include "cuda/kernels/kernels.h"
#include "sim/disturbance.h"

halo_slice halo_slice_begin(const halo_slice_job *job, int environment) {
    return (halo_slice){.memory = job->memory + environment * job->size, .size = job->size};
}

void halo_slice_end(const halo_slice_job *job, const halo_slice *slice) {
    if (job->needed)
        *job->needed = slice->used;
}

/* It goes on counting once the slice is full. */
void *halo_arena_take(halo_arena *arena, size_t count, size_t size) {
    halo_slice *slice = (halo_slice *)arena;
    const size_t at = slice->used;
    slice->used += (count * size + 15) / 16 * 16;
    arena->failed |= slice->used > slice->size;
    return arena->failed ? NULL : slice->memory + at;
}

/* Scenarios with disturbances are refused. */
halo_disturbance *halo_disturbance_create(const halo_scenario *scenario, int lanes, halo_arena *memory) {
    (void)scenario, (void)lanes, (void)memory;
    return NULL;
}

void halo_disturbance_start(halo_disturbance *disturbance, int lane, const double *parameters) {
    (void)disturbance, (void)lane, (void)parameters;
    __builtin_trap();
}

void halo_disturbance_load(halo_disturbance *disturbance, int lane, int steps, const halo_state *state,
                           double load[6]) { // NOLINT(readability-non-const-parameter)
    (void)disturbance, (void)lane, (void)steps, (void)state, (void)load;
    __builtin_trap();
}
