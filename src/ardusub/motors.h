/* ArduSub's motor outputs and sticks, which are both pulse widths. */
#ifndef HALO_ARDUSUB_MOTORS_H
#define HALO_ARDUSUB_MOTORS_H

#include "base/status.h"
#include "halocline/ardusub.h"
#include "math/real.h"

enum { HALO_PULSE_NEUTRAL = 1500, HALO_PULSE_SPAN = 400 }; /* microseconds */

/* The command in [-1, 1] that an output stands for. An output of 0 is off. */
static inline double halo_command_of_pulse(int pulse, double direction) {
    return pulse == 0 ? 0 : direction * clamp((double)(pulse - HALO_PULSE_NEUTRAL) / HALO_PULSE_SPAN, -1, 1);
}

/* Fills in the default, or refuses a list that does not fit the vehicle. */
static inline halo_status halo_directions_complete(halo_motor_directions *directions, int motors,
                                                   halo_message *message) {
    if (directions->count == 0)
        for (; directions->count < motors; directions->count++)
            directions->of[directions->count] = 1;
    if (directions->count != motors)
        return halo_refuse(message, "%d motor directions are given; give one for each of the %d thrusters",
                           directions->count, motors);
    for (int t = 0; t < motors; t++)
        if (fabs(directions->of[t]) != 1)
            return halo_refuse(message, "the direction of motor %d is %g; give 1 or -1", t + 1, directions->of[t]);
    return HALO_OK;
}

#endif
