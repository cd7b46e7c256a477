/* A vehicle's pose and velocity in plain numbers, as halo_measurement holds them. */
#ifndef HALO_SIM_STATE_H
#define HALO_SIM_STATE_H

typedef struct {
    double position[3]; /* world */
    double attitude[4]; /* unit quaternion, from body to world */
    double velocity[6]; /* body axes */
} halo_state;

/* Fills the columns that every trace has, after the time. */
void halo_state_trace(const halo_state *state, double *row);

#endif
