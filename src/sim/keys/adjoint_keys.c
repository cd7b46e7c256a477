#include "sim/keys/adjoint_settings.h"

#define ADJOINT(member) HALO_KEY(halo_adjoint_settings, member)
#define COST(member) HALO_KEY(halo_adjoint_cost, member), HALO_WITHIN(0, 1e6)

// clang-format off
static const halo_key cost_keys[] = {
    {COST(across), .unit = "1/m", .fallback = "6", .help = "Against distance across the route, or from a stop"},
    {COST(along), .unit = "1/m", .fallback = "1.5", .help = "Against falling behind the planned speed, or running ahead"},
    {COST(heading), .unit = "1/rad", .fallback = "0.8", .help = "Against the error in heading"},
    {COST(tilt), .unit = "1/rad^2", .fallback = "1", .help = "Against the square of roll and pitch"},
    {COST(turning), .unit = "s^2/rad^2", .fallback = "0.05", .help = "Against the square of the error in turn rates"},
    {COST(command_change), .fallback = "10", .help = "Against the mean square change of the commands at a decision"},
    {COST(effort), .fallback = "0.03", .help = "Against the mean square of the commands"},
    {0},
};

const halo_key halo_adjoint_keys[] = {
    {ADJOINT(updates), HALO_WITHIN(1, 1e6), .fallback = "1500", .help = "Steps of Adam, each on one window of every environment"},
    {ADJOINT(environments), HALO_WITHIN(1, 4096), .fallback = "64", .help = "Episodes flown at once, rounded up to a multiple of 16"},
    {ADJOINT(window), HALO_WITHIN(2, 1024), .fallback = "32", .help = "Decisions through which a gradient is taken"},
    {ADJOINT(steps_per_decision), HALO_WITHIN(1, 100), .otherwise = "as many as fit in 0.04 s", .help = "Physics steps for which a command is held"},
    {ADJOINT(units), HALO_WITHIN(8, 512), .fallback = "64", .help = "In each of the network's two hidden layers"},
    {ADJOINT(bfloat16), .fallback = "false", .help = "Train with bfloat16 products; slower unless the processor has AVX-512 BF16"},
    {ADJOINT(learning_rate), HALO_ABOVE(0, 1e30), .fallback = "6e-3", .help = "Adam's, at the start; it falls linearly to zero"},
    {ADJOINT(survey_share), HALO_WITHIN(0, 1), .fallback = "0.25",
     .help = "Share of routes with corners, stops and vertical legs, and of episodes flown slowly, sideways or not at all"},
    {ADJOINT(detour), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.4",
     .help = "Gap that guidance leaves as it bends the route round an obstacle; 0 ignores obstacles"},
    {HALO_KEY_AS(GROUP, halo_adjoint_settings, cost), .members = cost_keys, .help = "The weights of what training minimises"},
    {0},
};
// clang-format on
