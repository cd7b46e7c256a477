/* Training episodes as a policy meets them: through the scenario's sensors, and with guidance's detours. Calls take
 * ranges of environments, as those of sim/batch.h do. */
#ifndef HALO_LEARN_ODARRL_FLEET_H
#define HALO_LEARN_ODARRL_FLEET_H

#include "control/policy.h"
#include "sim/belief.h"

#ifndef HALO_MAX_GROUP
#define HALO_MAX_GROUP 64 /* environments in one call; a GPU's thread has one */
#endif

/* One environment's episode. */
typedef struct {
    halo_episode episode;
    int decisions;
    double off_detour;  /* m, when last observed; 0 with no detour */
    halo_belief belief; /* unused if the sensors are exact */
} halo_sortie;

typedef struct {
    const halo_scenario *scenario;
    const halo_policy *policy;
    halo_batch *batch;
    halo_sortie *sorties; /* one for each of its environments */
} halo_fleet;

/* Call once the batch has started the sortie's episode. Only imperfect sensors draw from `stream`. */
void halo_fleet_begin(const halo_fleet *fleet, int environment, halo_random *stream);
/* Holds the commands for one decision. */
void halo_fleet_step(const halo_fleet *fleet, int first, int count, const float *commands, halo_outcome *outcomes);
/* Writes the rows that the deployed policy would make. */
void halo_fleet_observe(const halo_fleet *fleet, int first, int count, float *rows);
/* What exact sensors would show, as an expert is told it. */
void halo_fleet_measure_exactly(const halo_fleet *fleet, int first, int count, halo_measurement *measurements);

/* A decision's whole reward, once the state that it led to has been observed. */
float halo_fleet_reward(const halo_fleet *fleet, int environment, const halo_outcome *outcome);
/* What critics learn from: how far that reward falls short of flawless flight, which keeps their targets near zero and
 * leaves advantages the same. A failure forfeits that flight's value; otherwise `later` is discounted and added. */
float halo_learnt_reward(const halo_scenario *scenario, float reward, halo_ending ending, double later);

#endif
