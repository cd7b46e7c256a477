/* How a simulated vehicle falls short of its file. sim/keys/plant_keys.c describes each member. */
#ifndef HALO_SIM_KEYS_PLANT_SETTINGS_H
#define HALO_SIM_KEYS_PLANT_SETTINGS_H

#include "base/expression.h"
#include "halocline/controller.h"

typedef enum { HALO_FAULT_WEAKENED, HALO_FAULT_DEAD, HALO_FAULT_STUCK } halo_fault_kind;
typedef enum { HALO_DETECT_INSTANT, HALO_DETECT_THRESHOLD, HALO_DETECT_NEVER } halo_detection;

typedef struct {
    int thruster_count;
    double thruster[HALO_MAX_THRUSTERS]; /* from 1 */
    int kind;                            /* a halo_fault_kind */
    double efficiency[2], command;
    double time[2], distance[2];
    int detection; /* a halo_detection */
    double threshold;
} halo_fault_settings;

typedef struct {
    double limit, gain[2], lag[2], delay;
} halo_actuator_settings;

typedef struct {
    double noise, rate;
    double dropout_rate, dropout_time[2];
} halo_sensor_settings;

typedef struct {
    union {
        struct {
            halo_sensor_settings position, depth, attitude, velocity, turn_rate;
        };
        halo_sensor_settings of[HALO_SENSOR_COUNT];
    };
    bool dead_reckoning;
    double heading_bias_deg[2];
} halo_sensor_suite;

typedef enum { HALO_FRAME_BODY, HALO_FRAME_WORLD } halo_load_frame;

typedef struct {
    int frame; /* a halo_load_frame */
    halo_expression from, until;
    halo_expression x, y, z, roll, pitch, yaw;
} halo_disturbance_settings;

typedef struct {
    char name[32];
    double value[2], training_spread;
} halo_parameter;

enum { HALO_MAX_DISTURBANCES = 16, HALO_MAX_PARAMETERS = 16 };

#endif
