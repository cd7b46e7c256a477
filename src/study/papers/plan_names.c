#include "study/papers/plan_names.h"

#include "io/suggest.h"

#include <stdio.h>
#include <string.h>

struct halo_plan_doubt {
    const halo_plan_run *run;
    const halo_node *name;
    halo_name_kind kind;
    halo_plan_doubt *next;
};

static bool is_known(const halo_plan_doubt *doubt) {
    const halo_evaluation *evaluation = &doubt->run->entry.evaluation;
    if (doubt->kind == HALO_NAME_COLUMN)
        return halo_trace_column(&evaluation->trace, doubt->name->text) >= 0;
    const int metric = halo_metric_named(evaluation, doubt->name->text);
    return metric >= 0 && evaluation->metrics[metric].aggregate != HALO_CONDITION;
}

/* Fills the message. True if the name is very near a known one. */
static bool blame(const halo_plan_doubt *doubt, halo_message *message) {
    const halo_entry *entry = &doubt->run->entry;
    const halo_evaluation *evaluation = &entry->evaluation;
    const bool is_column = doubt->kind == HALO_NAME_COLUMN;
    char metrics[HALO_MAX_METRICS + HALO_MAX_SIGNALS][64];
    halo_suggestion suggestion = {.typed = doubt->name->text};
    for (int i = 0; is_column && i < evaluation->trace.columns; i++)
        halo_suggest(&suggestion, evaluation->trace.names[i]);
    for (int i = 0; !is_column && i < evaluation->metric_count; i++) {
        const halo_metric *metric = &evaluation->metrics[i];
        snprintf(metrics[i], sizeof *metrics, "%s%s%s", metric->key, metric->part ? "." : "",
                 metric->part ? metric->part : "");
        if (metric->aggregate != HALO_CONDITION)
            halo_suggest(&suggestion, metrics[i]);
    }
    halo_node_blame(doubt->name, message, "is %.60s, which is no %s of %s on %s; did you mean %s?", suggestion.typed,
                    is_column ? "trajectory column" : "metric", entry->controller, entry->scenario, suggestion.nearest);
    return strlen(suggestion.typed) > 3 && halo_suggestion_is_close(&suggestion);
}

halo_status halo_plan_check_name(halo_plan *plan, const halo_plan_run *run, const halo_node *name, halo_name_kind kind,
                                 halo_message *message) {
    const halo_plan_doubt doubt = {run, name, kind, plan->doubts};
    if (is_known(&doubt))
        return HALO_OK;
    if (blame(&doubt, message) || !run->trained.training)
        return HALO_BAD_INPUT;
    if (!(plan->doubts = HALO_TAKE(&plan->file.forest.arena, halo_plan_doubt, 1)))
        return halo_out_of_memory(message);
    *plan->doubts = doubt;
    return HALO_OK;
}

halo_status halo_plan_check_signals(const halo_plan *plan, halo_message *message) {
    for (const halo_plan_doubt *doubt = plan->doubts; doubt; doubt = doubt->next)
        if (!is_known(doubt)) {
            blame(doubt, message);
            return HALO_BAD_INPUT;
        }
    return HALO_OK;
}
