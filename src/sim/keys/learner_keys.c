#include "sim/keys/learner_settings.h"

#define LEARNER(member) HALO_KEY(halo_learner_settings, member)

// clang-format off
#define BUDGET_KEYS \
    {LEARNER(frames), HALO_WITHIN(1, 2e9), .fallback = "100000", .help = "Decisions to train on, summed over environments"}, \
    {LEARNER(environments), HALO_WITHIN(1, 1024), .fallback = "1", .help = "Episodes flown at once"}, \
    {LEARNER(gamma), HALO_WITHIN(0, 0.9999), .fallback = "0.99", .help = "Discount for each decision"}

#define SHARED_KEYS \
    {LEARNER(warm_up), HALO_WITHIN(0, 2e9), .fallback = "1000", .help = "Frames before the first update; an untrained actor's are uniformly random"}, \
    {LEARNER(updates_per_frame), HALO_ABOVE(0, 100), .fallback = "1", .help = "Gradient steps for each frame after those"}, \
    {LEARNER(replay), HALO_WITHIN(1024, 1e7), .fallback = "1000000", .help = "Frames that the replay buffer holds"}, \
    {LEARNER(minibatch), HALO_WITHIN(1, 4096), .fallback = "256", .help = "Frames in one gradient step"}, \
    {LEARNER(layers), HALO_WITHIN(1, 4), .fallback = "2", .help = "Hidden layers of the actor and of each critic"}, \
    {LEARNER(units), HALO_WITHIN(1, 1024), .fallback = "256", .help = "Rectified units in each of them"}, \
    {LEARNER(actor_rate), HALO_ABOVE(0, 1e30), .fallback = "3e-4", .help = "Adam's learning rate for the actor"}, \
    {LEARNER(critic_rate), HALO_ABOVE(0, 1e30), .fallback = "3e-4", .help = "The same, for the critics"}, \
    {LEARNER(final_rate_share), HALO_WITHIN(0, 1), .fallback = "1", .help = "Both rates fall linearly to this share by the last frame"}, \
    {LEARNER(target_rate), HALO_ABOVE(0, 1), .fallback = "0.005", .help = "Share of the way that the target networks move at each update"}, \
    {LEARNER(bfloat16), .fallback = "false", .help = "Train with bfloat16 products; slower unless the processor has AVX-512 BF16"}

#define ENTROPY_KEYS \
    {LEARNER(initial_temperature), HALO_ABOVE(0, 1e6), .fallback = "1", \
     .help = "Weight of the policy's entropy at the start; it is then learned, at the actor's rate"}, \
    {LEARNER(target_entropy), .unit = "nat", HALO_WITHIN(-20, 0.69), .fallback = "-1", \
     .help = "The entropy that the temperature aims for, for each action"}

const halo_key halo_sac_keys[] = {BUDGET_KEYS, SHARED_KEYS, ENTROPY_KEYS, {0}};
const halo_key halo_track_sac_keys[] = {SHARED_KEYS, ENTROPY_KEYS, {0}};

const halo_key halo_ddpg_keys[] = {
    BUDGET_KEYS,
    SHARED_KEYS,
    {LEARNER(noise_variance), HALO_WITHIN(0, 4), .fallback = "0.2",
     .help = "Of the Gaussian exploration noise at the start; actions span -1 to 1"},
    {LEARNER(noise_decay), HALO_WITHIN(0, 1), .fallback = "1e-5", .help = "Share of that variance lost with each frame"},
    {0},
};
// clang-format on

const char halo_track_sac_defaults[] =
    "{warm_up: 10000, updates_per_frame: 0.015625, replay: 100000, actor_rate: 5e-4, critic_rate: 2e-3, "
    "final_rate_share: 0.04, target_rate: 0.05, initial_temperature: 0.005}";

const char halo_ddpg_defaults[] =
    "{frames: 20000, environments: 4, "
    "replay: 100000, minibatch: 64, units: 64, actor_rate: 1e-3, critic_rate: 5e-4, gamma: 0.98}";
