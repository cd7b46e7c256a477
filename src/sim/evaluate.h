/* Flies a controller through a scenario's episodes, and scores each. */
#ifndef HALO_SIM_EVALUATE_H
#define HALO_SIM_EVALUATE_H

#include "base/meter.h"
#include "sim/evaluation.h"

/* Runs scenario->episodes episodes over OpenMP's threads. Fails if one goes non-finite. `meter` may be NULL. Free
 * `evaluation->memory` whatever the status. */
halo_status halo_evaluate(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_stream stream, halo_meter *meter, halo_evaluation *evaluation, halo_message *message);
/* One episode of the evaluation's stream, counted from 0. It becomes the evaluation's first, and so is traced. */
halo_status halo_evaluate_episode(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                                  int episode, halo_meter *meter, halo_evaluation *evaluation, halo_message *message);

#endif
