/* LADRC whose observers' bandwidths are set by an actor as it flies. Training calls the three parts of a decision
 * itself, with its own actions. */
#ifndef HALO_CONTROL_ADRC_DDPG_LADRC_H
#define HALO_CONTROL_ADRC_DDPG_LADRC_H

#include "control/adrc/ladrc.h"
#include "layers/actor.h"

enum { HALO_DDPG_LADRC_FEATURES = 3, HALO_DDPG_LADRC_INPUTS = HALO_DDPG_LADRC_FEATURES * HALO_ADRC_AXES };

typedef struct {
    halo_ladrc ladrc;
    halo_ddpg_ladrc_settings settings;
    int steps_per_action; /* of the LADRC's decisions */
    halo_actor actor;
} halo_ddpg_ladrc;

/* How large an error has lately been, once the sensor's noise is averaged out. */
typedef struct {
    double mean;  /* over the period between actions */
    double power; /* the square of that, over `memory` */
} halo_error_filter;

/* Starts zeroed. */
typedef struct {
    halo_ladrc_state ladrc;
    halo_error_filter errors[HALO_ADRC_AXES], innovations[HALO_ADRC_AXES];
    float actions[HALO_ADRC_AXES];
    double bandwidths[HALO_ADRC_AXES];
    int steps_left; /* until the next action */
} halo_ddpg_ladrc_state;

/* The LADRC that actions of zero give. */
halo_ladrc_settings halo_ddpg_ladrc_midway(const halo_ddpg_ladrc_settings *settings);

/* Leaves the actor empty. */
void halo_ddpg_ladrc_init(halo_ddpg_ladrc *controller, const halo_plant *plant,
                          const halo_ddpg_ladrc_settings *settings);

/* The actor's inputs: for each axis, the filtered error, the filtered innovation and the last action. */
void halo_ddpg_ladrc_observe(const halo_ddpg_ladrc *controller, const halo_ddpg_ladrc_state *state, float *inputs);
/* An action of -1 to 1 spans the range of bandwidths, on a logarithmic scale. */
void halo_ddpg_ladrc_apply(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state, const float *actions);
/* One decision of the LADRC, at the bandwidths that stand. */
void halo_ddpg_ladrc_fly(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state,
                         const halo_measurement *measurement, double *commands);

/* All three, with the actor. `scratch` is that of halo_actor_act for one row. */
void halo_ddpg_ladrc_decide(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state,
                            const halo_measurement *measurement, float *scratch, double *commands);

halo_act_function halo_ddpg_ladrc_act;
halo_publish_function halo_ddpg_ladrc_publish;

#endif
