#include "control/glider/sliding_mode.h"

#include <string.h>

#define NEAR 0.01           /* delta: within this error, a parabola stands in for the square root */
#define SWITCHING_GAIN 0.01 /* K_0 */

static double sign_of(double x) { return (x > 0) - (x < 0); }

/* The surface is S = e' + pull(e), by (14) and (15). `slope` takes the pull's derivative. */
static double pull(double error, double *slope) {
    const double size = fabs(error);
    if (size > 1) {
        *slope = 2 * size + 1;
        return error * (size + 1);
    }
    if (size >= NEAR) {
        *slope = 1 + 0.5 / sqrt(size);
        return error + copysign(sqrt(size), error);
    }
    const double linear = 1 + 1.5 / sqrt(NEAR), quadratic = -0.5 / (NEAR * sqrt(NEAR));
    *slope = linear + 2 * quadratic * size;
    return error * (linear + quadratic * size);
}

/* The rate at which S is driven to zero, by (18). */
static double reaching_rate(double surface) {
    const double size = fabs(surface);
    return -sign_of(surface) * (SWITCHING_GAIN + size + (size > 1 ? size * size : sqrt(size * sqrt(size))));
}

void halo_sliding_mode_decide(const halo_sliding_mode *controller, halo_actor_critic *networks,
                              const halo_measurement *measurement, double commands[2]) {
    const halo_glider_view view = halo_glider_view_of(measurement);
    const halo_glider_plant *plant = &controller->plant;
    const halo_glider_model model = glider_model_of(&plant->glider);
    const halo_glider_response response = halo_glider_response_at(&model, &view.motion, plant->density);
    halo_lesson lesson = {
        .law = (halo_actor_law)controller->settings.law,
        .adapts_widths = controller->learning == HALO_LEARNS_WIDTHS_TOO,
        .period = plant->period,
        .error = {.value = {view.motion.depth - view.target.value[0], view.motion.pitch - view.target.value[1]},
                  .rate = {response.rate[0] - view.target.rate[0], response.rate[1] - view.target.rate[1]}},
    };
    if (controller->learning != HALO_LEARNS_NOTHING)
        halo_actor_critic_estimate(networks, &lesson.error);

    double wanted[HALO_GLIDE_CHANNELS]; /* F u */
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
        double slope = 0;
        lesson.surface[i] = lesson.error.rate[i] + pull(lesson.error.value[i], &slope);
        wanted[i] = view.target.acceleration[i] - networks->estimate[i] - slope * lesson.error.rate[i] +
                    reaching_rate(lesson.surface[i]);
    }
    const double *travel = plant->glider.moving_mass_travel, zero = model.moving_mass_zero;
    const double free_pump = wanted[0] / response.pump_gain[0], pump = clamp(free_pump, -1, 1);
    const double free_position = zero + (wanted[1] - response.pump_gain[1] * pump) / response.mass_gain;
    const double position = clamp(free_position, travel[0], travel[1]);
    commands[0] = pump;
    commands[1] = halo_glider_mass_command(&plant->glider, position);

    if (controller->learning != HALO_LEARNS_NOTHING) {
        lesson.effort[0] = pump;
        lesson.effort[1] = position - zero;
        lesson.saturated[0] = pump != free_pump;
        lesson.saturated[1] = position != free_position;
        halo_actor_critic_learn(networks, &lesson);
    }
}

void halo_sliding_mode_reset(const void *context, void *state) {
    halo_actor_critic_init(state, ((const halo_sliding_mode *)context)->settings.width);
}

void halo_sliding_mode_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                           double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_sliding_mode_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_sliding_mode_publish(const void *context, const void *state, double *values) {
    (void)context;
    memcpy(values, ((const halo_actor_critic *)state)->estimate, HALO_GLIDE_CHANNELS * sizeof *values);
}
