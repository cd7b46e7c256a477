/* The keys of gliders' controllers in a scenario; sim/keys/glider_keys.c gives their units, ranges, defaults and
 * meanings.
 */
#ifndef HALO_CONTROL_GLIDER_GLIDER_SETTINGS_H
#define HALO_CONTROL_GLIDER_GLIDER_SETTINGS_H

typedef enum { HALO_ACTOR_LAW_CORRECTED, HALO_ACTOR_LAW_PAPER } halo_actor_law;

typedef struct {
    int law; /* a halo_actor_law */
    double width;
} halo_sliding_mode_settings;

typedef struct {
    double period;
    double depth_bandwidth, pitch_bandwidth; /* NaN to suit the actuators */
    double depth_tolerance, pitch_tolerance;
} halo_ekf_pd_settings;

#endif
