/* The loads that a scenario gives as expressions of time, the vehicle's state and its parameters. */
#ifndef HALO_SIM_DISTURBANCE_H
#define HALO_SIM_DISTURBANCE_H

#include "sim/conditions.h"
#include "sim/state.h"

/* For the lanes of one block, and one thread at a time. */
typedef struct halo_disturbance halo_disturbance;

/* Checks the parameters' names and the expressions. */
halo_status halo_disturbance_prepare(halo_scenario *scenario, halo_message *message);
/* Sets memory->failed if memory runs out. */
halo_disturbance *halo_disturbance_create(const halo_scenario *scenario, int lanes, halo_arena *memory);
void halo_disturbance_start(halo_disturbance *disturbance, int lane, const double *parameters);
/* The load in body axes at the middle of the step that follows `steps` others, and starts from `state`. */
void halo_disturbance_load(halo_disturbance *disturbance, int lane, int steps, const halo_state *state, double load[6]);

/* The given names, then the scenario's parameters. */
halo_variables halo_scenario_variables(const halo_scenario *scenario, const char *const *names, int count);
/* As halo_expression_check, for a task's `prepare`. The key is `list.item.member`, with `item` counted from 0. */
halo_status halo_scenario_check_expression(halo_scenario *scenario, const char *list, int item, const char *member,
                                           const char *text, const halo_variables *variables, unsigned *used,
                                           halo_message *message);

#endif
