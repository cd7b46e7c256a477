/* What a vehicle's sensors show of its state: samples at their own rates, with noise and dropouts. The noise is keyed
 * by sensor and step, so every controller meets the same whenever it looks. */
#ifndef HALO_SIM_SENSORS_H
#define HALO_SIM_SENSORS_H

#include "math/random.h"
#include "sim/keys/plant_settings.h"
#include "sim/state.h"

typedef struct {
    halo_sensor_suite settings;
    double step;
    bool locked[6]; /* axes on which there is no noise */
    halo_random random;
    halo_state held;
    double heading_bias; /* rad */
    struct {
        double position[2], velocity[2]; /* north and east */
        double drift[3];                 /* from the true position, when it was last moved on */
        int step;
    } reckoned;
    struct {
        int step;          /* of the sample that is held */
        double ticks;      /* of the sensor's clock by the last sample that was due */
        bool fresh, exact; /* it is not read yet; it is still without its errors */
        double dropout[2]; /* the start and end of the present or the next one, s */
        halo_random dropouts;
    } of[HALO_SENSOR_COUNT];
} halo_sensors;

bool halo_sensors_are_exact(const halo_sensor_suite *settings);
bool halo_sensors_are_random(const halo_sensor_suite *settings);

/* Every sensor samples the first state. `step` is the physics step, s; `locked` is as a vehicle's. */
void halo_sensors_begin(halo_sensors *sensors, const halo_sensor_suite *settings, double step, const bool locked[6],
                        halo_random random, const halo_state *state);
/* Call after every physics step; `steps` counts them. */
void halo_sensors_sample(halo_sensors *sensors, int steps, const halo_state *state);
/* Fills the position, attitude, velocity and `fresh`. */
void halo_sensors_read(halo_sensors *sensors, halo_measurement *measurement);

#endif
