#include "control/lqr/linear_model.h"

/* The rate of a state that is zero but for one entry. */
static void rate_at(const halo_plant *plant, int entry, double value, double rate[HALO_LINEAR_STATES]) {
    vec6 eta = {.at = {0}}, nu = {.at = {0}};
    *(entry < 6 ? &eta.at[entry] : &nu.at[entry - 6]) = value;
    const halo_motion x = {eta.linear, normalised((quaternion){1, scale3(0.5, eta.angular)}), nu};
    const halo_motion change = motion_rate(&plant->frame, &plant->hull, &x, (vec6){0}, &(halo_surroundings){0});
    const vec6 eta_rate = {.linear = change.position, .angular = scale3(2, change.attitude.v)};
    for (int i = 0; i < 6; i++) {
        rate[i] = eta_rate.at[i];
        rate[6 + i] = change.nu.at[i];
    }
}

/* By central differences of the simulator's own equations. Quadratic drag, |v| v, leaves an error in proportion to the
 * nudge, which a second difference of twice the width takes out. */
halo_square halo_jacobian_at_rest(const halo_plant *plant) {
    static const double nudge = 1e-5, place[4] = {1, -1, 2, -2}, weight[4] = {1, -1, -0.25, 0.25};
    const bool *locked = plant->frame.vehicle->locked;
    halo_square a = {0};
    for (int j = 0; j < HALO_LINEAR_STATES; j++) {
        if (locked[j % 6]) {
            a.at[j][j] = -1;
            continue;
        }
        for (int sample = 0; sample < 4; sample++) {
            double rate[HALO_LINEAR_STATES];
            rate_at(plant, j, place[sample] * nudge, rate);
            for (int i = 0; i < HALO_LINEAR_STATES; i++)
                a.at[i][j] += weight[sample] / nudge * rate[i];
        }
    }
    return a;
}
