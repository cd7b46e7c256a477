/* What imperfect sensors make of one episode of a batch: the measured state, and its place on the route. */
#ifndef HALO_SIM_BELIEF_H
#define HALO_SIM_BELIEF_H

#include "control/cursor.h"
#include "sim/batch.h"
#include "sim/sensors.h"

typedef struct {
    halo_sensors sensors;
    halo_cursor cursor; /* at the point nearest to the measured position */
    int steps, steps_when_read;
} halo_belief;

void halo_belief_begin(halo_belief *belief, const halo_scenario *scenario, const halo_episode *episode,
                       halo_random random, const halo_state *state);
/* Call after every physics step of that environment. */
void halo_belief_sample(halo_belief *belief, halo_batch *batch, int environment, const halo_state *state);
/* Turns what halo_measure gave into what the sensors show. Returns the offset from there to the route. */
vec3 halo_belief_read(halo_belief *belief, halo_measurement *measurement);

#endif
