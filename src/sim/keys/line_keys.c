#include "sim/keys/line_settings.h"

#define LINE(member) HALO_KEY(halo_line_settings, member)

const halo_key halo_line_keys[] = {
    {LINE(samples), HALO_WITHIN(1, 1e5), .fallback = "350", .help = "That are scored, from the moment of the fault"},
    {LINE(steps_per_sample), HALO_WITHIN(1, 100), .fallback = "4", .help = "Physics steps between them"},
    {LINE(patience), .unit = "s", HALO_ABOVE(0, 3600), .fallback = "120",
     .help = "For which an episode waits for its fault before it is given up, unscored"},
    {LINE(speed), .unit = "m/s", HALO_WITHIN(0.01, 5), .fallback = "0.13",
     .help = "Of the route that controllers are shown; an LQR with a lead sets its own pace"},
    {HALO_KEY_ITEMS(halo_line_settings, training_efficiencies, training_count, HALO_MAX_EFFICIENCIES),
     HALO_WITHIN(0, 1), .fallback = "[0, 0.1]",
     .help = "Each episode of training or tuning draws one of these; with none, fault.efficiency"},
    {0},
};
