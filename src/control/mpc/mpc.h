/* Nonlinear model-predictive control of each thruster, within its limits. docs/controllers.md has the method. */
#ifndef HALO_CONTROL_MPC_MPC_H
#define HALO_CONTROL_MPC_MPC_H

#include "control/mpc/mpc_settings.h"
#include "control/mpc/observer.h"
#include "control/mpc/riccati.h"

typedef struct {
    halo_plant plant;
    halo_mpc_settings settings;
    halo_deviation tolerance;              /* the settings' errors, axis by axis */
    double cruise;                         /* m/s */
    double times[HALO_MPC_MAX_STAGES + 1]; /* s from the decision to each node of a plan */
} halo_mpc;

/* Motions at the nodes, and thrusts between them. */
typedef struct {
    halo_motion nodes[HALO_MPC_MAX_STAGES + 1];
    double shares[HALO_MPC_MAX_STAGES][HALO_MAX_THRUSTERS];
} halo_plan;

/* Starts zeroed. */
typedef struct {
    halo_disturbance_observer observer;
    bool planned;
    halo_plan plan;
    double commands[HALO_MAX_THRUSTERS];
} halo_mpc_state;

void halo_mpc_init(halo_mpc *mpc, const halo_plant *plant, const halo_mpc_settings *settings, double cruise);

/* Each needs `settings.stages` stages of working memory. */

/* Observes the current and the mass, and avoids obstacles. Its commands must be the ones applied. */
void halo_mpc_decide(const halo_mpc *mpc, halo_mpc_state *state, const halo_measurement *measurement,
                     halo_stage *stages, double *commands);

/* Assumes still water, the stated mass and no obstacles. It keeps nothing from one call to the next, so its commands
 * are a function of the measurement alone. */
void halo_mpc_decide_nominal(const halo_mpc *mpc, const halo_measurement *measurement, halo_stage *stages,
                             double *commands);

halo_act_function halo_mpc_act, halo_mpc_nominal_act;

#endif
