#include "sim/flight.h"

#include "base/status.h"
#include "math/vector.h"

#include <string.h>

halo_status halo_flight_begin(halo_flight *flight, const halo_scenario *scenario,
                              const halo_controller_callbacks *controller, halo_random stream, int first, int count,
                              halo_message *message) {
    *flight = (halo_flight){.scenario = scenario, .controller = controller, .count = count, .flying_count = count};
    const int route_count = scenario->drawn.samples ? 1 : count;
    for (int i = 0; i < count; i++) {
        const halo_random random = halo_random_fork(stream, (uint64_t)first + i);
        if (i < route_count)
            HALO_TRY(halo_episode_route(scenario, random, &flight->memory, &flight->routes[i], message));
        halo_episode_draw(scenario, random, &flight->routes[i % route_count], &flight->episodes[i]);
        flight->states[i] = halo_arena_take(&flight->memory, 1, controller->state_size);
        flight->flying[i] = i;
    }
    flight->scratch = halo_arena_take(&flight->memory, 1, controller->scratch_size);
    flight->batch = halo_batch_create(scenario, count, flight->routes, route_count, &flight->memory);
    if (!flight->batch)
        return halo_out_of_memory(message);
    for (int i = 0; i < count; i++) {
        halo_batch_start(flight->batch, i, &flight->episodes[i]);
        if (controller->reset)
            controller->reset(controller->context, flight->states[i]);
    }
    halo_batch_read(flight->batch, 0, count, flight->readouts);
    return HALO_OK;
}

void halo_measure(const halo_scenario *scenario, const halo_episode *episode, const halo_readout *readout, double time,
                  halo_measurement *measurement) {
    const halo_obstacle_settings *settings = &scenario->obstacles;
    measurement->time = time;
    memcpy(measurement->position, readout->position, sizeof readout->position);
    memcpy(measurement->attitude, readout->attitude, sizeof readout->attitude);
    memcpy(measurement->velocity, readout->velocity, sizeof readout->velocity);
    measurement->route = episode->route;
    measurement->route_time = readout->route_time;
    measurement->sphere_count = 0;
    for (int i = 0; i < episode->obstacle_count; i++) {
        const halo_sphere *sphere = &episode->obstacles[i].sphere;
        if (norm3(sub3(splat3(sphere->center), splat3(readout->position))) <= settings->range)
            measurement->spheres[measurement->sphere_count++] = *sphere;
    }
    measurement->plane_count = settings->plane_count;
    for (int i = 0; i < settings->plane_count; i++)
        measurement->planes[i] = settings->planes[i];
}

void halo_flight_decide(halo_flight *flight, double *changes) {
    const int thrusters = flight->scenario->vehicle.thruster_count, count = flight->flying_count;
    if (count < 1)
        return;
    halo_measurement measurements[HALO_MAX_BATCH];
    void *states[HALO_MAX_BATCH];
    double commands[HALO_MAX_BATCH][HALO_MAX_THRUSTERS];
    memset(commands, 0, count * sizeof *commands);
    for (int k = 0; k < count; k++) {
        const int i = flight->flying[k];
        halo_measure(flight->scenario, &flight->episodes[i], &flight->readouts[i],
                     flight->steps * flight->scenario->step, &measurements[k]);
        states[k] = flight->states[i];
    }
    flight->controller->act(flight->controller->context, count, states, measurements, commands, flight->scratch);
    for (int k = 0; k < count; k++) {
        float *held = &flight->commands[(size_t)flight->flying[k] * thrusters];
        changes[k] = 0;
        for (int t = 0; t < thrusters; t++) {
            const float command = (float)clamp(commands[k][t], -1, 1);
            changes[k] += fabsf(command - held[t]) / (double)thrusters;
            held[t] = command;
        }
    }
}

void halo_flight_step(halo_flight *flight) {
    halo_batch_step(flight->batch, 0, flight->count, flight->commands, 1, flight->outcomes);
    halo_batch_read(flight->batch, 0, flight->count, flight->readouts);
    flight->steps++;
}

void halo_flight_drop_ended(halo_flight *flight) {
    int kept = 0;
    for (int k = 0; k < flight->flying_count; k++)
        if (flight->outcomes[flight->flying[k]].ending == HALO_RUNNING)
            flight->flying[kept++] = flight->flying[k];
    flight->flying_count = kept;
}
