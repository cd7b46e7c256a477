/* The tables of keys of vehicle and scenario files. */
#ifndef HALO_IO_FILE_KEYS_H
#define HALO_IO_FILE_KEYS_H

#include "base/keys.h"

enum { HALO_MAX_WAYPOINTS = 100000 };

extern const halo_key halo_vehicle_keys[], halo_thruster_keys[], halo_scenario_keys[], halo_waypoint_keys[];

enum { HALO_MAX_TASK_KEYS = 48 };

typedef struct {
    halo_key keys[HALO_MAX_TASK_KEYS + 1];
} halo_task_keys;

/* Those of halo_scenario_keys that a task has. */
halo_task_keys halo_task_keys_of(int task);

#endif
