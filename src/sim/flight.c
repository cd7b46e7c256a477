#include "sim/flight.h"

#include "model/mixer.h"

#include <stddef.h>
#include <string.h>

halo_status halo_flight_begin(halo_flight *flight, const halo_scenario *scenario, halo_random stream, int first,
                              int count, halo_message *message) {
    *flight = (halo_flight){
        .scenario = scenario, .task = halo_task_of(scenario), .first = first, .count = count, .flying_count = count};
    flight->evaluating = stream.counter == halo_stream_random(scenario, HALO_STREAM_EVALUATION).counter;
    for (int i = 0; i < count; i++) {
        flight->randoms[i] = halo_random_fork(stream, (uint64_t)first + i);
        flight->flying[i] = i;
    }
    return flight->task->begin(flight, message);
}

void halo_flight_measure(halo_flight *flight, int episode, halo_measurement *measurement) {
    memset(measurement, 0, offsetof(halo_measurement, spheres));
    measurement->time = halo_flight_time(flight);
    flight->task->measure(flight, episode, measurement);
}

void halo_flight_command(halo_flight *flight, int episode, const double *commands) {
    const int count = flight->scenario->vehicle.thruster_count;
    double *held = flight->commands[episode], given[HALO_MAX_THRUSTERS] = {0}, change = 0;
    for (int t = 0; t < count; t++)
        given[t] = clamp(commands[t], -1, 1);
    const halo_mixer *mixer = halo_mixer_of(&flight->scenario->vehicle);
    if (mixer)
        mix(mixer, given, given);
    for (int t = 0; t < count; t++) {
        change += fabs(given[t] - held[t]);
        held[t] = given[t];
    }
    flight->command_changes[episode] += change / count;
}

void halo_flight_step(halo_flight *flight) {
    flight->steps++;
    flight->task->step(flight);
    int kept = 0;
    for (int k = 0; k < flight->flying_count; k++)
        if (flight->endings[flight->flying[k]] == HALO_RUNNING)
            flight->flying[kept++] = flight->flying[k];
    flight->flying_count = kept;
}
