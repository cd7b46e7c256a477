#include "sim/keys/lqr_keys.h"

#include "control/lqr/lqr_settings.h"

#define LQR(member) HALO_KEY(halo_lqr_settings, member)

const halo_key halo_lqr_keys[] = {
    {LQR(steps_per_decision), HALO_WITHIN(1, 100), .fallback = "2",
     .help = "Physics steps for which a command is held"},
    {LQR(lead), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0",
     .help = "Chase a point this far ahead, with no feedforward; with 0, hold the route's velocity"},
    {LQR(pose_weights), HALO_WITHIN(0, 1e6), .fallback = "[600, 600, 600, 30, 30, 30]",
     .help = "Q for the errors ahead, to starboard and down (1/m^2), and in roll, pitch and yaw (1/rad^2)"},
    {LQR(velocity_weights), HALO_WITHIN(0, 1e6), .fallback = "[30, 15, 15, 0.05, 0.05, 0.05]",
     .help = "Q for the errors in u, v, w, p, q and r"},
    {LQR(thrust), .fixed = true, HALO_WITHIN(0.001, 10), .fallback = "0.3",
     .help = "Sets R: the share of a thruster's full thrust that costs 1"},
    {LQR(sway_adaptation), HALO_WITHIN(0, 1e6), .fallback = "0.8",
     .help = "For lqr-mit: each decision adds this times the squared error to starboard to its weight"},
    {LQR(yaw_adaptation), HALO_WITHIN(0, 1e6), .fallback = "0.02", .help = "For lqr-mit: the same, in yaw"},
    {LQR(sway_integral), HALO_WITHIN(0, 1e6), .fallback = "600",
     .help = "For lqi: Q for the integral of the error to starboard"},
    {LQR(yaw_integral), HALO_WITHIN(0, 1e6), .fallback = "30", .help = "For lqi: the same, in yaw"},
    {LQR(significance), .fixed = true, HALO_WITHIN(2, 100), .fallback = "6",
     .help = "For lqr-estimate: standard errors by which a fault must stand out before it is acted on"},
    {0},
};

/* 1 N is 1 / 51.4 of the full thrust of the paper's vehicle, on which R is therefore the identity. */
const char halo_lqr_paper_defaults[] =
    "{steps_per_decision: 4, lead: 1, pose_weights: [13.28, 23.05, 28.37, 0, 0, 13.27], thrust: 0.01945525,"
    " velocity_weights: [10.06, 16.12, 19.93, 0, 0, 9.46], sway_integral: 23.05, yaw_integral: 13.27}";
