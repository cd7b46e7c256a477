/* Tunes a classical controller: CMA-ES over the logarithms of its gains, every candidate flying the same episodes. */
#ifndef HALO_LEARN_TUNE_TUNE_H
#define HALO_LEARN_TUNE_TUNE_H

#include "base/meter.h"
#include "learn/curve.h"
#include "learn/tune/gains.h"
#include "learn/tune/tuning_cost.h"

/* Large: keep it off the stack. */
typedef struct {
    const halo_scenario *scenario;
    halo_scenario start, best; /* copies with the count of tuning episodes; they share its memory */
    halo_gains gains;
    halo_objective objective;
    halo_trial untuned;
    double least_cost;
    halo_cma cma;
} halo_tuning;

/* Writes progress.csv and a checkpoint after each generation, and HALO_CONTROLLER_FILE at the end. It reports to the
 * meter's present activity. `curve` starts empty, and is the caller's to free whatever the status. */
halo_status halo_tune(halo_tuning *tuning, const halo_scenario *scenario, const char *folder, bool resume,
                      halo_curve *curve, halo_meter *meter, halo_message *message);

#endif
