#include "sim/controllers/classical.h"

#include "base/status.h"
#include "control/mpc/mpc.h"
#include "control/pid.h"
#include "sim/controllers/adrc_controllers.h"
#include "sim/controllers/glider_controllers.h"
#include "sim/controllers/lqr_controllers.h"

#include <string.h>

/* A vehicle may state less lag than any that the scenario draws, as Gazebo's do, which have none. Gains for that would
 * oscillate, so the longest of the range stands in. */
static halo_plant plant_of(const halo_scenario *scenario, int steps_per_decision) {
    halo_plant plant;
    halo_plant_init(&plant, &scenario->vehicle, scenario->water_density, steps_per_decision * scenario->step);
    const double *drawn = scenario->actuators.lag;
    if (drawn[0] < drawn[1] && plant.lag < 0.999 * drawn[0]) /* a mean of equal lags may round down */
        halo_plant_assume_lag(&plant, drawn[1], 0);
    return plant;
}

static halo_status build_pid(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                             halo_message *message) {
    halo_pid *pid = HALO_TAKE(memory, halo_pid, 1);
    if (!pid)
        return halo_out_of_memory(message);
    const halo_plant plant = plant_of(scenario, scenario->pid.steps_per_decision);
    halo_pid_init(pid, &plant, &scenario->pid, scenario->cruise);
    *callbacks = (halo_controller_callbacks){.name = "pid",
                                             .context = pid,
                                             .steps_per_decision = scenario->pid.steps_per_decision,
                                             .state_size = sizeof(halo_pid_state),
                                             .act = halo_pid_act};
    return HALO_OK;
}

/* Fills in what the two MPCs share. */
static halo_status add_mpc(const halo_scenario *scenario, const halo_mpc_settings *settings, halo_arena *memory,
                           halo_controller_callbacks *callbacks, halo_message *message) {
    halo_mpc *mpc = HALO_TAKE(memory, halo_mpc, 1);
    if (!mpc)
        return halo_out_of_memory(message);
    const halo_plant plant = plant_of(scenario, settings->steps_per_decision);
    halo_mpc_init(mpc, &plant, settings, scenario->cruise);
    callbacks->context = mpc;
    callbacks->steps_per_decision = settings->steps_per_decision;
    callbacks->scratch_size = (size_t)settings->stages * sizeof(halo_stage);
    return HALO_OK;
}

static halo_status build_mpc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                             halo_message *message) {
    *callbacks = (halo_controller_callbacks){.name = "mpc", .state_size = sizeof(halo_mpc_state), .act = halo_mpc_act};
    return add_mpc(scenario, &scenario->mpc, memory, callbacks, message);
}

static halo_status build_mpc_nominal(const halo_scenario *scenario, halo_arena *memory,
                                     halo_controller_callbacks *callbacks, halo_message *message) {
    *callbacks = (halo_controller_callbacks){.name = "mpc-nominal", .act = halo_mpc_nominal_act};
    return add_mpc(scenario, &scenario->mpc_nominal, memory, callbacks, message);
}

static const halo_classical controllers[] = {
    {"pid", "Line-of-sight guidance over PID loops; does not avoid obstacles", "pid", build_pid, HALO_ROUTE_TASKS},
    {"mpc", "Nonlinear MPC with a disturbance observer and obstacle avoidance", "mpc", build_mpc, HALO_ROUTE_TASKS},
    {"mpc-nominal", "Nonlinear MPC tuned for calm water and low effort; the expert that training clones", "mpc_nominal",
     build_mpc_nominal, HALO_ROUTE_TASKS},
    {"lqr", "Linear-quadratic regulator of each thruster; does not adapt", "lqr", halo_build_lqr, HALO_ROUTE_TASKS},
    {"lqr-mit", "LQR whose weights on sway and yaw grow by the MIT rule once a fault is detected", "lqr",
     halo_build_lqr_mit, HALO_ROUTE_TASKS},
    {"lqi", "LQR with integrals of sway and yaw", "lqr", halo_build_lqi, HALO_ROUTE_TASKS},
    {"lqr-estimate", "LQR that finds a failed thruster, names it and reallocates round it", "lqr",
     halo_build_lqr_estimate, HALO_ROUTE_TASKS},
    {"ladrc", "Linear active disturbance rejection, from pose alone; does not avoid obstacles", "ladrc",
     halo_build_ladrc, HALO_FOR(TRACK) | HALO_FOR(TIMED)},
    {"pid", "PID on the error from a timed reference, with the ADRC paper's gains", "pid", halo_build_pose_pid,
     HALO_FOR(TIMED)},
    {"neso-dsmc", "Sliding mode on a nonlinear extended state observer; a reconstruction", "neso_dsmc",
     halo_build_neso_dsmc, HALO_FOR(TIMED)},
    {"ekf-pd", "Gliders' default: model-based PD on a Kalman filter, for slow actuators and little pumping", "ekf_pd",
     halo_build_ekf_pd, HALO_FOR(GLIDER)},
    {"smc", "Fixed-time sliding mode for a glider with instant actuators", NULL, halo_build_smc, HALO_FOR(GLIDER)},
    {"rlsmc", "smc with an actor-critic that learns the disturbance in flight", "controller", halo_build_rlsmc,
     HALO_FOR(GLIDER)},
    {"sd-rlsmc", "rlsmc that also adapts the widths of its Gaussians", "controller", halo_build_sd_rlsmc,
     HALO_FOR(GLIDER)},
};

const halo_classical *halo_classical_at(int index) {
    return index >= 0 && index < HALO_COUNT(controllers) ? &controllers[index] : NULL;
}

const halo_classical *halo_classical_named(const char *name) {
    for (int i = 0; i < HALO_COUNT(controllers); i++)
        if (strcmp(name, controllers[i].name) == 0)
            return &controllers[i];
    return NULL;
}

const halo_classical *halo_classical_for(const char *name, const halo_scenario *scenario) {
    for (int i = 0; i < HALO_COUNT(controllers); i++)
        if (strcmp(name, controllers[i].name) == 0 && controllers[i].tasks >> scenario->task & 1)
            return &controllers[i];
    return NULL;
}

void halo_scenario_allocate(const halo_scenario *scenario, const double load[6], double *commands) {
    const halo_plant plant = plant_of(scenario, 1);
    double shares[HALO_MAX_THRUSTERS];
    halo_allocate(&plant.allocator, (vec6){.linear = splat3(load), .angular = splat3(load + 3)}, shares);
    halo_commands_for(&plant.allocator, shares, commands);
}
