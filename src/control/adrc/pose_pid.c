#include "control/adrc/pose_pid.h"

static vec6 in_body(const rotation *attitude, vec6 world) {
    return (vec6){.linear = to_body(attitude, world.linear), .angular = world.angular};
}

void halo_pose_pid_decide(const halo_pose_pid *pid, halo_pose_pid_state *state, const halo_measurement *measurement,
                          double *commands) {
    const halo_plant *plant = &pid->plant;
    halo_axes now;
    if (!halo_axes_measure(plant, measurement, &now)) {
        halo_axes_stop(plant, commands);
        return;
    }
    vec6 error, rate, integral, load = {.at = {0}};
    for (int i = 0; i < 6; i++) {
        error.at[i] = halo_axis_minus(i, now.setpoint.pose[i], now.pose.at[i]);
        rate.at[i] = now.setpoint.rate[i];
        integral.at[i] = state->integral.at[i] + plant->period * error.at[i];
    }
    const vec6 p = in_body(&now.attitude, error), sum = in_body(&now.attitude, integral);
    const vec6 d = in_body(&now.attitude, rate);
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        const int i = halo_listed_axis(k);
        load.at[i] = pid->gains.kp[k] * p.at[i] + pid->gains.ki[k] * sum.at[i] +
                     pid->gains.kd[k] * (d.at[i] - measurement->velocity[i]);
    }
    halo_axes_load(plant, load, commands);
    /* The integrators stand still while a thruster is saturated. */
    for (int t = 0; t < plant->allocator.count; t++)
        if (fabs(commands[t]) > 1 - 1e-9)
            return;
    state->integral = integral;
}

void halo_pose_pid_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                       double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_pose_pid_decide(context, states[i], &measurements[i], commands[i]);
}
