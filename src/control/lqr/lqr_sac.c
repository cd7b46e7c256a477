#include "control/lqr/lqr_sac.h"

int halo_horizontal_thrusters(const halo_vehicle *vehicle, int thrusters[HALO_MAX_THRUSTERS]) {
    int count = 0;
    for (int t = 0; t < vehicle->thruster_count; t++)
        if (square(vehicle->thrusters[t].direction[2]) < 0.5)
            thrusters[count++] = t;
    return count;
}

static double averaged_weight(const halo_lqr_sac_state *state, int action) {
    double sum = 0;
    for (int i = 0; i < HALO_LQR_SAC_WINDOW; i++)
        sum += state->window[i][action];
    return 1 + sum / HALO_LQR_SAC_WINDOW;
}

/* Which thruster has failed shows in the signs of the first millimetres, so errors are scaled steeply near zero and
 * logarithmically beyond. An action moves them only through the average, which is therefore observed too. */
void halo_lqr_sac_observe(const halo_lqr_sac *controller, const halo_lqr_sac_state *state, const halo_lqr_view *view,
                          float *observation) {
    const double errors[HALO_LQR_SAC_ERRORS] = {view->error[HALO_LQR_SWAY], view->sway_rate, view->error[HALO_LQR_YAW],
                                                view->error[6 + HALO_LQR_YAW]};
    const double scales[] = HALO_LQR_SAC_SCALES;
    for (int i = 0; i < HALO_LQR_SAC_ERRORS; i++)
        *observation++ = (float)(0.5 * asinh(errors[i] / scales[i]));
    for (int i = 0; i < controller->count; i++)
        *observation++ = (float)(averaged_weight(state, i) - 1);
}

void halo_lqr_sac_apply(const halo_lqr_sac *controller, halo_lqr_sac_state *state, const float *action) {
    halo_lqr_design design = controller->lqr.nominal.design;
    for (int i = 0; i < controller->count; i++) {
        const double share = (clamp(HALO_LQR_SAC_STRETCH * action[i], -1, 1) + 1) / 2;
        state->window[state->oldest][i] = HALO_LQR_SAC_LEAST + share * (HALO_LQR_SAC_MOST - HALO_LQR_SAC_LEAST) - 1;
        design.surge_weights[controller->weighted[i]] = averaged_weight(state, i);
    }
    state->oldest = (state->oldest + 1) % HALO_LQR_SAC_WINDOW;
    halo_lqr_redesign(&controller->lqr, &state->lqr, &design);
}

void halo_lqr_sac_decide(const halo_lqr_sac *controller, halo_lqr_sac_state *state, const halo_measurement *measurement,
                         float *scratch, double *commands) {
    const halo_lqr *lqr = &controller->lqr;
    const halo_lqr_view view = halo_lqr_look(lqr, measurement);
    if (measurement->adapt) {
        float observation[HALO_LQR_SAC_ERRORS + HALO_MAX_THRUSTERS], action[HALO_MAX_THRUSTERS];
        halo_lqr_sac_observe(controller, state, &view, observation);
        halo_actor_act(&controller->actor, 1, observation, action, scratch);
        halo_lqr_sac_apply(controller, state, action);
    }
    halo_lqr_commands(lqr, halo_lqr_gain_of(lqr, &state->lqr), &view, commands);
}

void halo_lqr_sac_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                      double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    for (int i = 0; i < count; i++)
        halo_lqr_sac_decide(context, states[i], &measurements[i], scratch, commands[i]);
}

void halo_lqr_sac_publish(const void *context, const void *state, double *values) {
    const halo_lqr_sac *controller = context;
    const halo_lqr_state *lqr = &((const halo_lqr_sac_state *)state)->lqr;
    values[0] = lqr->rejected_gains;
    for (int i = 0; i < halo_lqr_sac_published(controller); i++)
        values[1 + i] = halo_lqr_gain_of(&controller->lqr, lqr)->design.surge_weights[controller->weighted[i]];
}
