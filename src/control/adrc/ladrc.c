#include "control/adrc/ladrc.h"

void halo_ladrc_init(halo_ladrc *ladrc, const halo_plant *plant, const halo_ladrc_settings *settings) {
    const double decay = plant->lag > 0 ? exp(-plant->period / plant->lag) : 0;
    *ladrc = (halo_ladrc){*plant, *settings, decay, (1 - decay) * plant->lag / plant->period};
}

/* Under a first-order lag, y + lag y' is the double integrator, so the law acts on that. */
static double feedback(const halo_ladrc *ladrc, const halo_ladrc_axis *axis, double bandwidth, double feed_forward) {
    const double lag = ladrc->plant.lag, disturbance = axis->estimate.disturbance;
    const double error = axis->error + lag * axis->error_rate;
    const double error_rate = axis->error_rate + lag * (feed_forward - axis->input - disturbance);
    return square(bandwidth) * error + 2 * bandwidth * error_rate + feed_forward - disturbance;
}

static vec6 wanted_acceleration(const halo_ladrc *ladrc, halo_ladrc_state *state, const double *bandwidths,
                                const halo_axes *now) {
    const halo_ladrc_settings *settings = &ladrc->settings;
    vec6 wanted;
    for (int i = 0; i < 6; i++) {
        halo_ladrc_axis *axis = &state->axes[i];
        const int listed = halo_axis_listed(i);
        if (!state->started) {
            axis->estimate.position = now->pose.at[i];
        } else if (now->fresh[i]) {
            axis->innovation = halo_axis_minus(i, now->pose.at[i], axis->estimate.position);
            halo_leso_correct(&axis->estimate, axis->innovation, bandwidths[listed], axis->waited);
            axis->waited = 0;
        }
        axis->error = halo_axis_minus(i, now->setpoint.pose[i], axis->estimate.position);
        axis->error_rate = now->setpoint.rate[i] - axis->estimate.velocity;
        wanted.at[i] = feedback(ladrc, axis, settings->controller_bandwidth[listed],
                                settings->feed_forward ? now->setpoint.acceleration[i] : 0);
    }
    state->attitude = now->attitude;
    state->started = true;
    return wanted;
}

void halo_ladrc_decide(const halo_ladrc *ladrc, halo_ladrc_state *state, const double bandwidths[HALO_ADRC_AXES],
                       const halo_measurement *measurement, double *commands) {
    const halo_plant *plant = &ladrc->plant;
    halo_axes now;
    vec6 given = {.at = {0}};
    if (halo_axes_measure(plant, measurement, &now))
        given =
            halo_axes_accelerate(plant, &now.attitude, wanted_acceleration(ladrc, state, bandwidths, &now), commands);
    else
        halo_axes_stop(plant, commands);
    for (int i = 0; i < 6; i++) {
        halo_ladrc_axis *axis = &state->axes[i];
        const double behind = axis->input - given.at[i];
        halo_leso_predict(&axis->estimate, given.at[i] + ladrc->lag_mean * behind, plant->period);
        axis->input = given.at[i] + ladrc->lag_decay * behind;
        axis->waited += plant->period;
    }
}

void halo_ladrc_publish_at(const halo_ladrc *ladrc, const halo_ladrc_state *state, const double *bandwidths,
                           double *values) {
    vec6 disturbance;
    for (int i = 0; i < 6; i++)
        disturbance.at[i] = state->axes[i].estimate.disturbance;
    halo_axes_publish(&ladrc->plant, &state->attitude, disturbance, values);
    for (int k = 0; k < HALO_ADRC_AXES; k++)
        values[HALO_ADRC_AXES + k] = bandwidths[k];
}

void halo_ladrc_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                    double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    const halo_ladrc *ladrc = context;
    for (int i = 0; i < count; i++)
        halo_ladrc_decide(ladrc, states[i], ladrc->settings.observer_bandwidth, &measurements[i], commands[i]);
}

void halo_ladrc_publish(const void *context, const void *state, double *values) {
    const halo_ladrc *ladrc = context;
    halo_ladrc_publish_at(ladrc, state, ladrc->settings.observer_bandwidth, values);
}
