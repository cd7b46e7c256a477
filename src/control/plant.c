#include "control/plant.h"

void halo_plant_init(halo_plant *plant, const halo_vehicle *vehicle, double water_density, double period) {
    *plant = (halo_plant){.water_density = water_density, .period = period};
    halo_frame_init(&plant->frame, vehicle, period);
    halo_hull_init(&plant->hull, vehicle, water_density, 1);
    halo_envelope envelope;
    halo_envelope_init(&envelope, vehicle, water_density, 1);
    halo_allocator_init(&plant->allocator, &envelope);
    for (int t = 0; t < vehicle->thruster_count; t++)
        plant->lag += vehicle->thrusters[t].lag / vehicle->thruster_count;
}

void halo_plant_assume_lag(halo_plant *plant, double lag, double further) {
    const halo_vehicle *stated = plant->frame.vehicle;
    halo_vehicle vehicle = *stated;
    for (halo_thruster *thruster = vehicle.thrusters; thruster < vehicle.thrusters + vehicle.thruster_count; thruster++)
        thruster->lag = (isnan(lag) ? thruster->lag : lag) + further;
    halo_frame_init(&plant->frame, &vehicle, plant->period);
    plant->frame.vehicle = stated;
    plant->lag = (isnan(lag) ? plant->lag : lag) + further;
}

halo_motion halo_measured_motion(const halo_measurement *measurement) {
    return (halo_motion){
        .position = splat3(measurement->position),
        .attitude = {measurement->attitude[0], splat3(measurement->attitude + 1)},
        .nu = {.linear = splat3(measurement->velocity), .angular = splat3(measurement->velocity + 3)},
    };
}
