/* A thread for each environment. */
#include "cuda/kernels/kernels.h"
#include "sim/timing_policy.h"

void halo_exact_hull(const halo_scenario *scenario, const halo_conditions *conditions, void *hull) {
    halo_conditions_hull(scenario, conditions, hull);
}

HALO_KERNEL(scatter) {
    halo_environments environments = job->environments;
    halo_episode episode;
    halo_environments_scatter(&environments, i, job->random, &episode);
}

HALO_KERNEL(simulate) {
    halo_environments environments = job->environments;
    float row[HALO_MAX_OBSERVATION], commands[HALO_MAX_THRUSTERS];
    halo_outcome outcome;
    halo_episode episode;
    halo_batch_observe(environments.batch, i, 1, row);
    halo_timing_policy(row, environments.scenario->vehicle.thruster_count, commands);
    halo_batch_step(environments.batch, i, 1, commands, 1, &outcome);
    job->outcomes[i] = outcome;
    if (outcome.ending != HALO_RUNNING)
        halo_environments_restart(&environments, i, &episode);
}
