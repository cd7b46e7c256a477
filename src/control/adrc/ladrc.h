/* Linear active disturbance rejection: on each axis, an extended state observer and a PD law that cancels its estimate
 * of the disturbance. It measures pose alone. docs/adrc.md has the method. */
#ifndef HALO_CONTROL_ADRC_LADRC_H
#define HALO_CONTROL_ADRC_LADRC_H

#include "control/adrc/axes.h"
#include "control/adrc/leso.h"

typedef struct {
    halo_plant plant;
    halo_ladrc_settings settings;
    double lag_decay, lag_mean; /* what is left of a step in thrust after one period, and on average during it */
} halo_ladrc;

typedef struct {
    halo_leso estimate;
    double input;      /* the acceleration that the thrusters give by now */
    double waited;     /* s since the last sample */
    double innovation; /* of the last sample */
    double error;      /* the setpoint less the estimate, at the last decision */
    double error_rate;
} halo_ladrc_axis;

/* Starts zeroed. */
typedef struct {
    halo_ladrc_axis axes[6];
    rotation attitude; /* at the last decision */
    bool started;
} halo_ladrc_state;

void halo_ladrc_init(halo_ladrc *ladrc, const halo_plant *plant, const halo_ladrc_settings *settings);
/* The observers' bandwidths, in rad/s, may differ from one decision to the next. */
void halo_ladrc_decide(const halo_ladrc *ladrc, halo_ladrc_state *state, const double bandwidths[HALO_ADRC_AXES],
                       const halo_measurement *measurement, double *commands);
/* Lists the estimated disturbances, and then the bandwidths. */
void halo_ladrc_publish_at(const halo_ladrc *ladrc, const halo_ladrc_state *state, const double *bandwidths,
                           double *values);

halo_act_function halo_ladrc_act;
halo_publish_function halo_ladrc_publish;

#endif
