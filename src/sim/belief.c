#include "sim/belief.h"

void halo_belief_begin(halo_belief *belief, const halo_scenario *scenario, const halo_episode *episode,
                       halo_random random, const halo_state *state) {
    *belief = (halo_belief){.cursor = {.index = episode->start,
                                       .earliest = episode->start,
                                       .last = episode->route->goal + HALO_ROUTE_TAIL / 4}};
    halo_sensors_begin(&belief->sensors, &scenario->sensors, scenario->step, scenario->vehicle.locked, random, state);
    cursor_load(&belief->cursor, episode->route->samples);
}

void halo_belief_sample(halo_belief *belief, halo_batch *batch, int environment, const halo_state *state) {
    halo_sensors_sample(&belief->sensors, ++belief->steps, state);
    if (belief->sensors.settings.dead_reckoning)
        halo_batch_drift(batch, environment, belief->sensors.reckoned.drift);
}

vec3 halo_belief_read(halo_belief *belief, halo_measurement *measurement) {
    const halo_route *route = measurement->route;
    halo_cursor *cursor = &belief->cursor;
    halo_sensors_read(&belief->sensors, measurement);
    vec3 position = sub3(sub3(splat3(measurement->position), splat3(route->origin)), cursor_anchor(cursor));
    const double elapsed = (belief->steps - belief->steps_when_read) * belief->sensors.step;
    cursor_follow(cursor, route->samples, elapsed / route->period, &position);
    belief->steps_when_read = belief->steps;
    measurement->route_time = route->period * (cursor->index + cursor->share);
    return cursor_offset(cursor, position);
}
