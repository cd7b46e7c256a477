#include "io/file_keys.h"
#include "io/glider_file.h"
#include "sim/controllers/supervision.h"
#include "sim/keys/adrc_keys.h"
#include "sim/keys/classical_keys.h"
#include "sim/keys/lqr_keys.h"
#include "sim/keys/plant_keys.h"
#include "sim/keys/timed_keys.h"
#include "sim/keys/training_keys.h"
#include "sim/task.h"

#include <limits.h>

static const halo_scenario *as_scenario(const void *scenario) { return scenario; }

static const char *needs_random_route(const void *scenario) {
    return as_scenario(scenario)->route.point_count > 0 ? "the route is drawn, not random" : NULL;
}

static const char *needs_drawn_route(const void *scenario) {
    return needs_random_route(scenario) ? NULL : "the route is random; it is for route.file or route.points";
}

static const char *needs_corners(const void *scenario) {
    const bool smooth = needs_random_route(scenario) && as_scenario(scenario)->route.smooth;
    return smooth ? "route.smooth leaves no corners" : needs_drawn_route(scenario);
}

static const char *needs_swing(const void *scenario) {
    return as_scenario(scenario)->current.swing > 0 ? NULL : "current.swing is 0";
}

static const char *needs_gusts(const void *scenario) {
    return halo_has_gusts(&as_scenario(scenario)->current) ? NULL : "current.gust and current.vertical_gust are 0";
}

static const char *needs_current(const void *scenario) {
    return as_scenario(scenario)->current.speed[1] > 0 || !needs_swing(scenario) ? NULL : "current.speed is 0";
}

static const char *needs_current_on_route(const void *scenario) {
    return as_scenario(scenario)->task == HALO_TASK_TRACK ? needs_current(scenario) : "the task is not track";
}

static const char *needs_placed_spheres(const void *scenario) {
    return as_scenario(scenario)->obstacles.at_count > 0 ? NULL : "obstacles.at places no obstacles";
}

static const char *needs_spheres(const void *scenario) {
    const halo_obstacle_settings *obstacles = &as_scenario(scenario)->obstacles;
    return obstacles->at_count + obstacles->sphere_count > 0 ? NULL : "there are no spheres to see";
}

#define WORLD .unit = "m", HALO_WITHIN(-1e8, 1e8)

const halo_key halo_waypoint_keys[] = {
    {HALO_KEY(halo_waypoint, north), WORLD, .help = "Position"},
    {HALO_KEY(halo_waypoint, east), WORLD, .help = "Position"},
    {HALO_KEY(halo_waypoint, down), WORLD, .help = "Depth"},
    {HALO_KEY(halo_waypoint, speed), .unit = "m/s", HALO_WITHIN(0, 20), .fallback = "0",
     .help = "On the leg that ends here; 0 for the scenario's"},
    {HALO_KEY(halo_waypoint, heading_deg), .unit = "degrees", HALO_WITHIN(-720, 720),
     .otherwise = "the direction of travel", .help = "On the leg that ends here, clockwise from north"},
    {HALO_KEY(halo_waypoint, dwell), .unit = "s", HALO_WITHIN(0, 86400), .fallback = "0", .help = "Wait here"},
    {0},
};

static const halo_key route_keys[] = {
    {.name = "file", .type = HALO_KEY_SOURCE, .otherwise = "none", .help = "Your route: CSV, YAML, .plan or QGC WPL"},
    {HALO_KEY_ITEMS(halo_route_settings, points, point_count, HALO_MAX_WAYPOINTS), .allocated = true,
     .members = halo_waypoint_keys, .fallback = "[]", .help = "Or its points, as [north, east, down] or with keys"},
    {HALO_KEY(halo_route_settings, origin_latitude_deg), .unit = "degrees", HALO_WITHIN(-90, 90),
     .otherwise = "the first point of a file in latitude and longitude", .inert = needs_drawn_route,
     .help = "Where north and east are 0, on WGS 84"},
    {HALO_KEY(halo_route_settings, origin_longitude_deg), .unit = "degrees", HALO_WITHIN(-180, 180),
     .otherwise = "the same point", .inert = needs_drawn_route, .help = "Its longitude"},
    {HALO_KEY(halo_route_settings, corner_tolerance), .unit = "m", HALO_WITHIN(0, 100), .fallback = "0.5",
     .inert = needs_corners, .help = "How far rounding may cut a corner of your route"},
    {HALO_KEY(halo_route_settings, smooth), .fallback = "false", .inert = needs_drawn_route,
     .help = "Join your points by a spline instead of straight legs"},
    {HALO_KEY(halo_route_settings, length), .unit = "m", HALO_WITHIN(1, 1000), .fallback = "35",
     .inert = needs_random_route, .help = "Of the random route, which is flown if you give none"},
    {HALO_KEY(halo_route_settings, leg), .unit = "m", HALO_WITHIN(1, 1000), .fallback = "7",
     .inert = needs_random_route, .help = "Between its key points"},
    {HALO_KEY(halo_route_settings, turn_deg), .unit = "degrees", HALO_WITHIN(0, 120), .fallback = "60",
     .inert = needs_random_route, .help = "Each leg after the first turns by up to this, either way"},
    {HALO_KEY(halo_route_settings, climb_deg), .unit = "degrees", HALO_WITHIN(0, 60), .fallback = "20",
     .inert = needs_random_route, .help = "And climbs or dives at up to this"},
    {0},
};

static const halo_key current_keys[] = {
    {HALO_KEY_AS(RANGE, halo_current_settings, speed), .unit = "m/s", HALO_WITHIN(0, 10), .fallback = "0",
     .help = "Of the water over the ground"},
    {HALO_KEY_AS(RANGE, halo_current_settings, bearing_deg), .unit = "degrees", HALO_WITHIN(-720, 720),
     .fallback = "[0, 360]", .inert = needs_current, .help = "That it flows towards, clockwise from north"},
    {HALO_KEY_AS(RANGE, halo_current_settings, dip_deg), .unit = "degrees", HALO_WITHIN(-90, 90), .fallback = "0",
     .inert = needs_current, .help = "Below the horizontal"},
    {HALO_KEY(halo_current_settings, swing), .unit = "m/s", HALO_WITHIN(0, 10), .fallback = "0",
     .help = "Amplitude of a sine that is added to the speed"},
    {HALO_KEY(halo_current_settings, period), .unit = "s", HALO_WITHIN(0.1, 1e6), .fallback = "20",
     .inert = needs_swing, .help = "Of that sine"},
    {HALO_KEY(halo_current_settings, gust), .unit = "m/s", HALO_WITHIN(0, 10), .fallback = "0",
     .help = "Standard deviation of Gauss-Markov gusts, north and east"},
    {HALO_KEY(halo_current_settings, vertical_gust), .unit = "m/s", HALO_WITHIN(0, 10), .fallback = "0",
     .help = "The same, down"},
    {HALO_KEY(halo_current_settings, gust_time), .unit = "s", HALO_WITHIN(0.1, 1e6), .fallback = "5",
     .inert = needs_gusts, .help = "Their time constant"},
    {HALO_KEY(halo_current_settings, most_share), HALO_WITHIN(0, 10), .fallback = "0", .inert = needs_current_on_route,
     .help = "Scales the current down to this share of the vehicle's top speed to its weakest side; 0 leaves it be"},
    {0},
};

static const halo_key sphere_keys[] = {
    {HALO_KEY(halo_sphere, center), WORLD, .help = "North, east, down"},
    {HALO_KEY(halo_sphere, radius), .unit = "m", HALO_ABOVE(0, 1000), .help = "Of the sphere"},
    {0},
};

static const halo_key plane_keys[] = {
    {HALO_KEY(halo_plane, point), WORLD, .help = "Any point on it: north, east, down"},
    {HALO_KEY(halo_plane, normal), HALO_WITHIN(-1000, 1000),
     .help = "Into the water, so [0, 0, -1] for the seabed; any length but zero"},
    {0},
};

static const halo_key obstacle_keys[] = {
    {HALO_KEY_ITEMS(halo_obstacle_settings, at, at_count, HALO_MAX_SPHERES), HALO_ABOVE(0, 1), .fallback = "[]",
     .help = "Spheres on the route, at these shares of its length"},
    {HALO_KEY(halo_obstacle_settings, radius), .unit = "m", HALO_ABOVE(0, 1000), .fallback = "0.45",
     .inert = needs_placed_spheres, .help = "Of those spheres"},
    {HALO_KEY(halo_obstacle_settings, jitter), .unit = "m", HALO_WITHIN(0, 1000), .fallback = "0.3",
     .inert = needs_placed_spheres, .help = "Each is moved north and east by up to this, either way"},
    {HALO_KEY(halo_obstacle_settings, range), .unit = "m", HALO_ABOVE(0, 1000), .fallback = "5", .inert = needs_spheres,
     .help = "Within which a controller sees a sphere"},
    {HALO_KEY_ITEMS(halo_obstacle_settings, spheres, sphere_count, HALO_MAX_SPHERES), .members = sphere_keys,
     .fallback = "[]", .help = "Fixed spheres, each with a center and a radius"},
    {HALO_KEY_ITEMS(halo_obstacle_settings, planes, plane_count, HALO_MAX_PLANES), .members = plane_keys,
     .fallback = "[]", .help = "Surface, seabed or walls, each with a point and a normal"},
    {0},
};

static const halo_key limit_keys[] = {
    {HALO_KEY(halo_limits, off_route), .unit = "m", HALO_ABOVE(0, 1000), .fallback = "3",
     .help = "Distance from the route"},
    {HALO_KEY(halo_limits, yaw_error_deg), .unit = "degrees", HALO_ABOVE(0, 180), .fallback = "90",
     .help = "Error in heading"},
    {HALO_KEY(halo_limits, time), .unit = "s", HALO_WITHIN(0, 1e5), .fallback = "0",
     .help = "0 gives 2 x length / speed + dwells + 30 s, which suits any route"},
    {0},
};

static const char *const precisions[] = {[HALO_FLOAT32] = "float32", [HALO_FLOAT64] = "float64", NULL};

#define GROUP(member, keys) HALO_KEY_AS(GROUP, halo_scenario, member), .members = (keys)
#define FOLDED(member, keys) GROUP(member, keys), .folded = true
#define TRACK .tasks = HALO_FOR(TRACK)
#define TIMED .tasks = HALO_FOR(TIMED)
#define LINE .tasks = HALO_FOR(LINE)
#define ROUTES .tasks = HALO_ROUTE_TASKS
#define THRUSTERS .tasks = HALO_THRUSTER_TASKS
#define GLIDER .tasks = HALO_FOR(GLIDER)

const halo_key halo_scenario_keys[] = {
    {.name = "base", .type = HALO_KEY_SOURCE, .help = "A stock scenario or a file whose keys this one changes"},
    {HALO_KEY(halo_scenario, name), .fallback = "unnamed", .otherwise = "the file's", .help = "For reports"},
    {HALO_KEY(halo_scenario, description), .fallback = "\"\"", .help = "One line about it"},
    {HALO_KEY_AS(CHOICE, halo_scenario, task), .choices = halo_task_names, .fallback = "track",
     .help = "What the controller is asked to do; it decides which other keys there are"},
    {GROUP(vehicle, halo_vehicle_keys), THRUSTERS,
     .help = "A stock vehicle's name, a file's path or the vehicle's keys"},
    {.name = "vehicle",
     .type = HALO_KEY_GROUP,
     .offset = offsetof(halo_scenario, glider),
     .size = sizeof(halo_glider),
     .members = halo_glider_keys,
     GLIDER,
     .help = "A stock glider's name, a file's path or the glider's keys"},
    {HALO_KEY(halo_scenario, seed), HALO_WITHIN(0, INT_MAX), .fallback = "0", .help = "Of all that is random"},
    {HALO_KEY(halo_scenario, episodes), HALO_WITHIN(1, 1e6), .otherwise = "50, or 1 if nothing is random",
     .help = "To evaluate on"},
    {HALO_KEY(halo_scenario, step), .unit = "s", HALO_WITHIN(0.001, 0.1), .fallback = "0.016",
     .help = "Of the physics; subdivided where the vehicle is stiff"},
    {HALO_KEY(halo_scenario, speed), TRACK, .unit = "m/s", HALO_WITHIN(0.01, 20), .fallback = "0.85",
     .help = "Along the route; lowered if the vehicle cannot hold it"},
    {HALO_KEY(halo_scenario, water_density), .unit = "kg/m^3", HALO_WITHIN(500, 2000), .otherwise = "the vehicle's",
     .help = "Of the water"},
    {HALO_KEY_AS(CHOICE, halo_scenario, precision), TRACK, .choices = precisions, .fallback = "float32",
     .help = "Of the physics; float32 is vectorised, float64 is the reference"},
    {HALO_KEY_AS(RANGE, halo_scenario, mass_scale), THRUSTERS, HALO_WITHIN(0.5, 2), .fallback = "1",
     .help = "Multiplies mass and inertia at fixed volume"},
    {HALO_KEY_AS(RANGE, halo_scenario, volume_scale), THRUSTERS, HALO_WITHIN(0.5, 2), .fallback = "1",
     .help = "Multiplies the volume; controllers are told none of these scales"},
    {HALO_KEY_AS(RANGE, halo_scenario, added_mass_scale), THRUSTERS, HALO_WITHIN(0.1, 10), .fallback = "1",
     .help = "Multiplies added mass, drawn for each axis"},
    {HALO_KEY_AS(RANGE, halo_scenario, drag_scale), THRUSTERS, HALO_WITHIN(0.1, 10), .fallback = "1",
     .help = "Multiplies drag, drawn for each axis"},
    {HALO_KEY(halo_scenario, duration), TIMED, .unit = "s", HALO_ABOVE(0, 1e5), .help = "Of an episode"},
    {HALO_KEY(halo_scenario, start), TIMED, .unit = "m or rad", HALO_WITHIN(-1e8, 1e8), .fallback = "[0, 0, 0, 0]",
     .help = "Where the vehicle starts, at rest: x, y, z, yaw"},
    {HALO_KEY_ITEMS(halo_scenario, reference, piece_count, HALO_MAX_PIECES), TIMED, .allocated = true,
     .members = halo_piece_keys, .help = "Where it should be, in pieces that follow one another"},
    {HALO_KEY_ITEMS(halo_scenario, parameters, parameter_count, HALO_MAX_PARAMETERS), THRUSTERS, .allocated = true,
     .members = halo_parameter_keys, .fallback = "[]", .help = "Named numbers for expressions"},
    {HALO_KEY_ITEMS(halo_scenario, disturbances, disturbance_count, HALO_MAX_DISTURBANCES), THRUSTERS,
     .allocated = true, .members = halo_disturbance_keys, .fallback = "[]",
     .help = "Loads as expressions, which add up"},
    {GROUP(route, route_keys), TRACK, .help = "Your own route, or a random one for each episode"},
    {GROUP(current, current_keys), THRUSTERS, .help = "The same everywhere; controllers are not told it"},
    {GROUP(obstacles, obstacle_keys), TRACK, .help = "Touching one with the vehicle's sphere ends the episode"},
    {GROUP(limits, limit_keys), TRACK, .help = "Passing one ends the episode"},
    {GROUP(glide, halo_glide_keys), GLIDER, .help = "The reference: a saw-tooth in depth, from rest on the surface"},
    {GROUP(conditions, halo_glider_condition_keys), GLIDER, .help = "What the glider meets"},
    {GROUP(score, halo_score_keys), TIMED, .help = "How an episode is judged"},
    {GROUP(line, halo_line_keys), LINE, .help = "The straight run due north, and how it is scored"},
    {FOLDED(fault, halo_fault_keys), THRUSTERS, .help = "A thruster that fails; controllers are not told which"},
    {FOLDED(actuators, halo_actuator_keys), THRUSTERS, .help = "Between a controller and the thrusters"},
    {FOLDED(sensors, halo_sensor_keys), .help = "What a controller is shown; exact by default"},
    {FOLDED(supervisor, halo_supervisor_keys), THRUSTERS, .help = "Takes over from a learnt controller in trouble"},
    {FOLDED(pid, halo_pid_keys), ROUTES, .help = "The controller pid"},
    {FOLDED(mpc, halo_mpc_keys), ROUTES, .help = "The controller mpc"},
    {FOLDED(mpc_nominal, HALO_MPC_NOMINAL_KEYS), ROUTES, .fallback = halo_mpc_nominal_defaults,
     .help = "The controller mpc-nominal, which training imitates"},
    {FOLDED(lqr, halo_lqr_keys), TRACK, .help = "The controllers lqr, lqr-mit, lqi, lqr-estimate and lqr-sac"},
    {FOLDED(lqr, halo_lqr_keys), LINE, .fallback = halo_lqr_paper_defaults,
     .help = "The controllers lqr, lqr-mit, lqi, lqr-estimate and lqr-sac"},
    {FOLDED(ladrc, halo_ladrc_keys), TRACK, .fallback = halo_ladrc_route_defaults, .help = "The controller ladrc"},
    {.name = "pid",
     .type = HALO_KEY_GROUP,
     .offset = offsetof(halo_scenario, pose_pid),
     .size = sizeof(halo_pose_pid_settings),
     .members = halo_pose_pid_keys,
     .folded = true,
     TIMED,
     .help = "The controller pid"},
    {FOLDED(ladrc, halo_ladrc_keys), TIMED, .help = "The controller ladrc"},
    {FOLDED(neso_dsmc, halo_neso_dsmc_keys), TIMED, .help = "The controller neso-dsmc"},
    {FOLDED(ddpg_ladrc, halo_ddpg_ladrc_keys), TIMED, .help = "The controller that the method ddpg-ladrc trains"},
    {FOLDED(ddpg_ladrc, halo_ddpg_ladrc_keys), TRACK, .fallback = halo_ddpg_ladrc_route_defaults,
     .help = "The controller that the method ddpg-ladrc trains"},
    {FOLDED(ddpg, halo_ddpg_keys), .tasks = HALO_FOR(TRACK) | HALO_FOR(TIMED), .fallback = halo_ddpg_defaults,
     .help = "How the method ddpg-ladrc learns"},
    {FOLDED(ekf_pd, halo_ekf_pd_keys), GLIDER, .help = "The controller ekf-pd"},
    {FOLDED(controller, halo_sliding_mode_keys), GLIDER, .help = "The controllers rlsmc and sd-rlsmc"},
    {FOLDED(sac, halo_sac_keys), LINE, .help = "How the method lqr-sac trains"},
    {FOLDED(adjoint, halo_adjoint_keys), TRACK, .help = "How the method adjoint learns"},
    {FOLDED(reward, halo_reward_keys), TRACK, .help = "What the method odarrl and its baselines maximise"},
    {FOLDED(train, halo_train_keys), TRACK, .help = "How the method odarrl and its baselines learn"},
    {FOLDED(a2c, halo_a2c_keys), TRACK, .help = "Where the method a2c differs from ppo"},
    {FOLDED(sac, halo_track_sac_keys), TRACK, .fallback = halo_track_sac_defaults,
     .help = "How the methods sac and vnrs-sac learn"},
    {FOLDED(vnrs, halo_vnrs_keys), TRACK, .help = "What the method vnrs-sac adds to sac"},
    {FOLDED(tune, halo_tune_keys), .help = "How the method tune searches a classical controller's gains"},
    {0},
};

halo_task_keys halo_task_keys_of(int task) {
    halo_task_keys own = {0};
    int count = 0;
    for (const halo_key *key = halo_scenario_keys; key->name && count < HALO_MAX_TASK_KEYS; key++)
        if (!key->tasks || key->tasks >> task & 1)
            own.keys[count++] = *key;
    return own;
}
