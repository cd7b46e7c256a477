/* Flies a controller through a scenario's episodes, and scores each. */
#ifndef HALO_SIM_EVALUATE_H
#define HALO_SIM_EVALUATE_H

#include "base/meter.h"
#include "sim/evaluation.h"

/* Runs scenario->episodes episodes over OpenMP's threads. Fails if one goes non-finite. `meter` may be NULL. Free
 * `evaluation->memory` whatever the status. */
halo_status halo_evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_stream stream, halo_meter *meter, halo_evaluation *evaluation, halo_message *message);
/* `count` episodes of the evaluation's stream, from `first`, which is counted from 0 and is traced. */
halo_status halo_evaluate_some(const halo_scenario *scenario, const halo_controller_callbacks *controller, int first,
                               int count, halo_meter *meter, halo_evaluation *evaluation, halo_message *message);

#endif
