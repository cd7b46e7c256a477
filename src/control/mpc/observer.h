/* A disturbance observer: an extended Kalman filter on the current and the vehicle's mass, which sets its net weight.
 * It compares each measured velocity with the one that the model gives for the last measurement and command. */
#ifndef HALO_CONTROL_MPC_OBSERVER_H
#define HALO_CONTROL_MPC_OBSERVER_H

#include "control/plant.h"

enum { HALO_EXTRA_MASS = 3, HALO_DISTURBANCES };

/* Starts zeroed. */
typedef struct {
    bool started;
    /* The current (north, east, down, m/s), and the mass beyond that stated, as a share of it. */
    double estimate[HALO_DISTURBANCES], covariance[HALO_DISTURBANCES][HALO_DISTURBANCES];
    halo_hull hull;                      /* at the estimated mass */
    halo_motion motion;                  /* as last measured */
    double throttle[HALO_MAX_THRUSTERS]; /* at that time */
} halo_disturbance_observer;

/* Call at each decision, with the commands held since the last. `drift` is how far the current is expected to wander
 * in one second, m/s. */
void halo_observe_disturbances(halo_disturbance_observer *observer, const halo_plant *plant, double drift,
                               const halo_motion *motion, const double *commands);

#endif
