/* One controller's scores on a scenario's episodes, and its trace of the first. */
#ifndef HALO_SIM_EVALUATION_H
#define HALO_SIM_EVALUATION_H

#include "sim/task.h"

typedef struct {
    const halo_task *task;
    int episodes;
    bool
        determined; /* nothing in the scenario is random: its episodes are fixed cases, such as each thruster's fault */
    int metric_count;
    const halo_metric *metrics; /* the task's, then one for each of the controller's signals that has a summary */
    double *scores;             /* [episode][metric] */
    halo_ending *endings;
    long long decisions; /* summed over episodes */
    int signal_count;
    const halo_signal *signals;
    halo_trace trace; /* of the first episode */
    halo_arena memory;
} halo_evaluation;

/* Makes room for the scenario's episodes. Free `memory` whatever the status. */
halo_status halo_evaluation_init(halo_evaluation *evaluation, const halo_scenario *scenario,
                                 const halo_controller_callbacks *controller, halo_message *message);

static inline double *halo_score(const halo_evaluation *evaluation, int episode) {
    return evaluation->scores + (size_t)episode * evaluation->metric_count;
}

/* The index of "mean_error", or of a list's member such as "rmse.x"; -1 if there is none. */
int halo_metric_named(const halo_evaluation *evaluation, const char *name);
/* The index of a column; -1 if there is none. */
int halo_trace_column(const halo_trace *trace, const char *name);

#endif
