/* Checks the metrics and columns that a study's file names. */
#ifndef HALO_STUDY_PAPERS_PLAN_NAMES_H
#define HALO_STUDY_PAPERS_PLAN_NAMES_H

#include "study/papers/plan.h"

typedef enum { HALO_NAME_METRIC, HALO_NAME_COLUMN } halo_name_kind;

/* A trained controller's signals are unknown until it exists. So a name that such a run lacks, unless it is a slip for
 * one that it has, is left for halo_plan_check_signals. */
halo_status halo_plan_check_name(halo_plan *plan, const halo_plan_run *run, const halo_node *name, halo_name_kind kind,
                                 halo_message *message);

#endif
