/* The LQR, with its load shared among the thrusters afresh once one is found to have failed. */
#ifndef HALO_CONTROL_LQR_LQR_ESTIMATE_H
#define HALO_CONTROL_LQR_LQR_ESTIMATE_H

#include "control/lqr/diagnosis.h"
#include "control/lqr/lqr.h"

typedef struct {
    halo_lqr lqr;
    halo_diagnostician diagnostician;
} halo_lqr_estimate;

/* One episode's. It starts zeroed. */
typedef struct {
    halo_diagnosis diagnosis;
    double commands[HALO_MAX_THRUSTERS];
} halo_lqr_estimate_state;

/* Until it finds a fault its commands are halo_lqr_decide's. They must be the ones applied. */
void halo_lqr_estimate_decide(const halo_lqr_estimate *controller, halo_lqr_estimate_state *state,
                              const halo_measurement *measurement, double *commands);

halo_act_function halo_lqr_estimate_act;
halo_publish_function halo_lqr_estimate_publish;

#endif
