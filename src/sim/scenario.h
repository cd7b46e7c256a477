/* A scenario, resolved. Members are named as the keys of its file; io/scenario_keys.c gives their units, ranges,
 * defaults and meanings. A range is {low, high}, drawn uniformly for each episode. */
#ifndef HALO_SIM_SCENARIO_H
#define HALO_SIM_SCENARIO_H

#include "base/arena.h"
#include "base/notes.h"
#include "control/adrc/adrc_settings.h"
#include "control/glider/glider_settings.h"
#include "control/lqr/lqr_settings.h"
#include "control/mpc/mpc_settings.h"
#include "control/pid_settings.h"
#include "control/supervisor_settings.h"
#include "halocline/halocline.h"
#include "model/glide.h"
#include "model/glider_vehicle.h"
#include "model/route.h"
#include "model/vehicle.h"
#include "sim/keys/adjoint_settings.h"
#include "sim/keys/glider_keys.h"
#include "sim/keys/learner_settings.h"
#include "sim/keys/line_settings.h"
#include "sim/keys/plant_settings.h"
#include "sim/keys/timed_settings.h"
#include "sim/keys/training_settings.h"
#include "sim/keys/tune_settings.h"

#include <stdio.h>

/* Speed and heading are those of the leg that ends here. */
typedef struct {
    double north, east, down;
    double speed;       /* 0 for the scenario's */
    double heading_deg; /* NaN for the direction of travel */
    double dwell;       /* s to wait here */
} halo_waypoint;

typedef struct {
    /* A user's route, if there are points. */
    int point_count;
    halo_waypoint *points;
    double origin_latitude_deg, origin_longitude_deg; /* of north = east = 0, on WGS 84; both NaN if not known */
    double corner_tolerance;
    bool smooth;
    /* Otherwise a random one. */
    double length, leg, turn_deg, climb_deg;
} halo_route_settings;

typedef struct {
    double speed[2], bearing_deg[2], dip_deg[2];
    double swing, period; /* speed + swing sin(2 pi t / period) */
    double gust, vertical_gust, gust_time;
    double most_share;
} halo_current_settings;

static inline bool halo_has_gusts(const halo_current_settings *current) {
    return current->gust > 0 || current->vertical_gust > 0;
}

typedef struct {
    int at_count; /* with sphere_count, at most HALO_MAX_SPHERES */
    double at[HALO_MAX_SPHERES];
    double radius, jitter, range;
    int sphere_count, plane_count;
    halo_sphere spheres[HALO_MAX_SPHERES];
    halo_plane planes[HALO_MAX_PLANES];
} halo_obstacle_settings;

typedef struct {
    double off_route, yaw_error_deg;
    double time; /* 0 for 2 x length / speed + dwells + 30 s */
} halo_limits;

typedef enum { HALO_TASK_TRACK, HALO_TASK_LINE, HALO_TASK_GLIDER, HALO_TASK_TIMED, HALO_TASK_COUNT } halo_task_id;

/* Sets of tasks, for keys and controllers that fit only some. */
#define HALO_FOR(task) (1U << HALO_TASK_##task)
#define HALO_ROUTE_TASKS (HALO_FOR(TRACK) | HALO_FOR(LINE))
#define HALO_EVERY_TASK (~0U)
#define HALO_THRUSTER_TASKS (HALO_FOR(TRACK) | HALO_FOR(LINE) | HALO_FOR(TIMED))

typedef enum { HALO_FLOAT32, HALO_FLOAT64 } halo_precision;

struct halo_scenario {
    char name[64], description[256];
    int task; /* a halo_task_id */
    int seed, episodes;
    halo_vehicle vehicle;
    double step, speed;
    double water_density; /* resolved: the scenario's, else the vehicle's */
    int precision;        /* a halo_precision */
    double mass_scale[2], volume_scale[2], added_mass_scale[2], drag_scale[2];
    halo_fault_settings fault;
    halo_actuator_settings actuators;
    halo_sensor_suite sensors;
    int disturbance_count, parameter_count;
    halo_disturbance_settings *disturbances;
    halo_parameter *parameters;
    halo_route_settings route;
    halo_current_settings current;
    halo_obstacle_settings obstacles;
    halo_limits limits;
    double duration, start[HALO_TIMED_AXES];
    int piece_count;
    halo_reference_piece *reference;
    halo_score_settings score;
    halo_reward_settings reward;
    halo_train_settings train;
    halo_a2c_settings a2c;
    halo_vnrs_settings vnrs;
    halo_adjoint_settings adjoint;
    halo_tune_settings tune;
    halo_supervisor_settings supervisor;
    halo_pid_settings pid;
    halo_mpc_settings mpc, mpc_nominal;
    halo_lqr_settings lqr;
    halo_line_settings line;
    halo_pose_pid_settings pose_pid; /* `pid`, where the reference is timed */
    halo_ladrc_settings ladrc;
    halo_neso_dsmc_settings neso_dsmc;
    halo_ddpg_ladrc_settings ddpg_ladrc;
    halo_learner_settings ddpg, sac;
    halo_glider glider; /* `vehicle`, in the task glider */
    halo_glide glide;
    halo_glider_conditions conditions;
    halo_sliding_mode_settings controller;
    halo_ekf_pd_settings ekf_pd;

    /* Derived by the task's `prepare`. */
    char culprit[64];      /* the path of the key that it refused */
    int culprit_character; /* in an expression, from 1 */
    bool disturbances_use_angles;
    const halo_timed_point *timetable; /* NULL if each episode has its own */
    double cruise;                     /* `speed`, or less where the vehicle cannot hold that */
    halo_route drawn;                  /* the user's route, planned; no samples if routes are random */
    halo_route line_route;             /* that of the task `line` */
    halo_notes notes;                  /* what the user should know about what was assumed or changed */

    int setting_count;
    char **settings; /* the key paths that halo_scenario_changes set */
    halo_arena memory;
};

/* Those placed along the route, and those at fixed places. */
static inline int halo_scenario_spheres(const halo_scenario *scenario) {
    return scenario->obstacles.at_count + scenario->obstacles.sphere_count;
}
static inline bool halo_scenario_has_obstacles(const halo_scenario *scenario) {
    return halo_scenario_spheres(scenario) + scenario->obstacles.plane_count > 0;
}

/* For a task's `prepare`. The loader puts the key's file, line and path before the text: "is 9; give ...". */
#define halo_scenario_refuse(scenario, key, message, ...) \
    (snprintf((scenario)->culprit, sizeof(scenario)->culprit, "%s", key), halo_refuse(message, __VA_ARGS__))

/* That of `track`: slows to a speed that the vehicle can hold, and plans the user's route. */
halo_status halo_scenario_prepare(halo_scenario *scenario, halo_message *message);

/* Seconds after which an episode on this route is cut short. A `limits.time` grows as the vehicle is slowed. */
double halo_scenario_time_limit(const halo_scenario *scenario, const halo_route *route);

/* How much of its thrusters' range the vehicle needs, up to 1: what cruising into the strongest current takes, with a
 * brisk change of speed on top. An overpowered vehicle would be thrown about by commands sized for a weak one. */
double halo_range_needed(const halo_scenario *scenario);
/* m that a learnt controller's guidance leaves beside an obstacle, if it can leave what is `wanted`. */
double halo_detour_clearance(const halo_scenario *scenario, double wanted);
/* The `inert` of a key that acts only among obstacles. */
const char *halo_needs_obstacles(const void *scenario);

#endif
