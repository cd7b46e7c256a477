/* What the results of `track` mean. */
#include "sim/track.h"
#include "study/metrics.h"
#include "study/report/presentation.h"

#include <math.h>

#define SPEED_TOLERANCE 0.1 /* of the planned speed, beyond which errors are not comparable */

static double mean_of(const halo_entry *entry, int metric) { return halo_metric_estimate(entry, metric).mean; }

static void add_score(halo_text *text, const halo_entry *entry) {
    const int goals = halo_ending_count(entry, HALO_END_GOAL), episodes = entry->evaluation.episodes;
    if (episodes == 1)
        halo_text_printf(text, "%s the goal in one episode", goals ? "reached" : "missed");
    else
        halo_text_printf(text, "reached the goal in %d of %d episodes", goals, episodes);
    const double error = mean_of(entry, HALO_METRIC_MEAN_ERROR);
    halo_text_printf(text, ", with a mean error of %.*f m at %.2f m/s.", error < 0.01 ? 4 : 3, error,
                     mean_of(entry, HALO_METRIC_SPEED));
}

static void judge_outcome(const halo_entry *subject, halo_verdict *verdict) {
    halo_text text = {0};
    halo_text_printf(&text, "%s ", subject->controller);
    add_score(&text, subject);
    halo_verdict_add(verdict, &text, mean_of(subject, HALO_METRIC_GOAL) < 1);
}

static void judge_failures(const halo_entry *subject, const halo_limits *limits, halo_verdict *verdict) {
    const int failed = subject->evaluation.episodes - halo_ending_count(subject, HALO_END_GOAL);
    if (failed == 0)
        return;
    halo_text text = {0};
    halo_text_printf(&text, "%d episode%s failed", failed, failed == 1 ? "" : "s");
    const char *separator = ":";
    for (halo_ending ending = HALO_END_TIME; ending <= HALO_END_COLLISION; ending++) {
        const int count = halo_ending_count(subject, ending);
        if (count == 0)
            continue;
        halo_text_printf(&text, "%s %d ", separator, count);
        if (ending == HALO_END_OFF_ROUTE)
            halo_text_printf(&text, "strayed %g m from the route", limits->off_route);
        else if (ending == HALO_END_YAW)
            halo_text_printf(&text, "turned %g degrees off the heading", limits->yaw_error_deg);
        else
            halo_text_add(&text, ending == HALO_END_TIME ? "ran out of time" : "hit an obstacle");
        separator = ",";
    }
    halo_text_add(&text, ". Errors count only up to the end of each episode.");
    halo_verdict_add(verdict, &text, true);
}

static void judge_speed(const halo_entry *subject, const halo_scenario *scenario, halo_verdict *verdict) {
    const double planned = halo_planned_speed(scenario), excess = mean_of(subject, HALO_METRIC_SPEED) / planned - 1;
    if (!(fabs(excess) > SPEED_TOLERANCE))
        return;
    halo_text text = {0};
    halo_text_printf(&text, "It flew %.0f%% %s than the planned %.2f m/s.%s", 100 * fabs(excess),
                     excess < 0 ? "slower" : "faster", planned, excess < 0 ? " Going slowly flatters the errors." : "");
    halo_verdict_add(verdict, &text, true);
}

/* Reaching the goal comes first: an episode that ends early has had less time to gather error. */
static void judge_rival(const halo_entry *subject, const halo_entry *rival, bool compared, halo_verdict *verdict) {
    const int goals = halo_metric_compare(rival, subject, HALO_METRIC_GOAL);
    const int error = halo_metric_compare(rival, subject, HALO_METRIC_MEAN_ERROR);
    const char *standing = error > 0 ? "did better" : error < 0 ? "did worse" : "showed no clear difference";
    if (goals > 0)
        standing = error < 0 ? "failed less often but strayed further" : "did better";
    else if (goals < 0)
        standing = error > 0 ? "failed more often, though it kept closer until then" : "did worse";
    else if (error != 0 && halo_mostly_fails(error > 0 ? rival : subject))
        standing = error > 0 ? "kept closer, but failed most episodes" : "strayed further, but failed no more often";
    else if (error * (mean_of(rival, HALO_METRIC_GOAL) - mean_of(subject, HALO_METRIC_GOAL)) < 0)
        standing = error > 0 ? "kept closer, but reached fewer goals" : "strayed further, but reached more goals";
    halo_text text = {0};
    halo_text_printf(&text, "%s %s: it ", rival->controller, standing);
    add_score(&text, rival);
    halo_verdict_add(verdict, &text, !compared && halo_overall_compare(rival, subject) > 0);
}

static void judge_residual(const halo_results *results, halo_verdict *verdict) {
    const double cut = halo_results_residual_cut(results);
    if (isnan(cut))
        return;
    const halo_entry *residual = &results->entries[results->residual_entry],
                     *base = &results->entries[results->base_entry];
    const int gain = halo_metric_compare(residual, base, HALO_METRIC_MEAN_ERROR);
    halo_text text = {0};
    halo_text_printf(&text, "Stage II %s its base policy's mean error by %.0f%%, from %.3f m to %.3f m%s.",
                     cut < 0 ? "raised" : "cut", 100 * fabs(cut), mean_of(base, HALO_METRIC_MEAN_ERROR),
                     mean_of(residual, HALO_METRIC_MEAN_ERROR), gain == 0 ? ", which is within chance" : "");
    halo_verdict_add(verdict, &text, gain <= 0);
}

void halo_track_judge(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    const halo_entry *entries[HALO_MAX_ENTRIES];
    const int count = halo_results_rivals(results, entries);
    judge_outcome(entries[0], verdict);
    judge_failures(entries[0], &scenario->limits, verdict);
    judge_speed(entries[0], scenario, verdict);
    for (int i = 1; i < count; i++)
        judge_rival(entries[0], entries[i], results->compared, verdict);
    judge_residual(results, verdict);
}
