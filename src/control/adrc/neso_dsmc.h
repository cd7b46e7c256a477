/* A two-loop sliding-mode law on a nonlinear extended state observer. It is a reconstruction: the ADRC paper compares
 * against it and gives its constants, but not its equations. docs/adrc.md has ours. */
#ifndef HALO_CONTROL_ADRC_NESO_DSMC_H
#define HALO_CONTROL_ADRC_NESO_DSMC_H

#include "control/adrc/axes.h"
#include "control/adrc/leso.h"

typedef struct {
    halo_plant plant;
    halo_neso_dsmc_settings settings;
} halo_neso_dsmc;

/* Starts zeroed. */
typedef struct {
    halo_leso estimates[6];
    rotation attitude; /* at the last decision */
    bool started;
} halo_neso_dsmc_state;

void halo_neso_dsmc_decide(const halo_neso_dsmc *neso, halo_neso_dsmc_state *state, const halo_measurement *measurement,
                           double *commands);

halo_act_function halo_neso_dsmc_act;
halo_publish_function halo_neso_dsmc_publish;

#endif
