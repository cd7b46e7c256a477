#include "learn/curve.h"

#include "base/file.h"
#include "io/csv_write.h"

#include <math.h>
#include <stdlib.h>

static const char *const names[HALO_CURVE_COLUMNS] = {
    [HALO_CURVE_STAGE] = "stage",
    [HALO_CURVE_FRAMES] = "time/total_timesteps",
    [HALO_CURVE_EPISODE_REWARD] = "rollout/ep_rew_mean",
    [HALO_CURVE_EPISODE_LENGTH] = "rollout/ep_len_mean",
    [HALO_CURVE_SUCCESS_RATE] = "rollout/success_rate",
    [HALO_CURVE_MEAN_ERROR] = "rollout/mean_error",
    [HALO_CURVE_CLONE_LOSS] = "clone/loss",
    [HALO_CURVE_CLONE_VALIDATION_LOSS] = "clone/validation_loss",
    [HALO_CURVE_POLICY_LOSS] = "train/policy_gradient_loss",
    [HALO_CURVE_VALUE_LOSS] = "train/value_loss",
    [HALO_CURVE_APPROXIMATE_KL] = "train/approx_kl",
    [HALO_CURVE_CLIP_FRACTION] = "train/clip_fraction",
    [HALO_CURVE_EXPLAINED_VARIANCE] = "train/explained_variance",
    [HALO_CURVE_STD] = "train/std",
    [HALO_CURVE_LEARNING_RATE] = "train/learning_rate",
    [HALO_CURVE_EPISODES] = "time/episodes",
    [HALO_CURVE_UPDATES] = "train/n_updates",
    [HALO_CURVE_ACTOR_LOSS] = "train/actor_loss",
    [HALO_CURVE_CRITIC_LOSS] = "train/critic_loss",
    [HALO_CURVE_TEMPERATURE] = "train/ent_coef",
    [HALO_CURVE_TEMPERATURE_LOSS] = "train/ent_coef_loss",
    [HALO_CURVE_COST] = "eval/cost",
    [HALO_CURVE_GENERATION] = "time/iterations",
    [HALO_CURVE_BEST_COST] = "tune/best_cost",
    [HALO_CURVE_MEDIAN_COST] = "tune/median_cost",
    [HALO_CURVE_STEP_SIZE] = "tune/step_size",
};

double *halo_curve_add(halo_curve *curve, int stage, double frames) {
    /* The rows double in number whenever they reach a power of two. */
    if ((curve->count & (curve->count - 1)) == 0) {
        void *grown = realloc(curve->rows, (curve->count ? 2 * (size_t)curve->count : 1) * sizeof *curve->rows);
        if (!grown)
            return NULL;
        curve->rows = grown;
    }
    double *row = curve->rows[curve->count++];
    for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
        row[column] = NAN;
    row[HALO_CURVE_STAGE] = stage == HALO_NO_STAGE ? NAN : (double)stage;
    row[HALO_CURVE_FRAMES] = frames;
    return row;
}

static bool is_used(const halo_curve *curve, int column) {
    for (int row = 0; row < curve->count; row++)
        if (isfinite(curve->rows[row][column]))
            return true;
    return column == HALO_CURVE_FRAMES;
}

halo_status halo_curve_write(const halo_curve *curve, const char *path, halo_message *message) {
    int used[HALO_CURVE_COLUMNS], count = 0;
    for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
        if (is_used(curve, column))
            used[count++] = column;
    halo_text csv = {0};
    for (int i = 0; i < count; i++)
        halo_text_printf(&csv, "%s%c", names[used[i]], i + 1 < count ? ',' : '\n');
    for (int row = 0; row < curve->count; row++) {
        double values[HALO_CURVE_COLUMNS];
        for (int i = 0; i < count; i++)
            values[i] = curve->rows[row][used[i]];
        halo_csv_write_row(&csv, values, count);
    }
    return halo_file_write_text(path, &csv, message);
}
