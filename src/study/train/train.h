/* The methods of `train`. */
#ifndef HALO_STUDY_TRAIN_TRAIN_H
#define HALO_STUDY_TRAIN_TRAIN_H

#include "study/run.h"

enum { HALO_METHOD_READS = 8 };

typedef struct {
    const char *name, *description;
    /* Trains in the run's folder, and fills its results. */
    halo_status (*train)(halo_run *run, bool resume, halo_message *message);
    unsigned tasks; /* that it fits */
    /* May be NULL. Refuses a scenario that it cannot train on. */
    halo_status (*check)(const halo_scenario *scenario, halo_message *message);
    /* For halo_refuse_unread: its groups of keys and those of the controllers flown beside it. Empty if `check` sees to
     * that. */
    const char *reads[HALO_METHOD_READS];
} halo_method;

/* NULL past the last. The first that fits a task is its default. */
const halo_method *halo_method_at(int index);

/* Finds a method, or with a NULL `name` the default (tune or odarrl, if its keys are set), and refuses what it would
 * refuse before starting. */
halo_status halo_method_for(const halo_scenario *scenario, const char *name, const halo_method **method,
                            halo_message *message);

/* Loads a controller and adds its entry to the results, under `label` unless that is NULL. */
halo_status halo_train_evaluate(halo_run *run, const halo_scenario *scenario, const char *name, const char *label,
                                double done, halo_message *message);

halo_status halo_train_adjoint(halo_run *run, bool resume, halo_message *message);
halo_status halo_check_adjoint(const halo_scenario *scenario, halo_message *message);
halo_status halo_train_lqr_sac(halo_run *run, bool resume, halo_message *message);
halo_status halo_train_odarrl(halo_run *run, bool resume, halo_message *message);
halo_status halo_check_sac(const halo_scenario *scenario, halo_message *message);
halo_status halo_train_ddpg_ladrc(halo_run *run, bool resume, halo_message *message);
halo_status halo_train_tune(halo_run *run, bool resume, halo_message *message);
halo_status halo_check_tune(const halo_scenario *scenario, halo_message *message);

#endif
