/* Linear-quadratic regulation of each thruster, and what the controllers that adapt it share. Equation numbers are
 * those of the paper that docs/thruster-fault.md describes. */
#ifndef HALO_CONTROL_LQR_LQR_H
#define HALO_CONTROL_LQR_LQR_H

#include "control/lqr/linear_model.h"
#include "control/lqr/lqr_settings.h"

/* Entries of the error: (eta, nu), then the integrals that lqi adds. */
enum { HALO_LQR_SWAY = 1, HALO_LQR_YAW = 5, HALO_LQR_SWAY_SUM = HALO_LINEAR_STATES, HALO_LQR_YAW_SUM };

/* What a gain is designed for. The surge weights are W of (18): they change the design model, never the vehicle. */
typedef struct {
    double surge_weights[HALO_MAX_THRUSTERS];
    double extra_sway, extra_yaw; /* added to their entries of Q */
} halo_lqr_design;

/* A design that has passed the stability check, and its solution of the Riccati equation (15). */
typedef struct {
    halo_lqr_design design;
    halo_square p;
} halo_lqr_gain;

typedef struct {
    halo_plant plant;
    halo_lqr_settings settings;
    int order; /* of the error */
    halo_square a, q;
    halo_lqr_gain nominal;
} halo_lqr;

/* Where the vehicle is and how it moves, against the route. */
typedef struct {
    double error[HALO_MAX_ORDER]; /* positions are in the level axes of the route's heading */
    double sway_rate;             /* m/s */
    vec6 feedforward;             /* the load that holds the route's velocity */
} halo_lqr_view;

/* One episode's. It starts zeroed. */
typedef struct {
    bool redesigned;
    halo_lqr_gain gain; /* once redesigned */
    int rejected_gains;
    double sway_sum, yaw_sum; /* m s and rad s */
} halo_lqr_state;

/* With `integrating`, for halo_lqi_decide. False if no gain stabilises the vehicle. */
bool halo_lqr_init(halo_lqr *lqr, const halo_plant *plant, const halo_lqr_settings *settings, bool integrating);

halo_lqr_view halo_lqr_look(const halo_lqr *lqr, const halo_measurement *measurement);
/* Solves for a new gain. If that fails the stability check (13), the last good one stays and the state counts it. */
void halo_lqr_redesign(const halo_lqr *lqr, halo_lqr_state *state, const halo_lqr_design *design);
const halo_lqr_gain *halo_lqr_gain_of(const halo_lqr *lqr, const halo_lqr_state *state);
/* (12), plus the feedforward; not yet clipped. */
void halo_lqr_shares(const halo_lqr *lqr, const halo_lqr_gain *gain, const halo_lqr_view *view, double *shares);
void halo_lqr_commands(const halo_lqr *lqr, const halo_lqr_gain *gain, const halo_lqr_view *view, double *commands);

void halo_lqr_decide(const halo_lqr *lqr, const halo_measurement *measurement, double *commands);
/* Once a fault is detected, raises the weights on sway and yaw by the MIT rule, (27) and (28). */
void halo_lqr_mit_decide(const halo_lqr *lqr, halo_lqr_state *state, const halo_measurement *measurement,
                         double *commands);
void halo_lqi_decide(const halo_lqr *lqr, halo_lqr_state *state, const halo_measurement *measurement, double *commands);

halo_act_function halo_lqr_act, halo_lqr_mit_act, halo_lqi_act;
halo_publish_function halo_lqr_mit_publish;

#endif
