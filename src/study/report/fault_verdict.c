/* What a controller that diagnoses thrusters, or that checks its gains, has to say. */
#include "study/report/verdict.h"

#include "study/metrics.h"

#include <math.h>

static double value_of(const halo_evaluation *evaluation, int episode, const char *metric) {
    const int index = halo_metric_named(evaluation, metric);
    return index < 0 ? NAN : halo_score(evaluation, episode)[index];
}

static void describe_first(const halo_evaluation *evaluation, halo_text *text) {
    const double blamed = value_of(evaluation, 0, "failed_thruster"), stuck = value_of(evaluation, 0, "stuck_thrust");
    if (isnan(blamed))
        return;
    halo_text_printf(text, " In the first, it found thruster %.0f ", blamed);
    if (isnan(stuck))
        halo_text_printf(text, "at %.0f%% efficiency", 100 * value_of(evaluation, 0, "estimated_efficiency"));
    else
        halo_text_printf(text, "stuck at %.1f N", stuck);
    halo_text_printf(text, ", %.2f s from the start.", value_of(evaluation, 0, "alarm_time"));
}

static void judge_diagnosis(const halo_entry *entry, const halo_scenario *scenario, halo_verdict *verdict) {
    const halo_evaluation *evaluation = &entry->evaluation;
    const halo_fault_settings *fault = &scenario->fault;
    const bool healthy =
        fault->thruster_count == 0 || (fault->kind == HALO_FAULT_WEAKENED && fault->efficiency[0] == 1);
    const int episodes = evaluation->episodes;
    int right = 0, wrong = 0;
    for (int i = 0; i < episodes; i++) {
        const double blamed = value_of(evaluation, i, "failed_thruster");
        const bool is_right = !healthy && blamed == value_of(evaluation, i, "fault_thruster");
        right += is_right;
        wrong += !is_right && !isnan(blamed);
    }
    halo_text text = {0};
    halo_text_printf(&text, healthy ? "No thruster failed, and %s blamed one" : "%s named the failed thruster",
                     entry->controller);
    halo_text_printf(&text, " in %d of %d episode%s", healthy ? wrong : right, episodes, episodes == 1 ? "" : "s");
    if (!healthy && wrong > 0)
        halo_text_printf(&text, ", and a sound one in %d", wrong);
    halo_text_add(&text, ".");
    describe_first(evaluation, &text);
    halo_verdict_add(verdict, &text, wrong > 0 || (!healthy && right < episodes));
}

static void judge_gains(const halo_entry *entry, halo_verdict *verdict) {
    double rejected = 0;
    for (int i = 0; i < entry->evaluation.episodes; i++)
        rejected += value_of(&entry->evaluation, i, "rejected_gains");
    if (!(rejected > 0))
        return;
    halo_text text = {0};
    halo_text_printf(&text,
                     "%.0f of the new gains of %s failed the stability check; each time the last good one stayed.",
                     rejected, entry->controller);
    halo_verdict_add(verdict, &text, true);
}

void halo_verdict_on_faults(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    const halo_entry *entries[HALO_MAX_ENTRIES];
    const int count = halo_results_rivals(results, entries);
    for (int i = 0; i < count; i++) {
        if (halo_metric_named(&entries[i]->evaluation, "failed_thruster") >= 0)
            judge_diagnosis(entries[i], scenario, verdict);
        judge_gains(entries[i], verdict);
    }
}
