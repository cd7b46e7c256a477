#include "study/report/handovers.h"

#include "control/supervisor.h"
#include "study/metrics.h"

#include <string.h>

/* The metric of the supervisor's first signal, which its others follow; -1 if it never took over. */
static int first_metric(const halo_entry *entry) {
    const halo_evaluation *evaluation = &entry->evaluation;
    const int metric = halo_metric_named(evaluation, halo_supervisor_signals[HALO_FALLBACK_SHARE].key);
    const bool supervised =
        halo_metric_named(evaluation, halo_supervisor_signals[HALO_FALLBACK_CAUSE].key) == metric + HALO_FALLBACK_CAUSE;
    return metric >= 0 && supervised && halo_metric_estimate(entry, metric).mean > 0 ? metric : -1;
}

bool halo_handovers_hide(const halo_entry *entry, const char *key) {
    for (int i = 0; i < HALO_SUPERVISOR_SIGNALS; i++)
        if (strcmp(key, halo_supervisor_signals[i].key) == 0)
            return i != HALO_FALLBACK_SHARE || first_metric(entry) < 0;
    return false;
}

void halo_handovers_describe(const halo_entry *entry, int episode, halo_text *text) {
    const int metric = first_metric(entry);
    const double *score = halo_score(&entry->evaluation, episode);
    if (metric >= 0 && score[metric] > 0)
        halo_text_printf(text, " The supervisor took over at %.1f s, and flew %.0f%% of the episode.",
                         score[metric + HALO_FALLBACK_TIME], 100 * score[metric]);
}

static void add_cause(halo_text *text, halo_trouble cause, const halo_scenario *scenario) {
    const halo_supervisor_settings *settings = &scenario->supervisor;
    if (cause == HALO_TROUBLE_INPUT)
        halo_text_add(text, "a measurement was not finite");
    else if (cause == HALO_TROUBLE_STALE)
        halo_text_printf(text, "a sensor was over %g s late", settings->stale);
    else if (cause == HALO_TROUBLE_OUTPUT)
        halo_text_add(text, "its commands were not finite");
    else if (cause == HALO_TROUBLE_ERROR)
        halo_text_printf(text, "it strayed over %g m", settings->error);
    else
        halo_text_printf(text, "it turned over %g degrees off the heading", settings->yaw_error_deg);
    const bool stopped = settings->neutral || cause == HALO_TROUBLE_INPUT || cause == HALO_TROUBLE_STALE;
    halo_text_add(text, stopped ? ", so the thrusters stopped" : ", so pid flew");
}

/* Counts the episodes whose first handover had this cause, and names the first of them. */
static void add_episodes(halo_text *text, const halo_evaluation *evaluation, int metric, halo_trouble cause,
                         const halo_scenario *scenario) {
    int count = 0, first = 0;
    for (int i = evaluation->episodes - 1; i >= 0; i--)
        if (halo_score(evaluation, i)[metric + HALO_FALLBACK_CAUSE] == cause) {
            count++;
            first = i;
        }
    if (count == 0)
        return;
    halo_text_printf(text, " In %d episode%s ", count, count == 1 ? "" : "s");
    add_cause(text, cause, scenario);
    halo_text_printf(text, ", first at %.1f s in episode %d.",
                     halo_score(evaluation, first)[metric + HALO_FALLBACK_TIME], first + 1);
}

void halo_verdict_on_handovers(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    const halo_entry *entries[HALO_MAX_ENTRIES];
    const int count = halo_results_rivals(results, entries);
    for (int i = 0; i < count; i++) {
        const int metric = first_metric(entries[i]);
        if (metric < 0)
            continue;
        halo_text text = {0};
        halo_text_printf(&text, "The supervisor took over from %s for %.3g%% of the time, which its scores include.",
                         entries[i]->controller, 100 * halo_metric_estimate(entries[i], metric).mean);
        for (halo_trouble cause = HALO_TROUBLE_INPUT; cause < HALO_TROUBLE_COUNT; cause++)
            add_episodes(&text, &entries[i]->evaluation, metric, cause, scenario);
        halo_verdict_add(verdict, &text, true);
    }
}
