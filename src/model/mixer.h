/* An autopilot's mixer, which stands between a controller and the thrusters. It takes a demand in [-1, 1] for each body
 * axis, so it can give only the commands that are sums of its columns. From ArduSub's AP_Motors6DOF. */
#ifndef HALO_MODEL_MIXER_H
#define HALO_MODEL_MIXER_H

#include "math/real.h"
#include "model/vehicle.h"

/* Motors come in groups, the horizontal ones first, each of which is scaled down as a whole when one saturates. */
enum { HALO_MIXER_MAX_MOTORS = 8, HALO_MIXER_GROUP = 4 };

typedef struct {
    int frame_config; /* ArduSub's FRAME_CONFIG */
    int motors;
    /* The command for a demand of 1 in surge, sway, heave, roll, pitch and yaw: 1, -1 or 0. Heave is down, the opposite
     * of ArduSub's throttle. The columns are orthogonal. */
    double factor[HALO_MIXER_MAX_MOTORS][6];
} halo_mixer;

/* NULL if the vehicle names none. */
const halo_mixer *halo_mixer_of(const halo_vehicle *vehicle);

HALO_INLINE int mixer_group_end(const halo_mixer *mixer, int first) {
    return first + HALO_MIXER_GROUP < mixer->motors ? first + HALO_MIXER_GROUP : mixer->motors;
}

/* The demands whose commands come nearest to those given. */
HALO_INLINE void mixer_demands(const halo_mixer *mixer, const real *commands, real demands[6]) {
    for (int i = 0; i < 6; i++) {
        real sum = splat(0);
        double motors = 0;
        for (int t = 0; t < mixer->motors; t++) {
            sum += splat(mixer->factor[t][i]) * commands[t];
            motors += fabs(mixer->factor[t][i]);
        }
        demands[i] = sum * splat(motors > 0 ? 1 / motors : 0);
    }
}

/* The nearest sum of the mixer's columns. `nearest` may be `commands`. */
HALO_INLINE void mixer_project(const halo_mixer *mixer, const real *commands, real *nearest) {
    real demands[6];
    mixer_demands(mixer, commands, demands);
    for (int t = 0; t < mixer->motors; t++) {
        nearest[t] = splat(0);
        for (int i = 0; i < 6; i++)
            nearest[t] += splat(mixer->factor[t][i]) * demands[i];
    }
}

/* The largest size among a group's commands, and at least 1. */
HALO_INLINE real mixer_peak(const halo_mixer *mixer, const real *commands, int first) {
    real peak = splat(1);
    for (int t = first; t < mixer_group_end(mixer, first); t++)
        peak = greater(peak, absolute(commands[t]));
    return peak;
}

/* What the thrusters get for commands in [-1, 1]. Mixing that again changes nothing. `mixed` may be `commands`. */
HALO_INLINE void mix(const halo_mixer *mixer, const real *commands, real *mixed) {
    mixer_project(mixer, commands, mixed);
    for (int first = 0; first < mixer->motors; first += HALO_MIXER_GROUP) {
        const real scale = 1 / mixer_peak(mixer, mixed, first);
        for (int t = first; t < mixer_group_end(mixer, first); t++)
            mixed[t] *= scale;
    }
}

/* Turns derivatives with respect to the mixed commands into those with respect to `commands`. */
HALO_INLINE void mix_reverse(const halo_mixer *mixer, const real *commands, real *d_commands) {
    real nearest[HALO_MIXER_MAX_MOTORS];
    mixer_project(mixer, commands, nearest);
    for (int first = 0; first < mixer->motors; first += HALO_MIXER_GROUP) {
        const real peak = mixer_peak(mixer, nearest, first), scale = 1 / peak;
        real d_peak = splat(0);
        for (int t = first; t < mixer_group_end(mixer, first); t++)
            d_peak -= d_commands[t] * nearest[t] * square(scale);
        mask unplaced = peak > 1;
        for (int t = first; t < mixer_group_end(mixer, first); t++) {
            const mask highest = unplaced & (absolute(nearest[t]) == peak);
            d_commands[t] = scale * (d_commands[t] + pick(highest, d_peak * nearest[t], splat(0)));
            unplaced &= negate(highest);
        }
    }
    mixer_project(mixer, d_commands, d_commands);
}

#endif
