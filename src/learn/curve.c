#include "learn/curve.h"

#include "base/file.h"
#include "io/csv_write.h"

#include <math.h>
#include <stdlib.h>

const char *halo_curve_name(int column) {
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
    };
    return names[column];
}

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
    row[HALO_CURVE_STAGE] = stage;
    row[HALO_CURVE_FRAMES] = frames;
    return row;
}

halo_status halo_curve_write(const halo_curve *curve, const char *path, halo_message *message) {
    halo_text csv = {0};
    for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
        halo_text_printf(&csv, "%s%c", halo_curve_name(column), column + 1 < HALO_CURVE_COLUMNS ? ',' : '\n');
    for (int row = 0; row < curve->count; row++)
        halo_csv_write_row(&csv, curve->rows[row], HALO_CURVE_COLUMNS);
    return halo_file_write_text(path, &csv, message);
}
