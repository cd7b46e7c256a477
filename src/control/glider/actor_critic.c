#include "control/glider/actor_critic.h"

#include "math/real.h"

#define LEAST_WIDTH 0.01
#define MOST_WIDTH 10.0
#define ERROR_COST 0.9
#define EFFORT_COST 0.1
#define CRITIC_WIDTH_RATE 0.001 /* 1/s */

/* The actor's, 1/s, for each halo_actor_law. */
static const double weight_rates[] = {1, 0.25}, width_rates[] = {0.1, 0.001};

static double center(int j) { return 0.01 * j - 0.15; }

static void widen(halo_gaussians *layer, int j, double change) {
    layer->width[j] = clamp(layer->width[j] + change, LEAST_WIDTH, MOST_WIDTH);
}

void halo_actor_critic_init(halo_actor_critic *networks, double width) {
    halo_gaussians blank = {0};
    for (int j = 0; j < HALO_GAUSSIANS; j++)
        blank.width[j] = width;
    *networks = (halo_actor_critic){.on_error = {blank, blank}, .on_rate = {blank, blank}, .critic = blank};
}

static double evaluate(halo_gaussians *layer, double x) {
    double sum = 0;
    for (int j = 0; j < HALO_GAUSSIANS; j++) {
        layer->output[j] = exp(-0.5 * square((x - center(j)) / layer->width[j]));
        sum += layer->weight[j] * layer->output[j];
    }
    return sum;
}

void halo_actor_critic_estimate(halo_actor_critic *networks, const halo_glide_error *error) {
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++)
        networks->estimate[i] =
            evaluate(&networks->on_error[i], error->value[i]) + evaluate(&networks->on_rate[i], error->rate[i]);
}

/* Descends the squared Bellman residual (24), and returns the cost to go as it was before the step. */
static double learn_critic(halo_gaussians *critic, const halo_lesson *lesson) {
    const halo_glide_error *error = &lesson->error;
    /* Theta = d(output)/dt - output, and its derivative by the width. */
    double theta[HALO_GAUSSIANS], by_width[HALO_GAUSSIANS], cost_to_go = 0, residual = 0, norm = 0;
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++)
        residual += ERROR_COST * square(error->value[i]) + EFFORT_COST * square(lesson->effort[i]);
    for (int j = 0; j < HALO_GAUSSIANS; j++) {
        const double depth = error->value[0] - center(j), pitch = error->value[1] - center(j);
        const double sharpness = 1 / square(critic->width[j]), distance = (square(depth) + square(pitch)) * sharpness;
        const double receding = (depth * error->rate[0] + pitch * error->rate[1]) * sharpness;
        critic->output[j] = exp(-0.5 * distance);
        theta[j] = -critic->output[j] * (1 + receding);
        by_width[j] = (theta[j] * distance + 2 * critic->output[j] * receding) / critic->width[j];
        cost_to_go += critic->weight[j] * critic->output[j];
        residual += critic->weight[j] * theta[j];
        norm += square(theta[j]);
    }
    const double step = lesson->period * residual;
    for (int j = 0; j < HALO_GAUSSIANS; j++) {
        if (lesson->adapts_widths)
            widen(critic, j, -CRITIC_WIDTH_RATE * step * critic->weight[j] * by_width[j]);
        critic->weight[j] -= step * theta[j] / (1 + lesson->period * norm);
    }
    return cost_to_go;
}

/* The corrected law moves a width along the estimate's gradient; the paper's (38) leaves the weight out of it. */
static void learn_layer(halo_gaussians *layer, double x, double weight_signal, double width_signal,
                        const halo_lesson *lesson) {
    const double weight_step = lesson->period * weight_rates[lesson->law] * weight_signal;
    const double width_step = lesson->period * width_rates[lesson->law] * width_signal;
    for (int j = 0; j < HALO_GAUSSIANS; j++) {
        if (lesson->adapts_widths) {
            const double weight = lesson->law == HALO_ACTOR_LAW_PAPER ? 1 : layer->weight[j], width = layer->width[j];
            widen(layer, j, width_step * weight * layer->output[j] * square((x - center(j)) / width) / width);
        }
        layer->weight[j] += weight_step * layer->output[j];
    }
}

static void learn_actor(halo_actor_critic *networks, int channel, double weight_signal, double width_signal,
                        const halo_lesson *lesson) {
    learn_layer(&networks->on_error[channel], lesson->error.value[channel], weight_signal, width_signal, lesson);
    learn_layer(&networks->on_rate[channel], lesson->error.rate[channel], weight_signal, width_signal, lesson);
}

void halo_actor_critic_learn(halo_actor_critic *networks, const halo_lesson *lesson) {
    const double cost_to_go = learn_critic(&networks->critic, lesson);
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
        if (lesson->law == HALO_ACTOR_LAW_PAPER) { /* (34) to (38): one signal for both channels */
            const double error = networks->estimate[0] + networks->estimate[1] + cost_to_go, squashed = tanh(error);
            learn_actor(networks, i, squashed > 0 ? -squashed : -expm1(squashed), error, lesson);
        } else if (!lesson->saturated[i]) {
            const double signal = tanh(lesson->surface[i] * (1 + clamp(cost_to_go, 0, 1)));
            learn_actor(networks, i, signal, signal, lesson);
        }
    }
}
