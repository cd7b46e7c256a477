/* An extended Kalman filter for a glider. From depth, pitch and pitch rate alone it estimates the motion, and the
 * errors in the model's ballasting and trim. */
#ifndef HALO_CONTROL_GLIDER_GLIDER_FILTER_H
#define HALO_CONTROL_GLIDER_GLIDER_FILTER_H

#include "control/glider/glider_plant.h"

/* Depth, pitch, surge, heave, pitch rate, and what is added to excess_mass and to moving_mass_zero. */
enum { HALO_GLIDER_FILTER_STATES = 7, HALO_GLIDER_FILTER_SENSORS = 3 };

/* Standard deviations. */
typedef struct {
    double sensor[HALO_GLIDER_FILTER_SENSORS]; /* of depth, pitch and pitch rate */
    double start[HALO_GLIDER_FILTER_STATES];   /* of each state's first guess */
    double wander[HALO_GLIDER_FILTER_STATES];  /* of each state's unmodelled change in one second */
} halo_glider_noise;

typedef struct {
    double state[HALO_GLIDER_FILTER_STATES], covariance[HALO_GLIDER_FILTER_STATES][HALO_GLIDER_FILTER_STATES];
} halo_glider_filter;

/* At rest. */
void halo_glider_filter_init(halo_glider_filter *filter, const halo_glider_noise *noise);
/* Takes in the readings that are fresh. */
void halo_glider_filter_correct(halo_glider_filter *filter, const halo_glider_noise *noise,
                                const halo_glider_motion *measured, const bool fresh[HALO_SENSOR_COUNT]);
/* Over one period in which the commands are held. `actuators` goes from their state at its start to that at its end. */
void halo_glider_filter_predict(halo_glider_filter *filter, const halo_glider_noise *noise,
                                const halo_glider_plant *plant, const double commands[2], halo_glider_input *actuators);

halo_glider_motion halo_glider_filter_motion(const halo_glider_filter *filter);
/* The plant's glider, with the estimated errors taken out. */
halo_glider_model halo_glider_filter_model(const halo_glider_filter *filter, const halo_glider_plant *plant);

#endif
