/* From the parts of a study's file to the scenarios and runs that they ask for. */
#ifndef HALO_STUDY_PAPERS_PLAN_RUNS_H
#define HALO_STUDY_PAPERS_PLAN_RUNS_H

#include "study/papers/plan.h"

typedef struct {
    const char *text; /* "key=value" */
    const halo_node *node;
} halo_plan_setting;

/* A training, table, row, column, figure or line. A sweep gives one for each of its values. */
typedef struct {
    const halo_node *node;
    const char *label;
    const halo_node *swept; /* its value, or NULL */
    uint64_t hash;          /* of the settings */
    int setting_count;
    halo_plan_setting *settings;
} halo_plan_part;

/* The parts that together describe a cell or a line. Each overrides those before it. */
typedef struct {
    int count;
    const halo_plan_part *parts[4];
} halo_plan_stack;

/* For a node whose keys have been checked. `swept` is one of its `values`, or NULL. */
halo_status halo_plan_part_read(halo_plan *plan, const halo_node *node, const halo_node *swept, halo_plan_part *part,
                                halo_message *message);

/* A part without a sweep has room for one more setting. */
halo_status halo_plan_add_setting(halo_plan *plan, const char *key, const halo_node *value, halo_plan_part *part,
                                  halo_message *message);

/* The last part's value for the key; NULL if none has it. */
const halo_node *halo_plan_given(const halo_plan_stack *stack, const char *key);
/* The same, for a key that must be given as one word. */
halo_status halo_plan_require(const halo_plan_stack *stack, const char *key, const halo_node **node,
                              halo_message *message);

/* With the first part's settings, then the caller's, then those of the other parts. */
halo_status halo_plan_load_scenario(halo_plan *plan, const halo_plan_stack *stack, halo_scenario **scenario,
                                    halo_message *message);
/* Adds the run to the plan, unless it is there. */
halo_status halo_plan_find_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                               halo_plan_run **run, halo_message *message);

/* Puts the node's file, line and key before the message of a refusal. Returns `status`. */
halo_status halo_plan_blame(const halo_node *node, halo_status status, halo_message *message);

#endif
