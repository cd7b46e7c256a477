#include "control/adrc/neso_dsmc.h"

/* Han's fal(e, 1/2, zone): the signed square root, and a line within the zone. */
static double fal(double e, double zone) { return e / sqrt(greater(fabs(e), zone)); }

static double reach(const halo_neso_dsmc_settings *s, const halo_leso *z, double error, double rate,
                    double acceleration) {
    const double surface = rate + s->position_gain * error - z->velocity;
    return acceleration + s->position_gain * (rate - z->velocity) + s->velocity_gain * surface +
           s->switching_gain * atan(s->switching_slope * surface) - z->disturbance;
}

/* Euler's method, in steps short enough for the first gain. */
static void observe(const halo_neso_dsmc *neso, halo_leso *z, int axis, double measured, double input) {
    const double *gains = neso->settings.observer_gains;
    const int steps = (int)greater(1, ceil(gains[0] * neso->plant.period - 1e-9));
    const double h = neso->plant.period / steps;
    for (int step = 0; step < steps; step++) {
        const double e = halo_axis_minus(axis, measured, z->position), shaped = fal(e, neso->settings.linear_zone);
        z->position += h * (z->velocity + gains[0] * e);
        z->velocity += h * (z->disturbance + gains[1] * shaped + input);
        z->disturbance += h * gains[2] * shaped;
    }
}

void halo_neso_dsmc_decide(const halo_neso_dsmc *neso, halo_neso_dsmc_state *state, const halo_measurement *measurement,
                           double *commands) {
    halo_axes now;
    if (!halo_axes_measure(&neso->plant, measurement, &now)) {
        halo_axes_stop(&neso->plant, commands);
        return;
    }
    vec6 wanted;
    for (int i = 0; i < 6; i++) {
        if (!state->started)
            state->estimates[i].position = now.pose.at[i];
        const double error = halo_axis_minus(i, now.setpoint.pose[i], now.pose.at[i]);
        wanted.at[i] =
            reach(&neso->settings, &state->estimates[i], error, now.setpoint.rate[i], now.setpoint.acceleration[i]);
    }
    state->attitude = now.attitude;
    state->started = true;
    const vec6 given = halo_axes_accelerate(&neso->plant, &now.attitude, wanted, commands);
    for (int i = 0; i < 6; i++)
        observe(neso, &state->estimates[i], i, now.pose.at[i], given.at[i]);
}

void halo_neso_dsmc_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                        double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_neso_dsmc_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_neso_dsmc_publish(const void *context, const void *state, double *values) {
    const halo_neso_dsmc_state *own = state;
    vec6 disturbance;
    for (int i = 0; i < 6; i++)
        disturbance.at[i] = own->estimates[i].disturbance;
    halo_axes_publish(&((const halo_neso_dsmc *)context)->plant, &own->attitude, disturbance, values);
}
