/* A block of exercises flown by a follower for a window of decisions, recorded so that the cost can be taken back
 * through them. The network is the caller's: a window is observe and act for each decision in turn, then act_reverse
 * and observe_reverse for each from the last. Rows are one for each lane. */
#ifndef HALO_SIM_TAPE_H
#define HALO_SIM_TAPE_H

#include "control/follower_tuning.h"
#include "math/isa.h"
#include "sim/exercise.h"

/* What every block shares. */
typedef struct {
    const halo_scenario *scenario;
    halo_frame frame;
    halo_follower_tuning tuning;
    halo_adjoint_cost weights;
    int window, steps_per_decision;
} halo_tape_setup;

/* Of one lane, after a window. */
typedef struct {
    double cost, error; /* summed over its decisions; the error is m across the way */
    bool over, failed;  /* the exercise has ended; it did so by straying */
} halo_tape_result;

typedef struct halo_tape halo_tape;

typedef struct {
    int lanes;
    /* Sets memory->failed if memory runs out. */
    halo_tape *(*create)(const halo_tape_setup *setup, halo_arena *memory);
    /* Between windows. `hull` is a float64 halo_hull. */
    void (*start)(halo_tape *tape, int lane, const halo_exercise *exercise, const void *hull);
    void (*observe)(halo_tape *tape, int decision, float *inputs);
    void (*act)(halo_tape *tape, int decision, const float *outputs);
    void (*act_reverse)(halo_tape *tape, int decision, float *d_outputs);
    void (*observe_reverse)(halo_tape *tape, int decision, const float *d_inputs);
    halo_tape_result (*result)(const halo_tape *tape, int lane);
} halo_tape_kernel;

HALO_ISA_DECLARE(halo_tape_kernel, halo_tape_kernel);
extern const halo_tape_kernel halo_tape_kernel_float64;

#endif
