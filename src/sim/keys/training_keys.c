#include "sim/keys/training_keys.h"

#include "layers/dade.h"
#include "sim/scenario.h"

#define TRAIN(member) HALO_KEY(halo_train_settings, member)
#define REWARD(member) HALO_KEY(halo_reward_settings, member)
#define AVOIDING(member) REWARD(member), .inert = halo_needs_obstacles
#define WEIGHT HALO_WITHIN(0, 1e6)

static const char *const recipes[] = {"quick", "paper", NULL};

// clang-format off
const halo_key halo_train_keys[] = {
    {HALO_KEY_AS(CHOICE, halo_train_settings, recipe), .choices = recipes, .fallback = "quick",
     .help = "Sets the other train and reward keys: quick takes minutes, paper is Tables 1 to 3 as printed"},
    {TRAIN(from), .fallback = "''",
     .help = "A controller file of clone or odarrl to start from, in place of Stage I; the path starts where you run it"},
    {TRAIN(steps_per_decision), HALO_WITHIN(1, 100), .fallback = "4",
     .help = "Physics steps for which the policy's command is held"},
    {TRAIN(survey_share), HALO_WITHIN(0, 1), .fallback = "0.25",
     .help = "Share of training routes that have sharp corners, stops and vertical legs, as users' routes do"},
    {TRAIN(detour), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.4",
     .help = "Gap that guidance leaves as it bends the route round an obstacle; at 0 the policy must find its own way"},
    {TRAIN(clone_samples), HALO_WITHIN(1000, 5e6), .fallback = "60000",
     .help = "Stage I: decisions of the expert to learn from; a fifth are kept for validation"},
    {TRAIN(clone_rounds), HALO_WITHIN(0, 20), .fallback = "4",
     .help = "Stage I: rounds of gathering and fitting; after the first, the clone flies and the expert corrects it. 0 is no clone"},
    {TRAIN(clone_epochs), HALO_WITHIN(1, 1000), .fallback = "10", .help = "Stage I: passes over the samples in each round"},
    {TRAIN(clone_noise), HALO_WITHIN(0, 10), .fallback = "1",
     .help = "Stage I: slow noise on the commands, in units of the residual's scale, to show how to recover"},
    {TRAIN(current_frames), HALO_WITHIN(0, 2e9), .fallback = "500000",
     .help = "Stage II: decisions to train on in currents, summed over environments"},
    {TRAIN(obstacle_frames), .inert = halo_needs_obstacles, HALO_WITHIN(0, 2e9), .fallback = "400000",
     .help = "Stage III: decisions to train on among obstacles, if the scenario has any"},
    {TRAIN(keep_every), HALO_WITHIN(0, 2e9), .fallback = "0",
     .help = "Frames of the last stage between copies of the controller, named frames-N.safetensors; 0 keeps none"},
    {TRAIN(environments), HALO_WITHIN(1, 65536), .fallback = "64", .help = "Episodes flown at once"},
    {TRAIN(rollout), HALO_WITHIN(2, 65536), .fallback = "32", .help = "Decisions in each environment between updates"},
    {TRAIN(epochs), HALO_WITHIN(1, 100), .fallback = "4", .help = "PPO's passes over a rollout"},
    {TRAIN(encoder_epochs), HALO_WITHIN(1, 100), .fallback = "1",
     .help = "How many of those, counted from the last, also train DADE; the others reuse its features"},
    {TRAIN(minibatch), HALO_WITHIN(2, 65536), .fallback = "512", .help = "Decisions in one gradient step"},
    {TRAIN(learning_rate), HALO_ABOVE(0, 1e30), .fallback = "5e-4", .help = "Adam's, at the start of a stage"},
    {TRAIN(final_learning_rate), HALO_WITHIN(0, 1e30), .fallback = "2e-5", .help = "At its end; it falls linearly"},
    {TRAIN(gamma), HALO_WITHIN(0, 0.9999), .fallback = "0.97", .help = "Discount for each decision"},
    {TRAIN(lambda), HALO_WITHIN(0, 1), .fallback = "0.9", .help = "Of generalised advantage estimation"},
    {TRAIN(clip), HALO_ABOVE(0, 1), .fallback = "0.2", .help = "PPO's bound on the change of an action's probability"},
    {TRAIN(entropy), HALO_WITHIN(0, 1), .fallback = "5e-4", .help = "Weight of the entropy bonus"},
    {TRAIN(initial_std), HALO_ABOVE(0, 10), .fallback = "0.6",
     .help = "Of the residual's Gaussian at the start of Stage II, before scaling"},
    {TRAIN(residual_horizontal), HALO_ABOVE(0, 2), .fallback = "0.4",
     .help = "Scale of the residual command, for thrusters that push horizontally"},
    {TRAIN(residual_vertical), HALO_ABOVE(0, 2), .fallback = "0.3", .help = "The same, for those that push vertically"},
    {TRAIN(short_window), HALO_WITHIN(0, HALO_DADE_MAX_WINDOW), .fallback = "10",
     .help = "Decisions that DADE's short branch sees; 0 drops it"},
    {TRAIN(long_window), HALO_WITHIN(0, HALO_DADE_MAX_WINDOW), .fallback = "50",
     .help = "Decisions that its long branch sees; 0 drops it"},
    {TRAIN(heads), HALO_WITHIN(2, 8), .fallback = "4", .help = "DADE's attention heads: 2, 4 or 8"},
    {TRAIN(dropout), HALO_WITHIN(0, 0.9), .fallback = "0", .help = "DADE's, while it is being updated"},
    {TRAIN(bfloat16), .fallback = "false", .help = "Train with bfloat16 products; slower unless the processor has AVX-512 BF16"},
    {0},
};

const halo_key halo_reward_keys[] = {
    {REWARD(progress), .unit = "1/m", WEIGHT, .fallback = "60", .help = "For progress along the route"},
    {REWARD(horizontal), .unit = "1/m", WEIGHT, .fallback = "2", .help = "Against horizontal error, at each physics step"},
    {REWARD(vertical), .unit = "1/m", WEIGHT, .fallback = "2", .help = "Against vertical error"},
    {REWARD(yaw), .unit = "1/rad", WEIGHT, .fallback = "0.4", .help = "Against yaw error"},
    {REWARD(overspeed), HALO_WITHIN(0, 100), .fallback = "2",
     .help = "Times the progress beyond the planned speed that is taken back: 1 caps it, 2 penalises it"},
    {REWARD(failure), WEIGHT, .fallback = "0", .help = "Against an episode's failing, for any reason"},
    {REWARD(baseline_failure), WEIGHT, .fallback = "300",
     .help = "The least that it is for the baselines, which could learn to cut a bad episode short by turning away"},
    {REWARD(command_change), WEIGHT, .fallback = "8", .help = "Against the mean square change of the commands"},
    {AVOIDING(safe_clearance), .unit = "m", HALO_ABOVE(0, 100), .fallback = "0.25",
     .help = "Gap to keep between an obstacle and the vehicle's sphere"},
    {AVOIDING(pass_clearance), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.6",
     .help = "Gap beyond which an obstacle can count as passed"},
    {AVOIDING(pass_margin), .unit = "m", HALO_WITHIN(0, 100), .fallback = "1.5",
     .help = "Progress beyond its radius and the safe clearance, after which it can"},
    {AVOIDING(recovery_error), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.1",
     .help = "Horizontal error at which recovery ends early"},
    {AVOIDING(recovery_steps), HALO_WITHIN(1, 1e6), .fallback = "100",
     .help = "Physics steps over which the tracking penalties return"},
    {AVOIDING(avoid_horizontal), HALO_WITHIN(0, 1), .fallback = "0", .help = "Share of the horizontal penalty kept while avoiding"},
    {AVOIDING(avoid_yaw), HALO_WITHIN(0, 1), .fallback = "0.1", .help = "Share of the yaw penalty kept while avoiding"},
    {AVOIDING(avoid_progress), .unit = "1/m", WEIGHT, .fallback = "0", .help = "Added for progress while avoiding"},
    {AVOIDING(avoid_growth), .unit = "1/m", WEIGHT, .fallback = "0", .help = "For moving away from the obstacle"},
    {AVOIDING(shortfall), WEIGHT, .fallback = "2", .help = "Against the squared share of the safe clearance that is lacking"},
    {AVOIDING(entry), WEIGHT, .fallback = "1", .help = "Against first coming within the safe clearance"},
    {AVOIDING(collision), WEIGHT, .fallback = "20", .help = "Against a collision, on top of failure"},
    {AVOIDING(off_detour), .unit = "1/m", WEIGHT, .fallback = "2", .help = "Against the distance from guidance's detour"},
    {0},
};

const halo_key halo_a2c_keys[] = {
    {HALO_KEY(halo_a2c_settings, rollout), HALO_WITHIN(2, 64), .fallback = "16",
     .help = "Decisions in each environment between updates, each of which is one step on them all"},
    {HALO_KEY(halo_a2c_settings, learning_rate), HALO_ABOVE(0, 1e30), .fallback = "1e-3",
     .help = "RMSprop's, at the start of a stage; it falls by the same share as train.learning_rate"},
    {0},
};

const halo_key halo_vnrs_keys[] = {
    {HALO_KEY(halo_vnrs_settings, demonstrations), HALO_WITHIN(128, 1e6), .fallback = "20000",
     .help = "Decisions of mpc-nominal, to which the value network is fitted and with which SAC's experience begins"},
    {HALO_KEY(halo_vnrs_settings, updates), HALO_WITHIN(0, 1e7), .fallback = "500", .help = "SAC's gradient steps on those alone"},
    {HALO_KEY(halo_vnrs_settings, shaping), HALO_WITHIN(0, 100), .fallback = "0.25",
     .help = "Weight of that network as a potential in the reward"},
    {0},
};
// clang-format on
