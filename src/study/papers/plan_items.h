/* Each plans one item of a list at the top of a study's file. */
#ifndef HALO_STUDY_PAPERS_PLAN_ITEMS_H
#define HALO_STUDY_PAPERS_PLAN_ITEMS_H

#include "study/papers/plan_runs.h"

halo_status halo_plan_add_training(halo_plan *plan, const halo_node *node, halo_message *message);
halo_status halo_plan_add_table(halo_plan *plan, const halo_node *node, halo_message *message);
halo_status halo_plan_add_claim(halo_plan *plan, const halo_node *node, halo_message *message);
halo_status halo_plan_add_figure(halo_plan *plan, const halo_node *node, halo_message *message);

/* What NAME or NAME/FILE stands for, with its first seed. Among a sweep's trainings, the stack's settings choose. The
 * product has no training if none has that name. */
halo_status halo_plan_find_product(halo_plan *plan, const halo_plan_stack *stack, const halo_node *word,
                                   halo_plan_product *product, halo_message *message);

#endif
