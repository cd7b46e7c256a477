/* The equations of motion in steps long enough to plan with, and their derivatives. */
#ifndef HALO_CONTROL_MPC_PREDICTION_H
#define HALO_CONTROL_MPC_PREDICTION_H

#include "model/dynamics.h"

enum { HALO_DEVIATIONS = 12 };

/* A small difference between two motions. */
typedef union {
    struct {
        vec3 position; /* world */
        vec3 attitude; /* a rotation vector, body axes */
        vec3 velocity; /* world */
        vec3 rate;     /* angular, body axes */
    };
    double at[HALO_DEVIATIONS];
} halo_deviation;

/* The sum of `count` deviations, each times its weight: a matrix, held by its columns, times a vector. */
HALO_INLINE halo_deviation halo_combine(int count, const halo_deviation *columns, const double *weights) {
    halo_deviation sum = {.at = {0}};
    for (int j = 0; j < count; j++)
        for (int i = 0; i < HALO_DEVIATIONS; i++)
            sum.at[i] += weights[j] * columns[j].at[i];
    return sum;
}

/* The rotation from b to a, the shorter way round, in body axes: its axis times twice the sine of half its angle. */
vec3 halo_attitude_minus(quaternion a, quaternion b);
quaternion halo_level_attitude(double heading);

halo_deviation halo_motion_minus(const halo_motion *a, const halo_motion *b);
/* x + share x deviation. Undoes halo_motion_minus, but for the third power of the angle. */
halo_motion halo_motion_plus(const halo_motion *x, double share, const halo_deviation *deviation);

/* The vehicle and the water that a controller believes in. */
typedef struct {
    const halo_frame *frame;
    const halo_hull *hull;
    vec3 current; /* world, m/s */
} halo_belief;

/* The motion after `duration` seconds under a constant load. Second order, and stable however stiff the drag. */
halo_motion halo_predict(const halo_belief *belief, const halo_motion *x, vec6 load, double duration);

/* halo_predict near one point: row j is the change in `next` for a unit change in deviation or load j. */
typedef struct {
    halo_motion next;
    halo_deviation by_motion[HALO_DEVIATIONS], by_load[6];
} halo_linearisation;

void halo_linearise(const halo_belief *belief, const halo_motion *x, vec6 load, double duration,
                    halo_linearisation *linear);

#endif
