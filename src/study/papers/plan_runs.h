/* From the parts of a study's file to the scenarios and runs that they ask for. */
#ifndef HALO_STUDY_PAPERS_PLAN_RUNS_H
#define HALO_STUDY_PAPERS_PLAN_RUNS_H

#include "study/papers/plan_parts.h"

/* With the file's settings, the first part's, then the caller's, then those of the other parts. */
halo_status halo_plan_load_scenario(halo_plan *plan, const halo_plan_stack *stack, halo_scenario **scenario,
                                    halo_message *message);
/* Adds the run to the plan, once for each training seed, unless it is there. Without `controller`, the stack names it.
 */
halo_status halo_plan_find_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                               halo_plan_run **run, halo_message *message);

/* The same for what a cell is set against: a controller's name, or a mapping that is laid over the stack. */
halo_status halo_plan_find_rival(halo_plan *plan, halo_plan_stack stack, const halo_node *rival, halo_plan_cell *cell,
                                 halo_message *message);
/* Refuses unless the cell's two runs fly the same episodes. */
halo_status halo_plan_check_paired(const halo_plan_cell *cell, const halo_node *rival, halo_message *message);

#endif
