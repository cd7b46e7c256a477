/* What tuning minimises: the task's errors as a share of the untuned controller's, plus penalties for the cheap ways of
 * lowering them, which are to fail early, to go slowly and to chatter. */
#ifndef HALO_LEARN_TUNE_TUNING_COST_H
#define HALO_LEARN_TUNE_TUNING_COST_H

#include "sim/controllers/classical.h"
#include "sim/task.h"

/* The task's metrics that count. */
typedef struct {
    int count, errors[HALO_MAX_METRICS];
    int pace; /* -1 for none */
} halo_objective;

/* How a controller did on the tuning episodes. */
typedef struct {
    double means[HALO_MAX_METRICS];        /* of the task's metrics */
    double first_scores[HALO_MAX_METRICS]; /* the first episode's */
    double failures;                       /* the share of episodes */
    double command_rate;                   /* 1/s: the mean absolute change of a command, in the first episode */
    double frames;                         /* decisions */
} halo_trial;

/* That which the scenario's `tune.metrics` asks for. */
halo_status halo_objective_of(const halo_scenario *scenario, halo_objective *objective, halo_message *message);

/* Builds the controller from the scenario's keys, and flies it on the scenario's count of tuning episodes. */
halo_status halo_trial_fly(const halo_scenario *scenario, const halo_classical *controller, halo_trial *trial,
                           halo_message *message);

/* 1 for the untuned controller, unless it fails. Never NaN. `command_rate` is the scenario's `tune.command_rate`. */
double halo_tuning_cost(const halo_objective *objective, double command_rate, const halo_trial *trial,
                        const halo_trial *untuned);

#endif
