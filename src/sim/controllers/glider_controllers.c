#include "sim/controllers/glider_controllers.h"

#include "base/status.h"
#include "control/glider/ekf_pd.h"
#include "control/glider/sliding_mode.h"
#include "sim/gliding.h"

static const halo_signal signals[HALO_GLIDE_CHANNELS] = {
    {"depth_disturbance_estimate", "Disturbance of the depth", "m/s^2", HALO_SIGNAL_TRACED, "depth_disturbance"},
    {"pitch_disturbance_estimate", "Disturbance of the pitch", "rad/s^2", HALO_SIGNAL_TRACED, "pitch_disturbance"},
};

static halo_glider_plant plant_of(const halo_scenario *scenario, int steps_per_decision) {
    return (halo_glider_plant){.glider = halo_gliding_glider(scenario),
                               .density = scenario->water_density,
                               .period = steps_per_decision * scenario->step,
                               .surface = scenario->conditions.surface};
}

halo_status halo_build_ekf_pd(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                              halo_message *message) {
    halo_ekf_pd *controller = HALO_TAKE(memory, halo_ekf_pd, 1);
    if (!controller)
        return halo_out_of_memory(message);
    const int steps = (int)fmax(1, round(scenario->ekf_pd.period / scenario->step));
    const halo_glider_plant plant = plant_of(scenario, steps);
    const halo_sensor_suite *sensors = &scenario->sensors;
    const double noise[] = {sensors->depth.noise, sensors->attitude.noise, sensors->turn_rate.noise};
    halo_ekf_pd_init(controller, &plant, &scenario->ekf_pd, noise);
    *callbacks = (halo_controller_callbacks){.name = "ekf-pd",
                                             .context = controller,
                                             .steps_per_decision = steps,
                                             .state_size = sizeof(halo_ekf_pd_state),
                                             .reset = halo_ekf_pd_reset,
                                             .act = halo_ekf_pd_act,
                                             .signal_count = HALO_GLIDE_CHANNELS,
                                             .signals = signals,
                                             .publish = halo_ekf_pd_publish};
    return HALO_OK;
}

static halo_status build_sliding_mode(const char *name, halo_learning learning, const halo_scenario *scenario,
                                      halo_arena *memory, halo_controller_callbacks *callbacks, halo_message *message) {
    halo_sliding_mode *controller = HALO_TAKE(memory, halo_sliding_mode, 1);
    if (!controller)
        return halo_out_of_memory(message);
    *controller = (halo_sliding_mode){plant_of(scenario, 1), scenario->controller, learning};
    *callbacks = (halo_controller_callbacks){.name = name,
                                             .context = controller,
                                             .steps_per_decision = 1,
                                             .state_size = sizeof(halo_actor_critic),
                                             .reset = halo_sliding_mode_reset,
                                             .act = halo_sliding_mode_act};
    if (learning != HALO_LEARNS_NOTHING) {
        callbacks->signal_count = HALO_GLIDE_CHANNELS;
        callbacks->signals = signals;
        callbacks->publish = halo_sliding_mode_publish;
    }
    return HALO_OK;
}

halo_status halo_build_smc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message) {
    return build_sliding_mode("smc", HALO_LEARNS_NOTHING, scenario, memory, callbacks, message);
}

halo_status halo_build_rlsmc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                             halo_message *message) {
    return build_sliding_mode("rlsmc", HALO_LEARNS_WEIGHTS, scenario, memory, callbacks, message);
}

halo_status halo_build_sd_rlsmc(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                                halo_message *message) {
    return build_sliding_mode("sd-rlsmc", HALO_LEARNS_WIDTHS_TOO, scenario, memory, callbacks, message);
}
