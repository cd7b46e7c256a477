#include "study/papers/curves.h"

#include "io/progress_file.h"
#include "study/papers/plan_parts.h"

#include <math.h>

typedef struct {
    const double (*points)[2];
    int count, next;
} seed_curve;

/* Between its points, for an x that rises from call to call; NaN outside them. */
static double value_at(seed_curve *curve, double x) {
    while (curve->next < curve->count && curve->points[curve->next][0] < x)
        curve->next++;
    if (curve->next == curve->count)
        return NAN;
    const double *after = curve->points[curve->next];
    if (after[0] == x || curve->next == 0)
        return after[0] == x ? after[1] : NAN;
    const double *before = curve->points[curve->next - 1];
    return before[1] + (after[1] - before[1]) * (x - before[0]) / (after[0] - before[0]);
}

/* At each x of the first seed that all the others reach. `curve` has room for three times its points. */
static void combine(seed_curve *seeds, halo_plan_curve *curve) {
    double(*least)[2] = curve->points + seeds->count, (*greatest)[2] = least + seeds->count;
    for (int i = 0; i < seeds->count; i++) {
        const double x = seeds->points[i][0];
        double sum = seeds->points[i][1], low = sum, high = sum;
        for (int seed = 1; seed < curve->seeds; seed++) {
            const double y = value_at(&seeds[seed], x);
            sum += y;
            low = fmin(low, y);
            high = fmax(high, y);
        }
        double *back = greatest[seeds->count - 1 - i];
        curve->points[i][0] = least[i][0] = back[0] = x;
        curve->points[i][1] = sum / curve->seeds;
        least[i][1] = isnan(sum) ? NAN : low;
        back[1] = isnan(sum) ? NAN : high;
    }
    curve->count = seeds->count;
}

static halo_status read_seeds(halo_plan *plan, halo_plan_line *line, const char *folder, halo_text *pairs,
                              halo_message *message) {
    halo_plan_curve *curve = &line->curve;
    seed_curve seeds[HALO_STUDY_MAX_SEEDS] = {0};
    curve->seeds = line->training ? line->training->seeds : 1;
    for (int seed = 0; seed < curve->seeds; seed++) {
        halo_path path;
        if (line->training)
            HALO_TRY(
                halo_plan_path(folder, (halo_plan_product){line->training + seed, "progress.csv"}, &path, message));
        HALO_TRY(halo_progress_read(line->training ? path.text : line->progress, line->x, line->y, line->stage,
                                    &pairs[seed], message));
        seeds[seed] = (seed_curve){.points = (const void *)pairs[seed].data,
                                   .count = (int)(pairs[seed].size / sizeof *seeds->points)};
    }
    if (!(curve->points =
              halo_arena_take(&plan->file.forest.arena, 3 * (size_t)seeds->count + 1, sizeof *curve->points)))
        return halo_out_of_memory(message);
    combine(seeds, curve);
    return HALO_OK;
}

halo_status halo_plan_read_curve(halo_plan *plan, halo_plan_line *line, const char *folder, halo_message *message) {
    halo_text pairs[HALO_STUDY_MAX_SEEDS] = {0};
    const halo_status status = read_seeds(plan, line, folder, pairs, message);
    for (int seed = 0; seed < HALO_STUDY_MAX_SEEDS; seed++)
        halo_text_free(&pairs[seed]);
    return halo_plan_blame(line->node, status, message);
}
