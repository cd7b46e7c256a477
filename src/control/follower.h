/* The controller that `adjoint` trains. A target moves along the route, bent round any obstacles, and a network turns
 * the errors from it and their recent history into commands. */
#ifndef HALO_CONTROL_FOLLOWER_H
#define HALO_CONTROL_FOLLOWER_H

#include "control/callbacks.h"
#include "control/follower_tuning.h"
#include "layers/mlp.h"

typedef struct {
    halo_follower_tuning tuning;
    double berth; /* m that guidance keeps between the vehicle's centre and an obstacle; 0 if it ignores them */
    halo_mlp network;
    float *parameters;
} halo_follower;

/* For this many episodes at once. */
size_t halo_follower_scratch_floats(const halo_follower *follower, int rows);

/* Its decisions must be `steps_per_decision` physics steps, and tuning.period, apart. A zeroed state takes up the route
 * wherever the vehicle is. */
halo_controller_callbacks halo_follower_callbacks(const halo_follower *follower, const char *name,
                                                  int steps_per_decision);

halo_act_function halo_follower_act;

#endif
