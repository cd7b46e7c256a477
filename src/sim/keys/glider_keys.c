#include "sim/keys/glider_keys.h"

#include "sim/scenario.h"

#define CONDITION(member) HALO_KEY(halo_glider_conditions, member)
#define EKF_PD(member) HALO_KEY(halo_ekf_pd_settings, member)

const halo_key halo_glide_keys[] = {
    {HALO_KEY(halo_glide, pitch), .unit = "rad", HALO_WITHIN(0.05, 1.2), .fallback = "0.32",
     .help = "Nose down in a dive, and nose up in a climb"},
    {HALO_KEY(halo_glide, sink_rate), .unit = "m/s", HALO_WITHIN(0.001, 5), .fallback = "0.122847",
     .help = "Of descent and of ascent; lowered if the glider cannot hold it"},
    {HALO_KEY(halo_glide, legs), HALO_WITHIN(1, 1000), .fallback = "4", .help = "Dives and climbs, in turn"},
    {HALO_KEY(halo_glide, leg_time), .unit = "s", HALO_WITHIN(1, 1e5), .fallback = "100",
     .help = "Of each, with its turn"},
    {HALO_KEY(halo_glide, turn_time), .unit = "s", HALO_WITHIN(0, 1e5), .fallback = "40",
     .help = "Of the smooth turn that opens each leg; 0 is a step"},
    {0},
};

static const char *needs_uncertainty(const void *scenario) {
    return ((const halo_scenario *)scenario)->conditions.uncertainty > 0 ? NULL : "conditions.uncertainty is 0";
}

static const char *const disturbances[] = {"none", "waves", "current", NULL};

const halo_key halo_glider_condition_keys[] = {
    {CONDITION(surface), .fallback = "true", .help = "The glider stops at a depth of zero"},
    {CONDITION(rate_limits), .fallback = "true", .help = "Without them the pump and the moving mass jump"},
    {CONDITION(uncertainty), HALO_WITHIN(0, 2), .fallback = "0",
     .help = "Each coefficient of drag, lift and moment is larger than stated by a random share, up to this"},
    {CONDITION(uncertainty_period), .unit = "s", HALO_WITHIN(0.1, 1e6), .fallback = "5", .inert = needs_uncertainty,
     .help = "Between draws of those shares"},
    {HALO_KEY_AS(CHOICE, halo_glider_conditions, disturbance), .choices = disturbances, .fallback = "none",
     .help = "Added to the pitch acceleration: slow and up to 0.5 rad/s^2, or quick and up to 0.1"},
    {0},
};

static const char *const laws[] = {"corrected", "paper", NULL};

const halo_key halo_sliding_mode_keys[] = {
    {HALO_KEY_AS(CHOICE, halo_sliding_mode_settings, law), .choices = laws, .fallback = "corrected",
     .help = "By which the actor learns; the paper's is as printed, with its rates"},
    {HALO_KEY(halo_sliding_mode_settings, width), HALO_WITHIN(0.01, 10), .fallback = "0.05",
     .help = "Of each Gaussian, at the start"},
    {0},
};

const halo_key halo_ekf_pd_keys[] = {
    {EKF_PD(period), .fixed = true, .unit = "s", HALO_WITHIN(0.01, 2), .fallback = "0.1",
     .help = "Between decisions; rounded to whole physics steps"},
    {EKF_PD(depth_bandwidth), .unit = "rad/s", HALO_ABOVE(0, 20), .otherwise = "what the pump's range and rate allow",
     .help = "Of the depth loop"},
    {EKF_PD(pitch_bandwidth), .unit = "rad/s", HALO_ABOVE(0, 20),
     .otherwise = "what the moving mass's range and rate allow", .help = "Of the pitch loop"},
    {EKF_PD(depth_tolerance), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.15",
     .help = "The pump rests until this much more error calls for it"},
    {EKF_PD(pitch_tolerance), .unit = "rad", HALO_WITHIN(0, 1), .fallback = "0.02",
     .help = "The moving mass rests until this much more error calls for it"},
    {0},
};
