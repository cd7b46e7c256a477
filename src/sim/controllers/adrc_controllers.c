#include "sim/controllers/adrc_controllers.h"

#include "base/status.h"
#include "control/adrc/neso_dsmc.h"
#include "control/adrc/pose_pid.h"

enum { DISTURBANCES = HALO_ADRC_AXES, SIGNALS = 2 * HALO_ADRC_AXES };

static const halo_signal signals[SIGNALS] = {
    {"estimate_x", "Total disturbance in x", "N", .estimates = "total_disturbance_x"},
    {"estimate_y", "Total disturbance in y", "N", .estimates = "total_disturbance_y"},
    {"estimate_z", "Total disturbance in z", "N", .estimates = "total_disturbance_z"},
    {"estimate_yaw", "Total disturbance in yaw", "N m", .estimates = "total_disturbance_yaw"},
    {"bandwidth_x", "Observer bandwidth in x", "rad/s", .summary = HALO_SIGNAL_MEAN},
    {"bandwidth_y", "Observer bandwidth in y", "rad/s", .summary = HALO_SIGNAL_MEAN},
    {"bandwidth_z", "Observer bandwidth in z", "rad/s", .summary = HALO_SIGNAL_MEAN},
    {"bandwidth_yaw", "Observer bandwidth in yaw", "rad/s", .summary = HALO_SIGNAL_MEAN},
};

static halo_plant plant_of(const halo_scenario *scenario) {
    halo_plant plant;
    halo_plant_init(&plant, &scenario->vehicle, scenario->water_density, scenario->step);
    return plant;
}

halo_status halo_build_pose_pid(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                                halo_message *message) {
    halo_pose_pid *pid = HALO_TAKE(memory, halo_pose_pid, 1);
    if (!pid)
        return halo_out_of_memory(message);
    *pid = (halo_pose_pid){plant_of(scenario), scenario->pose_pid};
    *callbacks = (halo_controller_callbacks){.name = "pid",
                                             .context = pid,
                                             .steps_per_decision = 1,
                                             .state_size = sizeof(halo_pose_pid_state),
                                             .act = halo_pose_pid_act};
    return HALO_OK;
}

void halo_ladrc_design(const halo_scenario *scenario, const halo_ladrc_settings *settings, halo_ladrc *ladrc) {
    const halo_plant plant = plant_of(scenario);
    halo_ladrc_init(ladrc, &plant, settings);
}

halo_controller_callbacks halo_ladrc_callbacks(const halo_ladrc *ladrc) {
    return (halo_controller_callbacks){.name = "ladrc",
                                       .context = ladrc,
                                       .steps_per_decision = 1,
                                       .state_size = sizeof(halo_ladrc_state),
                                       .act = halo_ladrc_act,
                                       .signal_count = SIGNALS,
                                       .signals = signals,
                                       .publish = halo_ladrc_publish};
}

halo_status halo_build_ladrc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                             halo_message *message) {
    halo_ladrc *ladrc = HALO_TAKE(memory, halo_ladrc, 1);
    if (!ladrc)
        return halo_out_of_memory(message);
    halo_ladrc_design(scenario, &scenario->ladrc, ladrc);
    *callbacks = halo_ladrc_callbacks(ladrc);
    return HALO_OK;
}

halo_status halo_build_neso_dsmc(const halo_scenario *scenario, halo_arena *memory,
                                 halo_controller_callbacks *callbacks, halo_message *message) {
    halo_neso_dsmc *neso = HALO_TAKE(memory, halo_neso_dsmc, 1);
    if (!neso)
        return halo_out_of_memory(message);
    *neso = (halo_neso_dsmc){plant_of(scenario), scenario->neso_dsmc};
    *callbacks = (halo_controller_callbacks){.name = "neso-dsmc",
                                             .context = neso,
                                             .steps_per_decision = 1,
                                             .state_size = sizeof(halo_neso_dsmc_state),
                                             .act = halo_neso_dsmc_act,
                                             .signal_count = DISTURBANCES,
                                             .signals = signals,
                                             .publish = halo_neso_dsmc_publish};
    return HALO_OK;
}

void halo_ddpg_ladrc_design(const halo_scenario *scenario, const halo_ddpg_ladrc_settings *settings,
                            halo_ddpg_ladrc *controller) {
    const halo_plant plant = plant_of(scenario);
    halo_ddpg_ladrc_init(controller, &plant, settings);
}

halo_controller_callbacks halo_ddpg_ladrc_callbacks(const halo_ddpg_ladrc *controller) {
    return (halo_controller_callbacks){.name = "ddpg-ladrc",
                                       .context = controller,
                                       .steps_per_decision = 1,
                                       .state_size = sizeof(halo_ddpg_ladrc_state),
                                       .scratch_size = halo_actor_scratch_floats(&controller->actor, 1) * sizeof(float),
                                       .act = halo_ddpg_ladrc_act,
                                       .signal_count = SIGNALS,
                                       .signals = signals,
                                       .publish = halo_ddpg_ladrc_publish};
}
