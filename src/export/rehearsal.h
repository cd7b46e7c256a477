/* Flies a controller through a scenario's first episode as it would fly on the vehicle, and records and measures that.
 */
#ifndef HALO_EXPORT_REHEARSAL_H
#define HALO_EXPORT_REHEARSAL_H

#include "control/onboard.h"
#include "sim/flight.h"

enum { HALO_MAX_RECORDED = 100000 };

typedef struct {
    halo_onboard onboard; /* with that episode's route or reference */
    int step_count;
    halo_recorded_step *steps;
    halo_ending ending;  /* HALO_RUNNING if the recording stops at its limit */
    double step_seconds; /* processor time, as a mean over the recording */
    size_t stack;        /* the most bytes that a step took */
    halo_arena memory;
} halo_rehearsal;

/* Free `rehearsal->memory` whatever the status. */
halo_status halo_rehearse(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_rehearsal *rehearsal, halo_message *message);

#endif
