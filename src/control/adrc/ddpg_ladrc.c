#include "control/adrc/ddpg_ladrc.h"

static double bandwidth_for(const halo_ddpg_ladrc_settings *settings, double action) {
    const double *range = settings->observer_bandwidth;
    return range[0] * pow(range[1] / range[0], (action + 1) / 2);
}

halo_ladrc_settings halo_ddpg_ladrc_midway(const halo_ddpg_ladrc_settings *settings) {
    halo_ladrc_settings fixed = {.feed_forward = settings->feed_forward};
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        fixed.controller_bandwidth[k] = settings->controller_bandwidth[k];
        fixed.observer_bandwidth[k] = bandwidth_for(settings, 0);
    }
    return fixed;
}

void halo_ddpg_ladrc_init(halo_ddpg_ladrc *controller, const halo_plant *plant,
                          const halo_ddpg_ladrc_settings *settings) {
    *controller = (halo_ddpg_ladrc){.settings = *settings,
                                    .steps_per_action = (int)greater(1, rint(settings->period / plant->period))};
    const halo_ladrc_settings inner = halo_ddpg_ladrc_midway(settings);
    halo_ladrc_init(&controller->ladrc, plant, &inner);
}

/* The logarithm keeps a transient within the actor's reach. */
static float size_of(const halo_error_filter *filter, double scale) {
    return (float)(2 * lesser(4, log1p(sqrt(filter->power) / scale)) - 1);
}

void halo_ddpg_ladrc_observe(const halo_ddpg_ladrc *controller, const halo_ddpg_ladrc_state *state, float *inputs) {
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        *inputs++ = size_of(&state->errors[k], controller->settings.error_scale[k]);
        *inputs++ = size_of(&state->innovations[k], controller->settings.error_scale[k]);
        *inputs++ = state->actions[k];
    }
}

void halo_ddpg_ladrc_apply(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state, const float *actions) {
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        state->actions[k] = actions[k];
        state->bandwidths[k] = bandwidth_for(&controller->settings, actions[k]);
    }
    state->steps_left = controller->steps_per_action;
}

static void filter_error(halo_error_filter *filter, double error, double quick, double slow) {
    filter->mean += quick * (error - filter->mean);
    filter->power += slow * (square(filter->mean) - filter->power);
}

void halo_ddpg_ladrc_fly(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state,
                         const halo_measurement *measurement, double *commands) {
    halo_ladrc_decide(&controller->ladrc, &state->ladrc, state->bandwidths, measurement, commands);
    const double h = controller->ladrc.plant.period;
    const double quick = h / (h + controller->settings.period), slow = h / (h + controller->settings.memory);
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        const halo_ladrc_axis *axis = &state->ladrc.axes[halo_listed_axis(k)];
        filter_error(&state->errors[k], axis->error - axis->innovation, quick, slow);
        filter_error(&state->innovations[k], axis->innovation, quick, slow);
    }
    state->steps_left--;
}

void halo_ddpg_ladrc_decide(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state,
                            const halo_measurement *measurement, float *scratch, double *commands) {
    if (state->steps_left == 0) {
        float inputs[HALO_DDPG_LADRC_INPUTS], actions[HALO_ADRC_AXES];
        halo_ddpg_ladrc_observe(controller, state, inputs);
        halo_actor_act(&controller->actor, 1, inputs, actions, scratch);
        halo_ddpg_ladrc_apply(controller, state, actions);
    }
    halo_ddpg_ladrc_fly(controller, state, measurement, commands);
}

void halo_ddpg_ladrc_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                         double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    for (int i = 0; i < count; i++)
        halo_ddpg_ladrc_decide(context, states[i], &measurements[i], scratch, commands[i]);
}

void halo_ddpg_ladrc_publish(const void *context, const void *state, double *values) {
    const halo_ddpg_ladrc_state *own = state;
    halo_ladrc_publish_at(&((const halo_ddpg_ladrc *)context)->ladrc, &own->ladrc, own->bandwidths, values);
}
