#include "control/glider/ekf_pd.h"

#include <string.h>

/* A loop of bandwidth w asks for an acceleration of w^2 times its error, and a jerk of about w^3 times. These are the
 * errors, in metres and radians, that are to take an actuator to the end of its range, and to its top speed. */
static const double error_at_full_range[HALO_GLIDE_CHANNELS] = {1.5, 0.2};
static const double error_at_top_speed[HALO_GLIDE_CHANNELS] = {0.3, 0.28};
/* An unmodelled acceleration wanders by this times w^2.5 in a second, which keeps the filter in step with its loop. */
static const double wander[HALO_GLIDE_CHANNELS] = {0.009, 0.008};

#define MOST_PHASE 0.4      /* the bandwidth times the period */
#define LEAST_NOISE 0.001   /* of any sensor: the filter trusts none entirely */
#define MOTION_WANDER 0.001 /* of the depth and each velocity */

void halo_ekf_pd_init(halo_ekf_pd *controller, const halo_glider_plant *plant, const halo_ekf_pd_settings *settings,
                      const double sensor_noise[HALO_GLIDER_FILTER_SENSORS]) {
    const halo_glider *glider = &plant->glider;
    const double pump_mass = plant->density * glider->pump_volume;
    /* The acceleration of a level glider for a kilogram of ballast, and for a metre of the moving mass's travel. */
    const double gain[] = {HALO_GRAVITY / (glider->mass + glider->heave_added_mass),
                           HALO_GRAVITY * glider->moving_mass / glider->pitch_inertia};
    const double range[] = {pump_mass, (glider->moving_mass_travel[1] - glider->moving_mass_travel[0]) / 2};
    const double speed[] = {pump_mass * glider->pump_rate, glider->moving_mass_rate};
    const double given[] = {settings->depth_bandwidth, settings->pitch_bandwidth};
    const double tolerance[] = {settings->depth_tolerance, settings->pitch_tolerance};
    *controller = (halo_ekf_pd){
        .plant = *plant,
        .noise = {.start = {1, 1, 0.01, 0.01, 0.01, 0.05 * pump_mass, 0.002},
                  .wander = {MOTION_WANDER, 0, MOTION_WANDER, MOTION_WANDER, MOTION_WANDER}},
    };
    for (int i = 0; i < HALO_GLIDER_FILTER_SENSORS; i++)
        controller->noise.sensor[i] = fmax(sensor_noise[i], LEAST_NOISE);
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
        const double in_range = sqrt(gain[i] * range[i] / error_at_full_range[i]);
        const double in_speed = cbrt(gain[i] * speed[i] / error_at_top_speed[i]);
        const double suited = fmin(fmin(in_range, in_speed), MOST_PHASE / plant->period);
        const double bandwidth = controller->bandwidth[i] = isnan(given[i]) ? suited : given[i];
        controller->slack[i] = square(bandwidth) * tolerance[i];
        controller->noise.wander[HALO_GLIDER_FILTER_STATES - HALO_GLIDE_CHANNELS + i] =
            wander[i] * pow(bandwidth, 2.5) / gain[i];
    }
}

void halo_ekf_pd_reset(const void *context, void *memory) {
    const halo_ekf_pd *controller = context;
    halo_ekf_pd_state *state = memory;
    const halo_glider_plant *plant = &controller->plant;
    *state = (halo_ekf_pd_state){.actuators = halo_glider_idle(&plant->glider, plant->density)};
    state->commands[1] = halo_glider_mass_command(&plant->glider, state->actuators.position);
    halo_glider_filter_init(&state->filter, &controller->noise);
}

/* An actuator is sent to a new setting only when the last one is wrong by more than the slack. `gain` is the
 * acceleration for a unit of command. */
static double revise(double last, double wanted, double gain, double slack) {
    return fabs((wanted - last) * gain) > slack ? clamp(wanted, -1, 1) : last;
}

void halo_ekf_pd_decide(const halo_ekf_pd *controller, halo_ekf_pd_state *state, const halo_measurement *measurement,
                        double commands[2]) {
    const halo_glider_plant *plant = &controller->plant;
    const halo_glider_view view = halo_glider_view_of(measurement);
    halo_glider_filter_correct(&state->filter, &controller->noise, &view.motion, measurement->fresh);
    const halo_glider_motion motion = halo_glider_filter_motion(&state->filter);
    const halo_glider_model model = halo_glider_filter_model(&state->filter, plant);
    const halo_glider_response response = halo_glider_response_at(&model, &motion, plant->density);
    const double zero = plant->glider.moving_mass_zero, *travel = plant->glider.moving_mass_travel;
    state->disturbance[0] = response.drift[0];
    state->disturbance[1] = response.drift[1] + response.mass_gain * (zero - model.moving_mass_zero);

    const double value[] = {motion.depth, motion.pitch};
    double wanted[HALO_GLIDE_CHANNELS]; /* F u, for a critically damped error */
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
        const double w = controller->bandwidth[i];
        wanted[i] = view.target.acceleration[i] - state->disturbance[i] - w * w * (value[i] - view.target.value[i]) -
                    2 * w * (response.rate[i] - view.target.rate[i]);
    }
    double *held = state->commands;
    held[0] = revise(held[0], wanted[0] / response.pump_gain[0], response.pump_gain[0], controller->slack[0]);
    /* The moving mass answers the moment of the water that the pump will have moved, not of what it is asked for. */
    halo_glider_input soon[3] = {[2] = state->actuators};
    halo_glider_drive(&plant->glider, held, plant->period, soon);
    const double position = zero + (wanted[1] - response.pump_gain[1] * soon[2].pump) / response.mass_gain;
    held[1] = revise(held[1], halo_glider_mass_command(&plant->glider, position),
                     response.mass_gain * (travel[1] - travel[0]) / 2, controller->slack[1]);

    halo_glider_filter_predict(&state->filter, &controller->noise, plant, held, &state->actuators);
    commands[0] = held[0];
    commands[1] = held[1];
}

void halo_ekf_pd_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                     double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_ekf_pd_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_ekf_pd_publish(const void *context, const void *state, double *values) {
    (void)context;
    memcpy(values, ((const halo_ekf_pd_state *)state)->disturbance, HALO_GLIDE_CHANNELS * sizeof *values);
}
