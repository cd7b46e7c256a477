/* Many episodes of a route-tracking scenario, stepped together in blocks of vector lanes.
 *
 * Calls take a range of environments whose `first` is a multiple of `lanes`. They work on whole blocks, so arrays need
 * room for halo_batch_padded(count) rows. Threads may work on different ranges at once. */
#ifndef HALO_SIM_BATCH_H
#define HALO_SIM_BATCH_H

#include "sim/episode.h"
#include "sim/state.h"

typedef struct halo_batch halo_batch;

/* What one decision led to. */
typedef struct {
    float reward;
    float error;        /* m from the route, at its end */
    halo_ending ending; /* the first that the episode met; it stays until the environment is started again */
} halo_outcome;

/* One environment after a step, in world axes unless said. */
typedef struct {
    halo_state state;
    double offset[3]; /* to the route's nearest point */
    double route_time;
    double progress;  /* m gained in the step */
    double power;     /* W */
    double clearance; /* m to the nearest obstacle; infinite if there is none */
    bool failing;     /* the fault acts from the next step on */
} halo_readout;

/* Environments in a block, for the scenario's precision on this processor. */
int halo_batch_lanes(const halo_scenario *scenario);
static inline int halo_batch_padded(int count) {
    return (count + HALO_MAX_BATCH - 1) / HALO_MAX_BATCH * HALO_MAX_BATCH;
}

/* Episodes may use any of `routes`, which must outlive the batch. NULL when memory runs out. */
halo_batch *halo_batch_create(const halo_scenario *scenario, int count, const halo_route *routes, int route_count,
                              halo_arena *memory);

void halo_batch_start(halo_batch *batch, int environment, const halo_episode *episode);
/* Tells how far the vehicle's reckoned position lies from its true one, m. Its place on the route is then that of the
 * reckoned position: it turns each corner, and reaches the goal, where it believes them to be. */
void halo_batch_drift(halo_batch *batch, int environment, const double drift[3]);
/* Holds commands[environment - first][thruster], clipped to [-1, 1], for `steps` physics steps. */
void halo_batch_step(halo_batch *batch, int first, int count, const float *commands, int steps, halo_outcome *outcomes);
/* One step, under commands that are not rounded to float32; their rows are HALO_MAX_THRUSTERS apart. */
void halo_batch_step_exact(halo_batch *batch, int first, int count, const double *commands, halo_outcome *outcomes);
/* Writes rows of control/observation.h, halo_observation_width() apart. */
void halo_batch_observe(const halo_batch *batch, int first, int count, float *rows);
void halo_batch_read(const halo_batch *batch, int first, int count, halo_readout *readouts);

/* Gives the batch's `count` environments the scenario's sensors, in vectors (sim/belief_lanes.h). Its observations are
 * then of what those show at the end of each step call, and they give it its drift. Sets memory->failed if it runs out.
 */
void halo_batch_add_sensors(halo_batch *batch, int count, halo_arena *memory);
/* Call after each halo_batch_start of such a batch. */
void halo_batch_start_sensors(halo_batch *batch, int environment, halo_random random);
/* Turns the measurement of halo_measure into what those sensors show. */
void halo_batch_read_sensors(const halo_batch *batch, int environment, halo_measurement *measurement);

/* What exact sensors show of an environment. */
void halo_measure(const halo_scenario *scenario, const halo_episode *episode, const halo_readout *readout, double time,
                  halo_measurement *measurement);

#endif
