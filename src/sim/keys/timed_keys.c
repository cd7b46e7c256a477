#include "sim/keys/timed_keys.h"

#include "sim/keys/timed_settings.h"

#define AXIS(member, in) HALO_KEY(halo_reference_piece, member), .expression = true, .unit = (in), .fallback = "0"

const halo_key halo_piece_keys[] = {
    {HALO_KEY(halo_reference_piece, until), .unit = "s", HALO_ABOVE(0, 1e6), .otherwise = "the end",
     .help = "When the next piece takes over"},
    {AXIS(x, "m"), .help = "North, in terms of t and the parameters"},
    {AXIS(y, "m"), .help = "East; it may also use x"},
    {AXIS(z, "m"), .help = "Down; it may also use x and y"},
    {AXIS(yaw, "rad"), .help = "Heading; it may also use x, y and z"},
    {0},
};

const halo_key halo_score_keys[] = {
    {HALO_KEY(halo_score_settings, from), .unit = "s", HALO_WITHIN(0, 1e6), .fallback = "0",
     .help = "When errors and cost start to count"},
    {HALO_KEY(halo_score_settings, until), .unit = "s", HALO_ABOVE(0, 1e6), .otherwise = "the end",
     .help = "When they stop"},
    {HALO_KEY(halo_score_settings, effort_weight), HALO_WITHIN(0, 1000), .fallback = "0.1",
     .help = "Cost is the mean norm of the error, plus this times that of the commands"},
    {HALO_KEY(halo_score_settings, band), .unit = "m or rad", HALO_ABOVE(0, 1000), .fallback = "0.04",
     .help = "An axis has settled once its error stays within this"},
    {HALO_KEY(halo_score_settings, diverged), .unit = "m", HALO_ABOVE(0, 1e9), .fallback = "50",
     .help = "An error this large ends the episode"},
    {0},
};
