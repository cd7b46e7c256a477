/* A few episodes in closed loop with a controller, which is shown measurements only. */
#ifndef HALO_SIM_FLIGHT_H
#define HALO_SIM_FLIGHT_H

#include "sim/batch.h"

typedef struct {
    const halo_scenario *scenario;
    const halo_controller_callbacks *controller;
    int count, steps;
    int flying_count, flying[HALO_MAX_BATCH]; /* the episodes that have not been dropped */
    halo_route routes[HALO_MAX_BATCH];
    halo_episode episodes[HALO_MAX_BATCH];
    halo_readout readouts[HALO_MAX_BATCH];
    halo_outcome outcomes[HALO_MAX_BATCH];
    float commands[HALO_MAX_BATCH * HALO_MAX_THRUSTERS]; /* [episode][thruster], packed */
    void *states[HALO_MAX_BATCH], *scratch;
    halo_batch *batch;
    halo_arena memory;
} halo_flight;

/* Episodes `first` to `first + count - 1` of a stream; at most HALO_MAX_BATCH. Free `memory` whatever the status. */
halo_status halo_flight_begin(halo_flight *flight, const halo_scenario *scenario,
                              const halo_controller_callbacks *controller, halo_random stream, int first, int count,
                              halo_message *message);
/* Asks the controller for new commands. changes[k] is their mean absolute change for episode flying[k]. */
void halo_flight_decide(halo_flight *flight, double *changes);
/* One physics step. */
void halo_flight_step(halo_flight *flight);
void halo_flight_drop_ended(halo_flight *flight);

/* What a controller is shown of an environment. */
void halo_measure(const halo_scenario *scenario, const halo_episode *episode, const halo_readout *readout, double time,
                  halo_measurement *measurement);

#endif
