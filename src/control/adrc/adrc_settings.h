/* The keys of the controllers that work axis by axis; sim/keys/adrc_keys.c gives their units, ranges, defaults and
 * meanings. Lists are x, y, z and yaw. */
#ifndef HALO_CONTROL_ADRC_ADRC_SETTINGS_H
#define HALO_CONTROL_ADRC_ADRC_SETTINGS_H

#include <stdbool.h>

enum { HALO_ADRC_AXES = 4 };

typedef struct {
    double kp[HALO_ADRC_AXES], ki[HALO_ADRC_AXES], kd[HALO_ADRC_AXES];
} halo_pose_pid_settings;

typedef struct {
    double controller_bandwidth[HALO_ADRC_AXES], observer_bandwidth[HALO_ADRC_AXES];
    bool feed_forward;
} halo_ladrc_settings;

typedef struct {
    double observer_gains[3], linear_zone;
    double position_gain, velocity_gain, switching_gain, switching_slope;
} halo_neso_dsmc_settings;

typedef struct {
    double controller_bandwidth[HALO_ADRC_AXES], observer_bandwidth[2];
    bool feed_forward;
    double period, memory, error_scale[HALO_ADRC_AXES];
} halo_ddpg_ladrc_settings;

#endif
