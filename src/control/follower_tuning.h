/* The constants of a follower (control/follower.h), and the layout of its network's inputs:
 *
 *     | token | the token through each of three low-pass filters | guidance |
 *
 * A token is the errors and the last action. Controller files depend on the layout, and on the scales in
 * control/follower_step.h. */
#ifndef HALO_CONTROL_FOLLOWER_TUNING_H
#define HALO_CONTROL_FOLLOWER_TUNING_H

#include "halocline/controller.h"

enum {
    HALO_FOLLOWER_ERRORS = 12,  /* position (3), velocity (3), turn rates (3), tilt (2), heading */
    HALO_FOLLOWER_GUIDANCE = 8, /* velocity (3) and its change (3), turn rate and its change */
    HALO_FOLLOWER_FILTERS = 3,
    HALO_FOLLOWER_MAX_TOKEN = HALO_FOLLOWER_ERRORS + HALO_MAX_THRUSTERS,
    HALO_FOLLOWER_MAX_INPUTS = (1 + HALO_FOLLOWER_FILTERS) * HALO_FOLLOWER_MAX_TOKEN + HALO_FOLLOWER_GUIDANCE,
    HALO_WAY_POINTS = 3,
    HALO_WAY_STRIDE = 2 /* route samples between them: 0.1 m at the cruise speed */
};

typedef struct {
    int thrusters;
    double period;      /* s between decisions */
    double speed;       /* the cruise speed, m/s */
    double fix_gain[2]; /* the share by which a fresh position, and a fresh depth, correct dead reckoning */
    double range;       /* the command, beyond the dead band, of an output of 1 */
    double limit;       /* of commands */
    double dead_band[HALO_MAX_THRUSTERS];
} halo_follower_tuning;

static inline int halo_follower_token(const halo_follower_tuning *tuning) {
    return HALO_FOLLOWER_ERRORS + tuning->thrusters;
}

static inline int halo_follower_inputs(const halo_follower_tuning *tuning) {
    return (1 + HALO_FOLLOWER_FILTERS) * halo_follower_token(tuning) + HALO_FOLLOWER_GUIDANCE;
}

#endif
