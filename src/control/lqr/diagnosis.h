/* Finds a failed thruster from the measured velocities.
 *
 * An extended Kalman filter explains them without a fault, as far as a current, a net weight and errors in each axis's
 * drag and inertia can. Each way for one thruster to fail would leave its own trace in that filter's innovations, and a
 * generalised likelihood-ratio test (Willsky and Jones 1976) fits each trace by least squares. */
#ifndef HALO_CONTROL_LQR_DIAGNOSIS_H
#define HALO_CONTROL_LQR_DIAGNOSIS_H

#include "control/plant.h"

/* The filter's state: nu, the current, the net weight, and the errors in drag and in inertia. */
enum { HALO_DIAGNOSIS_STATES = 6 + 3 + 1 + 6 + 6 };

typedef struct {
    double noise[6];     /* standard deviation of each measured velocity */
    double limit;        /* to which commands are clipped */
    double significance; /* standard errors by which a fault must stand out */
} halo_diagnostician;

/* That one thruster failed at some time. Its thrust then falls short by `loss` times that commanded, and is offset by a
 * constant `bias`: a weak thruster has no bias, and a stuck one a loss of 1. */
typedef struct {
    double trace[2][HALO_DIAGNOSIS_STATES]; /* the filter's error, for a unit of loss and of bias */
    double evidence[2], information[2][2];  /* the normal equations for the two */
    int age;                                /* decisions since it failed */
    double first_thrust;                    /* N at that time */
    double size[2];                         /* their fit */
    double score;                           /* twice the log of its likelihood over that of no fault */
} halo_suspicion;

typedef struct {
    bool found, stuck;
    int thruster;      /* from 0 */
    double efficiency; /* the share of its commanded thrust that it gives; 0 if stuck */
    double thrust;     /* N at which it is stuck */
    double time;       /* s at which it was first blamed */
} halo_blame;

/* One episode's. It starts zeroed. */
typedef struct {
    bool started;
    double estimate[HALO_DIAGNOSIS_STATES], covariance[HALO_DIAGNOSIS_STATES][HALO_DIAGNOSIS_STATES];
    double misfit;                                    /* recent innovations' variance, over that expected */
    quaternion attitude;                              /* as last measured */
    double throttle[HALO_MAX_THRUSTERS];              /* at that time */
    halo_suspicion suspicions[HALO_MAX_THRUSTERS][2]; /* weak, stuck */
    halo_blame blame;
} halo_diagnosis;

/* Call at each decision, with the commands held since the last. */
void halo_diagnose(const halo_diagnostician *diagnostician, const halo_plant *plant,
                   const halo_measurement *measurement, const double *commands, halo_diagnosis *diagnosis);

#endif
