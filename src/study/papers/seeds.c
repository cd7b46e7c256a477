#include "study/papers/seeds.h"

#include <math.h>

/* A cell's runs, as a table of seeds and episodes. */
typedef struct {
    const halo_plan_run *runs[2];
    int metrics[2][HALO_STUDY_MAX_SEEDS];
    double factor;
    bool averaged; /* otherwise each seed gives one value, such as its greatest */
} scores;

static int index_of(const halo_plan_run *run, const char *metric) {
    return halo_metric_named(&run->entry.evaluation, metric);
}

const halo_metric *halo_seeds_metric(const halo_plan_run *run, const char *metric) {
    return &run->entry.evaluation.metrics[index_of(run, metric)];
}

static scores scores_of(const halo_plan_cell *cell, double factor) {
    scores s = {{cell->run, cell->against},
                .factor = factor,
                .averaged = halo_metric_is_averaged(halo_seeds_metric(cell->run, cell->metric))};
    for (int side = 0; side < 2 && s.runs[side]; side++)
        for (int seed = 0; seed < s.runs[side]->seeds; seed++)
            s.metrics[side][seed] = index_of(s.runs[side] + seed, cell->metric);
    return s;
}

static double score(const scores *s, int side, int seed, int episode) {
    const halo_entry *entry = &s->runs[side][seed].entry;
    const int metric = s->metrics[side][seed];
    if (metric < 0) /* a pattern's files may hold controllers with different signals */
        return NAN;
    return s->averaged ? halo_score(&entry->evaluation, episode)[metric] : halo_metric_estimate(entry, metric).mean;
}

static double mean_score(const scores *s, int side, int episode) {
    double sum = 0;
    for (int seed = 0; seed < s->runs[side]->seeds; seed++)
        sum += score(s, side, seed, episode);
    return sum / s->runs[side]->seeds;
}

static double difference(const void *table, int seed, int episode) {
    const scores *s = table;
    const double own = score(s, 0, seed, episode);
    if (!s->runs[1])
        return own;
    return own - s->factor *
                     (s->runs[1]->seeds == s->runs[0]->seeds ? score(s, 1, seed, episode) : mean_score(s, 1, episode));
}

static halo_spread spread_of(const scores *s, bool fixed_episodes) {
    const halo_evaluation *evaluation = &s->runs[0]->entry.evaluation;
    return halo_spread_crossed(difference, s, s->runs[0]->seeds, s->averaged ? evaluation->episodes : 1,
                               fixed_episodes || evaluation->determined || !s->averaged);
}

halo_spread halo_seeds_difference(const halo_plan_cell *cell, double factor) {
    if (cell->against && cell->run->seeds == 1 && cell->against->seeds > 1 && factor != 0) {
        const halo_spread reversed =
            halo_seeds_difference(&(halo_plan_cell){cell->against, cell->run, .metric = cell->metric}, 1 / factor);
        return (halo_spread){-factor * reversed.mean, factor * factor * reversed.variance, reversed.degrees};
    }
    const scores pairs = scores_of(cell, factor);
    const halo_spread spread = spread_of(&pairs, false);
    if (!cell->against || cell->against->seeds == 1 || cell->against->seeds == cell->run->seeds)
        return spread;
    /* Unequal numbers of seeds do not pair, so the other's vary on their own. */
    const scores other = scores_of(&(halo_plan_cell){cell->against, .metric = cell->metric}, 0);
    const halo_spread of_seeds = spread_of(&other, true);
    return halo_spread_add(spread, (halo_spread){0, factor * factor * of_seeds.variance, of_seeds.degrees});
}

static halo_spread own_spread(const halo_plan_run *run, const char *metric) {
    return halo_seeds_difference(&(halo_plan_cell){run, .metric = metric}, 0);
}

halo_estimate halo_seeds_estimate(const halo_plan_run *run, const char *metric) {
    if (run->seeds == 1)
        return halo_metric_estimate(&run->entry, index_of(run, metric));
    const halo_estimate estimate = halo_spread_interval(own_spread(run, metric));
    if (halo_seeds_metric(run, metric)->aggregate != HALO_SHARE)
        return estimate;
    /* Student's interval has no width when every episode goes the same way, so it is widened to Wilson's. */
    const int episodes = run->entry.evaluation.episodes;
    const double low = halo_estimate_share((int)floor(estimate.mean * episodes + 1e-9), episodes).low;
    const double high = halo_estimate_share((int)ceil(estimate.mean * episodes - 1e-9), episodes).high;
    return (halo_estimate){estimate.mean, fmax(fmin(estimate.low, low), 0), fmin(fmax(estimate.high, high), 1)};
}

static bool has_seeds(const halo_plan_cell *cell) { return cell->run->seeds > 1 || cell->against->seeds > 1; }

static halo_contrast contrast_of(const halo_plan_cell *cell) {
    return halo_metric_contrast(&cell->run->entry, &cell->against->entry, index_of(cell->run, cell->metric));
}

double halo_seeds_paired_p(const halo_plan_cell *cell) {
    if (!has_seeds(cell))
        return contrast_of(cell).paired_p;
    const double p = halo_spread_test(halo_seeds_difference(cell, 1));
    if (isnan(p) || halo_seeds_metric(cell->run, cell->metric)->aggregate != HALO_SHARE)
        return p;
    /* A few episodes that all go one way must not count as certainty. */
    const scores s = scores_of(cell, 1);
    int wins = 0, losses = 0;
    for (int episode = 0; episode < cell->run->entry.evaluation.episodes; episode++) {
        const double gain = mean_score(&s, 0, episode) - mean_score(&s, 1, episode);
        wins += gain > 0;
        losses += gain < 0;
    }
    return fmax(p, halo_test_discordant(wins, losses));
}

double halo_seeds_welch_p(const halo_plan_cell *cell) {
    if (!has_seeds(cell) || halo_seeds_metric(cell->run, cell->metric)->aggregate == HALO_SHARE)
        return contrast_of(cell).welch_p;
    halo_spread other = own_spread(cell->against, cell->metric);
    other.mean = -other.mean;
    return halo_spread_test(halo_spread_add(own_spread(cell->run, cell->metric), other));
}

double halo_seeds_failed(const halo_plan_run *run) {
    double failed = 0;
    for (int seed = 0; run && seed < run->seeds; seed++)
        failed += run->entry.evaluation.episodes - halo_success_count(&run[seed].entry);
    return run ? failed / run->seeds / run->entry.evaluation.episodes : 0;
}
