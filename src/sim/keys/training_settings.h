/* The `reward`, `train`, `a2c` and `vnrs` groups of a scenario; sim/keys/training_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_TRAINING_SETTINGS_H
#define HALO_SIM_KEYS_TRAINING_SETTINGS_H

#include <stdbool.h>

/* ODARRL's equations (36) to (49). */
typedef struct {
    double progress, horizontal, vertical, yaw;
    double overspeed, failure, baseline_failure, command_change;
    double safe_clearance, pass_clearance, pass_margin, recovery_error;
    int recovery_steps;
    double avoid_horizontal, avoid_yaw, avoid_progress, avoid_growth, shortfall, entry, collision, off_detour;
} halo_reward_settings;

typedef enum { HALO_RECIPE_QUICK, HALO_RECIPE_PAPER } halo_recipe;

typedef struct {
    int recipe; /* a halo_recipe */
    char from[1024];
    int steps_per_decision;
    double survey_share;
    double detour;
    int clone_samples, clone_rounds, clone_epochs;
    double clone_noise;
    int current_frames, obstacle_frames, keep_every;
    int environments, rollout, epochs, encoder_epochs, minibatch;
    double learning_rate, final_learning_rate, gamma, lambda, clip, entropy, initial_std;
    double residual_horizontal, residual_vertical;
    int short_window, long_window, heads;
    double dropout;
    bool bfloat16;
} halo_train_settings;

typedef struct {
    int rollout;
    double learning_rate;
} halo_a2c_settings;

typedef struct {
    int demonstrations, updates;
    double shaping;
} halo_vnrs_settings;

#endif
