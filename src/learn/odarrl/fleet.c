#include "learn/odarrl/fleet.h"

static bool is_sensed(const halo_fleet *fleet) { return !halo_sensors_are_exact(&fleet->scenario->sensors); }

void halo_fleet_begin(const halo_fleet *fleet, int environment, halo_random *stream) {
    halo_sortie *sortie = &fleet->sorties[environment];
    sortie->decisions = 0;
    if (!is_sensed(fleet))
        return;
    const int lane = environment % halo_batch_lanes(fleet->scenario);
    halo_readout readouts[HALO_MAX_BATCH];
    halo_batch_read(fleet->batch, environment - lane, lane + 1, readouts);
    halo_belief_begin(&sortie->belief, fleet->scenario, &sortie->episode, (halo_random){halo_random_bits(stream)},
                      &readouts[lane].state);
}

/* Sensors sample after every physics step. */
static void step_sensed(const halo_fleet *fleet, int first, int count, const float *commands, halo_outcome *outcomes) {
    float rewards[HALO_MAX_GROUP] = {0};
    halo_readout readouts[HALO_MAX_GROUP];
    for (int step = 0; step < fleet->scenario->train.steps_per_decision; step++) {
        halo_batch_step(fleet->batch, first, count, commands, 1, outcomes);
        halo_batch_read(fleet->batch, first, count, readouts);
        for (int i = 0; i < count; i++) {
            outcomes[i].reward = rewards[i] += outcomes[i].reward;
            halo_belief_sample(&fleet->sorties[first + i].belief, fleet->batch, first + i, &readouts[i].state);
        }
    }
}

void halo_fleet_step(const halo_fleet *fleet, int first, int count, const float *commands, halo_outcome *outcomes) {
    if (is_sensed(fleet))
        step_sensed(fleet, first, count, commands, outcomes);
    else
        halo_batch_step(fleet->batch, first, count, commands, fleet->scenario->train.steps_per_decision, outcomes);
    for (int i = 0; i < count; i++)
        fleet->sorties[first + i].decisions++;
}

static void measure(const halo_fleet *fleet, int environment, const halo_readout *readout,
                    halo_measurement *measurement) {
    const halo_sortie *sortie = &fleet->sorties[environment];
    halo_measure(fleet->scenario, &sortie->episode, readout, sortie->decisions * fleet->policy->period, measurement);
}

void halo_fleet_measure_exactly(const halo_fleet *fleet, int first, int count, halo_measurement *measurements) {
    halo_readout readouts[HALO_MAX_GROUP];
    halo_batch_read(fleet->batch, first, count, readouts);
    for (int i = 0; i < count; i++)
        measure(fleet, first + i, &readouts[i], &measurements[i]);
}

/* The batch's own row holds for the exact state and a route that guidance does not bend. */
static void correct_row(const halo_fleet *fleet, int environment, const halo_readout *readout, float *row) {
    halo_sortie *sortie = &fleet->sorties[environment];
    halo_measurement measurement;
    measure(fleet, environment, readout, &measurement);
    const bool detours = halo_policy_detours(fleet->policy, &measurement);
    sortie->off_detour = 0;
    if (is_sensed(fleet))
        halo_belief_read(&sortie->belief, &measurement);
    else if (!detours)
        return;
    double last_command[HALO_MAX_THRUSTERS];
    for (int t = 0; t < fleet->policy->observer.thrusters; t++)
        last_command[t] = row[t];
    const double distance = halo_policy_observe(fleet->policy, &measurement, last_command, row);
    if (detours)
        sortie->off_detour = distance;
}

void halo_fleet_observe(const halo_fleet *fleet, int first, int count, float *rows) {
    const size_t width = halo_observation_width(fleet->policy->observer.thrusters);
    halo_batch_observe(fleet->batch, first, count, rows);
    if (!is_sensed(fleet) && (fleet->policy->detour_clearance == 0 || !halo_scenario_has_obstacles(fleet->scenario)))
        return;
    halo_readout readouts[HALO_MAX_GROUP];
    halo_batch_read(fleet->batch, first, count, readouts);
    for (int i = 0; i < count; i++)
        correct_row(fleet, first + i, &readouts[i], rows + i * width);
}

float halo_fleet_reward(const halo_fleet *fleet, int environment, const halo_outcome *outcome) {
    const halo_scenario *scenario = fleet->scenario;
    const double off_detour = fleet->sorties[environment].off_detour;
    return outcome->reward - (float)(scenario->reward.off_detour * off_detour * scenario->train.steps_per_decision);
}

float halo_learnt_reward(const halo_scenario *scenario, float reward, halo_ending ending, double later) {
    const double gamma = scenario->train.gamma, steps = scenario->train.steps_per_decision;
    const double flawless = scenario->reward.progress * scenario->speed * scenario->step * steps;
    const double scale = 5 * (1 - gamma) / steps;
    if (halo_is_failure(ending))
        later = -scale * flawless / (1 - gamma);
    return (float)(scale * (reward - flawless) + gamma * later);
}
