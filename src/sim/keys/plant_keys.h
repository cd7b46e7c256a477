/* The scenario keys of faults, actuators, sensors, disturbances and the parameters of expressions. */
#ifndef HALO_SIM_KEYS_PLANT_KEYS_H
#define HALO_SIM_KEYS_PLANT_KEYS_H

#include "base/keys.h"

extern const halo_key halo_fault_keys[], halo_actuator_keys[], halo_sensor_keys[], halo_disturbance_keys[],
    halo_parameter_keys[];

#endif
