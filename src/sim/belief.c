#include "sim/belief.h"

#include "control/mission.h"

void halo_belief_begin(halo_belief *belief, const halo_scenario *scenario, const halo_episode *episode,
                       halo_random random, const halo_state *state) {
    *belief = (halo_belief){.cursor = halo_cursor_at(episode->route, episode->start)};
    halo_sensors_begin(&belief->sensors, &scenario->sensors, scenario->step, scenario->vehicle.locked, random, state);
}

void halo_belief_sample(halo_belief *belief, halo_batch *batch, int environment, const halo_state *state) {
    halo_sensors_sample(&belief->sensors, ++belief->steps, state);
    if (belief->sensors.settings.dead_reckoning)
        halo_batch_drift(batch, environment, belief->sensors.reckoned.drift);
}

vec3 halo_belief_read(halo_belief *belief, halo_measurement *measurement) {
    halo_sensors_read(&belief->sensors, measurement);
    const double elapsed = (belief->steps - belief->steps_when_read) * belief->sensors.step;
    belief->steps_when_read = belief->steps;
    return halo_cursor_track(&belief->cursor, elapsed, measurement);
}
