#include "sim/keys/classical_keys.h"

#include "sim/scenario.h"

#define PID(member) HALO_KEY(halo_pid_settings, member)
#define MPC(member) HALO_KEY(halo_mpc_settings, member)

const halo_key halo_pid_keys[] = {
    {PID(steps_per_decision), HALO_WITHIN(1, 100), .fallback = "1",
     .help = "Physics steps for which a command is held"},
    {PID(lookahead), .unit = "s", HALO_WITHIN(0, 100), .fallback = "0.15",
     .help = "The line of sight meets the route's tangent this far ahead, plus the velocity loop's response time"},
    {PID(velocity_bandwidth), .unit = "rad/s", HALO_ABOVE(0, 100), .fallback = "10",
     .help = "Of the velocity loops, before the thrusters' lag and the decision period lower it"},
    {PID(attitude_bandwidth), .unit = "rad/s", HALO_ABOVE(0, 100), .fallback = "12",
     .help = "Of the roll, pitch and heading loops, before the thrusters' lag and the decision period lower it"},
    {PID(integral_share), HALO_WITHIN(0, 1), .fallback = "0.3",
     .help = "Each integrator's corner frequency over its loop's bandwidth"},
    {0},
};

const halo_key halo_mpc_keys[] = {
    {MPC(current_drift), .unit = "m/s", HALO_ABOVE(0, 10), .fallback = "0.05",
     .help = "How far the observer expects the current to wander in one second"},
    {MPC(clearance), .fixed = true, .unit = "m", HALO_WITHIN(0, 10), .fallback = "0.05", .inert = halo_needs_obstacles,
     .help = "To keep between the vehicle's sphere and any obstacle"},
    {MPC(damping), HALO_WITHIN(0, 1e4), .fallback = "20",
     .help = "The cost of changing the last plan's thrusts, as a multiple of the cost of thrust"},
    {MPC(steps_per_decision), HALO_WITHIN(1, 100), .fallback = "3",
     .help = "Physics steps for which a command is held"},
    {MPC(horizon), .unit = "s", HALO_WITHIN(0.2, 10), .fallback = "2", .help = "How far ahead it plans"},
    {MPC(stages), HALO_WITHIN(2, HALO_MPC_MAX_STAGES), .fallback = "12",
     .help = "Intervals in the horizon; the first is one decision long, and each is longer than the last"},
    {MPC(iterations), HALO_WITHIN(1, 50), .fallback = "1", .help = "Gauss-Newton steps in each decision"},
    {MPC(horizontal_error), .unit = "m", HALO_WITHIN(0.001, 100), .fallback = "0.02",
     .help = "The distance beside the route that costs as much as one thruster at full thrust"},
    {MPC(vertical_error), .unit = "m", HALO_WITHIN(0.001, 100), .fallback = "0.02",
     .help = "The distance above or below the route that costs as much"},
    {MPC(velocity_error), .unit = "m/s", HALO_WITHIN(0.001, 100), .fallback = "0.1",
     .help = "The error in velocity that costs as much"},
    {MPC(heading_error), .unit = "rad", HALO_WITHIN(0.001, 100), .fallback = "0.6",
     .help = "The error in heading that costs as much"},
    {MPC(tilt_error), .unit = "rad", HALO_WITHIN(0.001, 100), .fallback = "0.8",
     .help = "The roll or pitch that costs as much"},
    {MPC(turn_rate_error), .unit = "rad/s", HALO_WITHIN(0.001, 100), .fallback = "1",
     .help = "The error in angular velocity that costs as much"},
    {0},
};

const char halo_mpc_nominal_defaults[] =
    "{steps_per_decision: 4, horizontal_error: 1, vertical_error: 0.05, velocity_error: 0.4, "
    "heading_error: 0.3, tilt_error: 0.4}";
