#include "sim/keys/adrc_keys.h"

#include "control/adrc/adrc_settings.h"

#define PID(member) HALO_KEY(halo_pose_pid_settings, member), HALO_WITHIN(0, 1e6), .uniform = true
#define LADRC(member) HALO_KEY(halo_ladrc_settings, member)
#define NESO(member) HALO_KEY(halo_neso_dsmc_settings, member)
#define AGENT(member) HALO_KEY(halo_ddpg_ladrc_settings, member)
#define BANDWIDTH .unit = "rad/s", HALO_WITHIN(0.01, 1000)

static const char controller_help[] = "Of the PD law: one number, or x, y, z and yaw. Roll and pitch take yaw's";
static const char feed_forward_help[] = "Add the reference's acceleration to the PD law";

const halo_key halo_pose_pid_keys[] = {
    {PID(kp), .unit = "N/m, N m/rad", .fallback = "[150, 150, 300, 370]",
     .help = "Proportional gains in surge, sway, heave and yaw"},
    {PID(ki), .unit = "N/(m s), N m/(rad s)", .fallback = "[15, 15, 60, 15]", .help = "Integral gains"},
    {PID(kd), .unit = "N s/m, N m s/rad", .fallback = "[300, 300, 150, 300]", .help = "Derivative gains"},
    {0},
};

const halo_key halo_ladrc_keys[] = {
    {LADRC(controller_bandwidth), BANDWIDTH, .uniform = true, .fallback = "2", .help = controller_help},
    {LADRC(observer_bandwidth), BANDWIDTH, .uniform = true, .fallback = "5",
     .help = "Of the extended state observer, likewise"},
    {LADRC(feed_forward), .fallback = "false", .help = feed_forward_help},
    {0},
};

const char halo_ladrc_route_defaults[] = "{controller_bandwidth: 6, observer_bandwidth: 30, feed_forward: true}";

const halo_key halo_neso_dsmc_keys[] = {
    {NESO(observer_gains), HALO_ABOVE(0, 1e4), .fallback = "[100, 300, 1000]",
     .help = "Of the estimates of position, velocity and disturbance"},
    {NESO(linear_zone), .unit = "m, rad", HALO_WITHIN(1e-6, 10), .fallback = "0.01",
     .help = "The observer answers an error in proportion up to this, and by its square root beyond"},
    {NESO(position_gain), .unit = "1/s", HALO_WITHIN(0, 100), .fallback = "0.3", .help = "Of the outer loop"},
    {NESO(velocity_gain), .unit = "1/s", HALO_WITHIN(0, 1000), .fallback = "10", .help = "Of the inner loop"},
    {NESO(switching_gain), .unit = "m/s^2, rad/s^2", HALO_WITHIN(0, 100), .fallback = "0.01",
     .help = "Of the arctangent that stands for the sliding surface's sign"},
    {NESO(switching_slope), .unit = "s/m, s/rad", HALO_WITHIN(0, 1e4), .fallback = "5",
     .help = "Multiplies the surface within that arctangent"},
    {0},
};

const halo_key halo_ddpg_ladrc_keys[] = {
    {AGENT(controller_bandwidth), BANDWIDTH, .uniform = true, .fallback = "20", .help = controller_help},
    {HALO_KEY_AS(RANGE, halo_ddpg_ladrc_settings, observer_bandwidth), BANDWIDTH, .fallback = "[5, 100]",
     .help = "The range within which the agent sets each observer's"},
    {AGENT(feed_forward), .fallback = "true", .help = feed_forward_help},
    {AGENT(period), .unit = "s", HALO_WITHIN(0.001, 100), .fallback = "1", .help = "Between the agent's actions"},
    {AGENT(memory), .unit = "s", HALO_WITHIN(0.001, 1000), .fallback = "4",
     .help = "Time constant of the filtered errors among its inputs"},
    {AGENT(error_scale), .unit = "m, rad", HALO_WITHIN(1e-9, 100), .uniform = true, .fallback = "1e-4",
     .help = "Divides the errors among its inputs; about half of each sensor's noise, if there is any"},
    {0},
};

const char halo_ddpg_ladrc_route_defaults[] =
    "{controller_bandwidth: 6, observer_bandwidth: [15, 60], period: 0.32, memory: 1, error_scale: 0.001}";
