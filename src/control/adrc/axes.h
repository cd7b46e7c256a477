/* A vehicle seen as six double integrators: north, east, down, roll, pitch and yaw. */
#ifndef HALO_CONTROL_ADRC_AXES_H
#define HALO_CONTROL_ADRC_AXES_H

#include "control/adrc/adrc_settings.h"
#include "control/plant.h"

enum { HALO_AXIS_ROLL = 3, HALO_AXIS_YAW = 5 };

typedef struct {
    rotation attitude;
    vec6 pose;
    bool fresh[6];
    halo_setpoint setpoint;
} halo_axes;

/* On a route, the setpoint is the nearest point. False if the measured pose is not finite. */
bool halo_axes_measure(const halo_plant *plant, const halo_measurement *measurement, halo_axes *axes);

/* The place of an axis in a list of x, y, z and yaw. Roll and pitch take yaw's. */
static inline int halo_axis_listed(int axis) { return axis < HALO_AXIS_ROLL ? axis : HALO_AXIS_ROLL; }
/* The axis at a place in such a list. */
static inline int halo_listed_axis(int place) { return place < HALO_AXIS_ROLL ? place : HALO_AXIS_YAW; }

/* a - b; for an angle, the shorter way round. */
static inline double halo_axis_minus(int axis, double a, double b) {
    return axis < HALO_AXIS_ROLL ? a - b : wrap_angle(a - b);
}

/* Commands for a load in body axes. Returns the load that they give, which is less where thrusters saturate. */
vec6 halo_axes_load(const halo_plant *plant, vec6 load, double *commands);
/* The same for accelerations of the axes, through tau = M J^T a. Roll and pitch are taken as small. */
vec6 halo_axes_accelerate(const halo_plant *plant, const rotation *attitude, vec6 wanted, double *commands);

/* The load that gives the axes an acceleration, in world axes. */
vec6 halo_axes_force(const halo_plant *plant, const rotation *attitude, vec6 acceleration);
/* The same for an estimated disturbance, as a list of x, y, z and yaw. */
void halo_axes_publish(const halo_plant *plant, const rotation *attitude, vec6 disturbance, double *values);

/* Zero thrust. */
void halo_axes_stop(const halo_plant *plant, double *commands);

#endif
