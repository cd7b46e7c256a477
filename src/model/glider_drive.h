/* A glider's two actuators, in float64: how they follow commands, and what they do to its depth and pitch. */
#ifndef HALO_MODEL_GLIDER_DRIVE_H
#define HALO_MODEL_GLIDER_DRIVE_H

#include "model/glide.h"
#include "model/glider.h"

/* The pump and the moving mass at rest, as near as they go to the settings that leave the glider level. */
halo_glider_input halo_glider_idle(const halo_glider *glider, double density);

/* Moves the actuators for a step, from where input[2] left them, and gives the input at its start, middle and end.
 * The commands are the pump's and the moving mass's, in [-1, 1]. An actuator whose rate is infinite jumps. */
void halo_glider_drive(const halo_glider *glider, const double commands[2], double step, halo_glider_input input[3]);

/* The command that sends the moving mass to a position. It lies outside [-1, 1] if the position is out of reach. */
double halo_glider_mass_command(const halo_glider *glider, double position);

/* The simplified equations as x'' = drift + F u, with x the depth and pitch, and u the pump's setting and the moving
 * mass's distance from its zero. The mass does not act on the depth directly, so F is triangular. */
typedef struct {
    double rate[HALO_GLIDE_CHANNELS], drift[HALO_GLIDE_CHANNELS];
    double pump_gain[HALO_GLIDE_CHANNELS], mass_gain;
} halo_glider_response;

halo_glider_response halo_glider_response_at(const halo_glider_model *model, const halo_glider_motion *x,
                                             double density);

/* x'' from the motion and its time derivative. */
void halo_glider_accelerations(const halo_glider_motion *x, const halo_glider_motion *rate,
                               double accelerations[HALO_GLIDE_CHANNELS]);

/* The rate of descent, negative in a climb, of the steady glide at this pitch and setting of the pump; the moving mass
 * is taken to hold the pitch. 0 if the glider is too light to dive nose down, or too heavy to climb nose up. */
double halo_glider_steady_sink_rate(const halo_glider *glider, double density, double pitch, double pump);

#endif
