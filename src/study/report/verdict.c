#include "study/report/verdict.h"

#include "study/metrics.h"
#include "study/report/handovers.h"
#include "study/report/presentation.h"

#include <stdio.h>

void halo_verdict_add(halo_verdict *verdict, halo_text *text, bool caution) {
    if (verdict->count < HALO_COUNT(verdict->findings)) {
        halo_finding *finding = &verdict->findings[verdict->count++];
        snprintf(finding->text, sizeof finding->text, "%s", text->data ? text->data : "");
        finding->caution = caution;
    }
    halo_text_free(text);
}

static void add_score(halo_text *text, const halo_entry *entry) {
    const halo_task *task = entry->evaluation.task;
    const halo_metric *metric = &task->metrics[task->headline];
    const int completed = halo_success_count(entry), episodes = entry->evaluation.episodes;
    if (episodes == 1)
        halo_text_printf(text, "%s one episode", completed ? "completed" : "did not complete its");
    else
        halo_text_printf(text, "completed %d of %d episodes", completed, episodes);
    halo_text_printf(text, ". %s: %s%s%s.", metric->label,
                     halo_metric_format(metric, halo_metric_estimate(entry, task->headline).mean).text,
                     metric->unit ? " " : "", metric->unit ? metric->unit : "");
}

static void judge_failures(const halo_entry *subject, halo_verdict *verdict) {
    if (halo_success_count(subject) == subject->evaluation.episodes)
        return;
    halo_text text = {0};
    halo_text_add(&text, "Episodes ended early:");
    for (halo_ending ending = HALO_END_TIME; ending < HALO_END_NOT_FINITE; ending++)
        if (halo_ending_count(subject, ending) > 0)
            halo_text_printf(&text, " %d as \"%s\".", halo_ending_count(subject, ending), halo_ending_name(ending));
    halo_text_add(&text, " Errors count only up to the end of each episode.");
    halo_verdict_add(verdict, &text, true);
}

static void judge_rival(const halo_entry *subject, const halo_entry *rival, bool compared, halo_verdict *verdict) {
    const int gain = halo_overall_compare(rival, subject);
    halo_text text = {0};
    halo_text_printf(&text, "%s %s: it ", rival->controller,
                     gain > 0   ? "did better"
                     : gain < 0 ? "did worse"
                                : "showed no clear difference");
    add_score(&text, rival);
    halo_verdict_add(verdict, &text, gain > 0 && !compared);
}

void halo_verdict_by_headline(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    (void)scenario;
    const halo_entry *entries[HALO_MAX_ENTRIES];
    const int count = halo_results_rivals(results, entries);
    halo_text text = {0};
    halo_text_printf(&text, "%s ", entries[0]->controller);
    add_score(&text, entries[0]);
    halo_verdict_add(verdict, &text, halo_success_count(entries[0]) < entries[0]->evaluation.episodes);
    judge_failures(entries[0], verdict);
    for (int i = 1; i < count; i++)
        judge_rival(entries[0], entries[i], results->compared, verdict);
}

static bool beats_all(const halo_results *results, int which) {
    for (int i = 0; i < results->entry_count; i++)
        if (i != which && halo_overall_compare(&results->entries[which], &results->entries[i]) <= 0)
            return false;
    return true;
}

static void name_winner(const halo_results *results, halo_verdict *verdict) {
    const halo_evaluation *first = &results->entries[0].evaluation;
    int winner = 0;
    while (winner < results->entry_count && !beats_all(results, winner))
        winner++;
    halo_text text = {0};
    if (winner == results->entry_count)
        halo_text_add(&text, "No controller clearly did best.");
    else
        halo_text_printf(&text, "%s did best%s.", results->entries[winner].controller,
                         first->episodes == 1 ? ", in a single episode"
                         : first->determined  ? ", over fixed cases that leave nothing to chance"
                                              : ", by more than chance would explain");
    halo_verdict_add(verdict, &text, false);
}

void halo_verdict_reach(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict) {
    verdict->count = 0;
    if (results->compared)
        name_winner(results, verdict);
    halo_presentation_of(scenario)->judge(results, scenario, verdict);
    halo_verdict_on_handovers(results, scenario, verdict);
    halo_verdict_on_faults(results, scenario, verdict);
}
