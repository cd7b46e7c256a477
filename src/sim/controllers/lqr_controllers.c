#include "sim/controllers/lqr_controllers.h"

#include "base/status.h"
#include "control/lqr/lqr_estimate.h"

#include <stdio.h>

/* Position and heading come first, since nothing but a thruster brings those back. */
static halo_status refuse_unstable(const halo_plant *plant, halo_message *message) {
    static const int order[6] = {0, 1, 2, 5, 3, 4};
    const halo_vehicle *vehicle = plant->frame.vehicle;
    for (int i = 0; i < 6; i++)
        if (!plant->allocator.controlled[order[i]] && !vehicle->locked[order[i]])
            return halo_refuse(message,
                               "%s cannot be stabilised: its thrusters do not control %s, and it does not settle there "
                               "by itself. Add a thruster that acts on that axis, or list the axis under `locked`; "
                               "`halocline check` shows what it controls",
                               vehicle->name, halo_axis_names[order[i]]);
    return halo_refuse(message,
                       "%s cannot be stabilised with these weights: the Riccati equation has no stabilising solution "
                       "within rounding. Bring lqr.thrust, lqr.pose_weights and lqr.velocity_weights nearer their "
                       "defaults",
                       vehicle->name);
}

static halo_status design(const halo_scenario *scenario, const halo_lqr_settings *settings, bool integrating,
                          halo_lqr *lqr, halo_message *message) {
    if (!lqr)
        return halo_out_of_memory(message);
    halo_plant plant;
    halo_plant_init(&plant, &scenario->vehicle, scenario->water_density, settings->steps_per_decision * scenario->step);
    return halo_lqr_init(lqr, &plant, settings, integrating) ? HALO_OK : refuse_unstable(&plant, message);
}

/* Completes the callbacks of a controller whose context is a halo_lqr alone. */
static halo_status add_design(const halo_scenario *scenario, bool integrating, halo_arena *memory,
                              halo_controller_callbacks *callbacks, halo_message *message) {
    halo_lqr *lqr = HALO_TAKE(memory, halo_lqr, 1);
    callbacks->context = lqr;
    callbacks->steps_per_decision = scenario->lqr.steps_per_decision;
    return design(scenario, &scenario->lqr, integrating, lqr, message);
}

halo_status halo_build_lqr(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message) {
    *callbacks = (halo_controller_callbacks){.name = "lqr", .act = halo_lqr_act};
    return add_design(scenario, false, memory, callbacks, message);
}

static const halo_signal rejected_gains = {"rejected_gains", "Gains rejected as unstable", .summary = HALO_SIGNAL_LAST};

halo_status halo_build_lqr_mit(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                               halo_message *message) {
    *callbacks = (halo_controller_callbacks){.name = "lqr-mit",
                                             .state_size = sizeof(halo_lqr_state),
                                             .act = halo_lqr_mit_act,
                                             .signal_count = 1,
                                             .signals = &rejected_gains,
                                             .publish = halo_lqr_mit_publish};
    return add_design(scenario, false, memory, callbacks, message);
}

halo_status halo_build_lqi(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message) {
    *callbacks = (halo_controller_callbacks){.name = "lqi", .state_size = sizeof(halo_lqr_state), .act = halo_lqi_act};
    return add_design(scenario, true, memory, callbacks, message);
}

static const halo_signal diagnosis_signals[] = {
    {"failed_thruster", "Thruster blamed", .summary = HALO_SIGNAL_NAMES},
    {"estimated_efficiency", "Its estimated efficiency", .summary = HALO_SIGNAL_LAST},
    {"stuck_thrust", "Its thrust, if stuck", "N", .summary = HALO_SIGNAL_LAST},
    {"alarm_time", "Time of the alarm", "s", .summary = HALO_SIGNAL_LAST},
};

static halo_diagnostician diagnostician_of(const halo_scenario *scenario) {
    halo_diagnostician diagnostician = {.limit = scenario->actuators.limit, .significance = scenario->lqr.significance};
    for (int i = 0; i < 6; i++)
        diagnostician.noise[i] = i < 3 ? scenario->sensors.velocity.noise : scenario->sensors.turn_rate.noise;
    return diagnostician;
}

/* The diagnosis is told how its thrusters respond. It takes a delay as so much more lag. */
static void tell_lag(const halo_scenario *scenario, halo_plant *plant) {
    const halo_actuator_settings *actuators = &scenario->actuators;
    halo_plant_assume_lag(plant, (actuators->lag[0] + actuators->lag[1]) / 2, actuators->delay);
}

halo_status halo_build_lqr_estimate(const halo_scenario *scenario, halo_arena *memory,
                                    halo_controller_callbacks *callbacks, halo_message *message) {
    halo_lqr_estimate *controller = HALO_TAKE(memory, halo_lqr_estimate, 1);
    if (!controller)
        return halo_out_of_memory(message);
    controller->diagnostician = diagnostician_of(scenario);
    *callbacks = (halo_controller_callbacks){.name = "lqr-estimate",
                                             .context = controller,
                                             .steps_per_decision = scenario->lqr.steps_per_decision,
                                             .state_size = sizeof(halo_lqr_estimate_state),
                                             .act = halo_lqr_estimate_act,
                                             .signal_count = HALO_COUNT(diagnosis_signals),
                                             .signals = diagnosis_signals,
                                             .publish = halo_lqr_estimate_publish};
    HALO_TRY(design(scenario, &scenario->lqr, false, &controller->lqr, message));
    tell_lag(scenario, &controller->lqr.plant);
    return HALO_OK;
}

halo_status halo_lqr_sac_design(const halo_scenario *scenario, const halo_lqr_settings *settings,
                                halo_lqr_sac *controller, halo_message *message) {
    HALO_TRY(design(scenario, settings, false, &controller->lqr, message));
    controller->count = halo_horizontal_thrusters(&scenario->vehicle, controller->weighted);
    if (controller->count < 2)
        return halo_refuse(message,
                           "lqr-sac moves thrust among horizontal thrusters, and %s has %d; it needs at least 2",
                           scenario->vehicle.name, controller->count);
    return HALO_OK;
}

halo_status halo_lqr_sac_callbacks(const halo_lqr_sac *controller, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message) {
    typedef char name[48];
    const int weights = halo_lqr_sac_published(controller);
    halo_signal *signals = HALO_TAKE(memory, halo_signal, 1 + weights);
    name *keys = HALO_TAKE(memory, name, weights), *labels = HALO_TAKE(memory, name, weights);
    if (memory->failed)
        return halo_out_of_memory(message);
    signals[0] = rejected_gains;
    for (int i = 0; i < weights; i++) {
        snprintf(keys[i], sizeof(name), "weight%d", controller->weighted[i] + 1);
        snprintf(labels[i], sizeof(name), "Surge weight of thruster %d", controller->weighted[i] + 1);
        signals[1 + i] = (halo_signal){.key = keys[i], .label = labels[i]};
    }
    *callbacks =
        (halo_controller_callbacks){.name = "lqr-sac",
                                    .context = controller,
                                    .steps_per_decision = controller->lqr.settings.steps_per_decision,
                                    .state_size = sizeof(halo_lqr_sac_state),
                                    .scratch_size = sizeof(float) * halo_actor_scratch_floats(&controller->actor, 1),
                                    .act = halo_lqr_sac_act,
                                    .signal_count = 1 + weights,
                                    .signals = signals,
                                    .publish = halo_lqr_sac_publish};
    return HALO_OK;
}
