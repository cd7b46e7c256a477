/* The record of a training run: a row for each iteration. */
#ifndef HALO_LEARN_CURVE_H
#define HALO_LEARN_CURVE_H

#include "halocline/status.h"

/* A value that a row's method or stage does not have is NaN. */
enum {
    HALO_CURVE_STAGE,  /* ODARRL's: 1 cloning, 2 currents, 3 obstacles */
    HALO_CURVE_FRAMES, /* since training began */
    HALO_CURVE_EPISODE_REWARD,
    HALO_CURVE_EPISODE_LENGTH,
    HALO_CURVE_SUCCESS_RATE, /* of recent episodes, the share that did not fail */
    HALO_CURVE_MEAN_ERROR,   /* m, in the rollouts, exploration noise included */
    HALO_CURVE_CLONE_LOSS,
    HALO_CURVE_CLONE_VALIDATION_LOSS,
    HALO_CURVE_POLICY_LOSS,
    HALO_CURVE_VALUE_LOSS,
    HALO_CURVE_APPROXIMATE_KL,
    HALO_CURVE_CLIP_FRACTION,
    HALO_CURVE_EXPLAINED_VARIANCE,
    HALO_CURVE_STD,
    HALO_CURVE_LEARNING_RATE,
    HALO_CURVE_EPISODES,
    HALO_CURVE_UPDATES,
    HALO_CURVE_ACTOR_LOSS,
    HALO_CURVE_CRITIC_LOSS,
    HALO_CURVE_TEMPERATURE,
    HALO_CURVE_TEMPERATURE_LOSS,
    HALO_CURVE_COST, /* on tuning episodes, without exploration */
    HALO_CURVE_GENERATION,
    HALO_CURVE_BEST_COST,
    HALO_CURVE_MEDIAN_COST, /* of a generation's candidates */
    HALO_CURVE_STEP_SIZE,
    HALO_CURVE_COLUMNS
};

enum { HALO_NO_STAGE };

typedef struct {
    int count;
    double (*rows)[HALO_CURVE_COLUMNS]; /* from malloc */
} halo_curve;

/* A new last row, of NaN but for its stage and frames; NULL when memory runs out. */
double *halo_curve_add(halo_curve *curve, int stage, double frames);
/* Those of the last row. */
static inline double halo_curve_frames(const halo_curve *curve) {
    return curve->count ? curve->rows[curve->count - 1][HALO_CURVE_FRAMES] : 0;
}
/* The frames and each column that holds a value, under Stable-Baselines3's name where it has one. */
halo_status halo_curve_write(const halo_curve *curve, const char *path, halo_message *message);

#endif
