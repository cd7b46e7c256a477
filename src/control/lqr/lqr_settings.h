/* The keys of the LQR controllers in a scenario; sim/keys/lqr_keys.c gives their units, ranges, defaults and meanings.
 */
#ifndef HALO_CONTROL_LQR_LQR_SETTINGS_H
#define HALO_CONTROL_LQR_LQR_SETTINGS_H

typedef struct {
    int steps_per_decision;
    double lead;
    double pose_weights[6], velocity_weights[6]; /* the diagonal of Q */
    double thrust;                               /* sets R */
    double sway_adaptation, yaw_adaptation;      /* lqr-mit's */
    double sway_integral, yaw_integral;          /* lqi's */
    double significance;                         /* lqr-estimate's */
} halo_lqr_settings;

#endif
