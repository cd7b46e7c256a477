#include "sim/batch.h"

#include <string.h>

void halo_measure(const halo_scenario *scenario, const halo_episode *episode, const halo_readout *readout, double time,
                  halo_measurement *measurement) {
    const halo_obstacle_settings *settings = &scenario->obstacles;
    measurement->time = time;
    memcpy(measurement->position, readout->state.position, sizeof readout->state.position);
    memcpy(measurement->attitude, readout->state.attitude, sizeof readout->state.attitude);
    memcpy(measurement->velocity, readout->state.velocity, sizeof readout->state.velocity);
    memset(measurement->fresh, true, sizeof measurement->fresh);
    measurement->adapt = halo_fault_is_detected(&scenario->fault, false, readout->failing, 0);
    measurement->route = episode->route;
    measurement->route_time = readout->route_time;
    measurement->sphere_count = 0;
    for (int i = 0; i < episode->obstacle_count; i++) {
        const halo_sphere *sphere = &episode->obstacles[i].sphere;
        if (norm3(sub3(splat3(sphere->center), splat3(readout->state.position))) <= settings->range)
            measurement->spheres[measurement->sphere_count++] = *sphere;
    }
    measurement->plane_count = settings->plane_count;
    for (int i = 0; i < settings->plane_count; i++)
        measurement->planes[i] = settings->planes[i];
}
