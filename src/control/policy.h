/* ODARRL's controller: a cloned base policy plus a residual, equation (28). */
#ifndef HALO_CONTROL_POLICY_H
#define HALO_CONTROL_POLICY_H

#include "control/callbacks.h"
#include "control/observation.h"
#include "layers/darrl.h"

typedef struct {
    halo_observer observer;
    double period;           /* s between decisions */
    double detour_clearance; /* m that guidance leaves beside an obstacle; 0 if it ignores them */
    halo_mlp base;
    float *base_parameters;
    bool base_is_actor; /* as SAC leaves it: the base reads the whole row, and its commands pass through tanh */
    bool has_residual;  /* false after Stage I */
    halo_darrl residual;
    float *residual_parameters, *prepared;
    float residual_scale[HALO_MAX_THRUSTERS];
} halo_policy;

/* One episode's. It starts zeroed. */
typedef struct {
    double last_command[HALO_MAX_THRUSTERS];
    int known; /* tokens on the tape */
    float tape[2 * HALO_DADE_MAX_WINDOW * HALO_DADE_MAX_TOKEN];
} halo_policy_state;

/* Whether its guidance is bending the route. If not, halo_batch_observe gives the same row as halo_policy_observe. */
static inline bool halo_policy_detours(const halo_policy *policy, const halo_measurement *measurement) {
    return policy->detour_clearance > 0 && measurement->sphere_count + measurement->plane_count > 0;
}

/* The row of control/observation.h that a measurement gives. Returns the distance from the way that
 * guidance shows, m. */
double halo_policy_observe(const halo_policy *policy, const halo_measurement *measurement, const double *last_command,
                           float *row);

/* The column of a row at which the base policy's inputs start. */
static inline int halo_policy_base_column(const halo_policy *policy) {
    return policy->base_is_actor ? 0 : policy->observer.thrusters;
}

/* The base policy's commands[count][thrusters] for rows of observations. */
void halo_policy_base(const halo_policy *policy, int count, const float *rows, float *commands, float *scratch);

/* Enough for either network, on this many rows. */
size_t halo_policy_scratch_floats(const halo_policy *policy, int rows);

/* The policy as a controller, for physics steps of `step` seconds. */
halo_controller_callbacks halo_policy_callbacks(const halo_policy *policy, const char *name, double step);
halo_act_function halo_policy_act;

#endif
