#include "learn/off_policy/learner.h"

#include "nn/minibatch.h"
#include "nn/mlp_backward.h"

#include <omp.h>

/* Stable-Baselines3's bounds on the logarithm of a deviation, and its guard on the slope of tanh. */
static const float least_log_deviation = -20, most_log_deviation = 2, least_slope = 1e-6F;
/* Parameters times rows. A smaller update gains little from threads, and loses much to them on a busy computer. */
static const size_t least_threaded_work = 2000000;
static const double log_root_two_pi = 0.9189385332046727;

halo_mlp halo_actor_shape(const halo_learner_settings *settings, int observations, int actions) {
    halo_mlp mlp = {settings->layers + 1, {observations}, .activation = HALO_RELU};
    for (int layer = 1; layer <= settings->layers; layer++)
        mlp.widths[layer] = settings->units;
    mlp.widths[mlp.layers] = actions;
    return mlp;
}

static int outputs_of(const halo_mlp *mlp) { return mlp->widths[mlp->layers]; }

static halo_activations take_activations(halo_arena *memory, const halo_mlp *mlp, int rows) {
    const size_t hidden = halo_mlp_scratch_floats(mlp, rows), outputs = (size_t)rows * outputs_of(mlp);
    return (halo_activations){HALO_TAKE(memory, float, hidden), HALO_TAKE(memory, float, hidden),
                              HALO_TAKE(memory, float, outputs), HALO_TAKE(memory, float, outputs)};
}

static void take_minibatch(halo_learner *l, int rows) {
    halo_arena *memory = &l->memory;
    const int entries = rows * l->actions;
    l->frames = HALO_TAKE(memory, float, rows *halo_frame_layout_of(l->observations, l->actions).width);
    l->trial = HALO_TAKE(memory, float, rows * l->critic.widths[0]);
    l->noise = HALO_TAKE(memory, float, entries);
    l->deviations = HALO_TAKE(memory, float, entries);
    l->d_actions = HALO_TAKE(memory, float, entries);
    l->d_chosen = HALO_TAKE(memory, float, entries);
    l->log_densities = HALO_TAKE(memory, float, rows);
    l->wanted = HALO_TAKE(memory, float, rows);
    l->losses = HALO_TAKE(memory, float, rows);
    l->least = HALO_TAKE(memory, int, rows);
    l->of_actor = take_activations(memory, &l->actor, rows);
    for (int c = 0; c < l->critics; c++)
        l->of_critics[c] = take_activations(memory, &l->critic, rows);
}

/* PyTorch's default: weights and biases uniform within 1 / sqrt(inputs). */
static void initialise(const halo_mlp *mlp, halo_random *random, float *parameters) {
    for (int layer = 0; layer < mlp->layers; layer++) {
        const double bound = 1 / sqrt(mlp->widths[layer]);
        for (size_t i = halo_mlp_layer_offset(mlp, layer); i < halo_mlp_layer_offset(mlp, layer + 1); i++)
            parameters[i] = (float)halo_random_uniform(random, -bound, bound);
    }
}

bool halo_learner_init(halo_learner *learner, halo_algorithm algorithm, const halo_learner_settings *settings,
                       int observations, int actions, halo_random random) {
    const bool soft = algorithm == HALO_SAC;
    halo_learner *l = learner;
    *l = (halo_learner){settings,
                        soft,
                        observations,
                        actions,
                        .critics = soft ? 2 : 1,
                        .actor = halo_actor_shape(settings, observations, soft ? 2 * actions : actions),
                        .critic = halo_actor_shape(settings, actions + observations, 1)};
    l->actor.bfloat16 = l->critic.bfloat16 = settings->bfloat16;
    l->critic_size = halo_whole_lines(halo_mlp_parameter_count(&l->critic));
    l->actor_at = l->critics * l->critic_size;
    l->temperature_at = l->actor_at + halo_whole_lines(halo_mlp_parameter_count(&l->actor));
    l->parameter_count = l->temperature_at + 1;
    l->parameters = HALO_TAKE(&l->memory, float, l->parameter_count);
    l->targets = HALO_TAKE(&l->memory, float, l->parameter_count);
    l->gradient = HALO_TAKE(&l->memory, float, l->parameter_count);
    take_minibatch(l, settings->minibatch > settings->environments ? settings->minibatch : settings->environments);
    if (l->memory.failed || !halo_adam_init(&l->critic_optimiser, 0, l->actor_at, 0) ||
        !halo_adam_init(&l->actor_optimiser, l->actor_at, l->parameter_count - l->actor_at, 0))
        return false;
    for (int c = 0; c < l->critics; c++)
        initialise(&l->critic, &random, l->parameters + c * l->critic_size);
    initialise(&l->actor, &random, l->parameters + l->actor_at);
    l->parameters[l->temperature_at] = soft ? (float)log(settings->initial_temperature) : 0;
    memcpy(l->targets, l->parameters, l->parameter_count * sizeof(float));
    return true;
}

void halo_learner_free(halo_learner *learner) {
    halo_adam_free(&learner->critic_optimiser);
    halo_adam_free(&learner->actor_optimiser);
    halo_arena_free(&learner->memory);
}

double halo_learner_temperature(const halo_learner *learner) {
    return learner->soft ? exp((double)learner->parameters[learner->temperature_at]) : 0;
}

void halo_learner_export(const halo_learner *learner, const halo_actor *actor) {
    const float *from = learner->parameters + learner->actor_at;
    const size_t last = halo_mlp_layer_offset(&actor->mlp, actor->mlp.layers - 1);
    memcpy(actor->parameters, from, last * sizeof(float));
    halo_copy_rows(learner->settings->units + 1, learner->actions, from + last, outputs_of(&learner->actor),
                   actor->parameters + last, learner->actions);
}

void halo_learner_import(halo_learner *learner, const halo_actor *actor, double deviation) {
    float *to = learner->parameters + learner->actor_at;
    const size_t last = halo_mlp_layer_offset(&actor->mlp, actor->mlp.layers - 1);
    const size_t count = halo_mlp_parameter_count(&learner->actor);
    memcpy(to, actor->parameters, last * sizeof(float));
    memset(to + last, 0, (count - last) * sizeof(float));
    halo_copy_rows(learner->settings->units + 1, learner->actions, actor->parameters + last, learner->actions,
                   to + last, outputs_of(&learner->actor));
    for (size_t i = count - learner->actions; i < count; i++)
        to[i] = (float)log(deviation);
}

/* Rows [first, end) of the minibatch. */
typedef struct {
    ptrdiff_t first, end;
} span;

static int size_of(span rows) { return (int)(rows.end - rows.first); }

static span span_at(int first, int most, int rows) { return (span){first, first + most < rows ? first + most : rows}; }

static void forward(const halo_mlp *mlp, const float *parameters, span rows, const float *input, int stride,
                    const halo_activations *to) {
    halo_mlp_forward(mlp, parameters, size_of(rows), input + rows.first * stride, stride,
                     to->output + rows.first * outputs_of(mlp), outputs_of(mlp),
                     to->hidden + halo_mlp_scratch_floats(mlp, (int)rows.first));
}

static halo_mlp_pass pass_of(const halo_mlp *mlp, const float *parameters, const float *input, int stride,
                             const halo_activations *of) {
    return (halo_mlp_pass){mlp,        parameters,   input,        stride,
                           of->hidden, of->d_hidden, of->d_output, .output_stride = outputs_of(mlp)};
}

static halo_mlp_pass actor_pass(const halo_learner *l) {
    return pass_of(&l->actor, l->parameters + l->actor_at, l->trial + l->actions, l->critic.widths[0], &l->of_actor);
}

static halo_mlp_pass critic_pass(const halo_learner *l, int critic) {
    return pass_of(&l->critic, l->parameters + critic * l->critic_size, l->frames,
                   halo_frame_layout_of(l->observations, l->actions).width, &l->of_critics[critic]);
}

/* Adds the actor's noise to a row's means, and returns the log density of that under its Gaussian. */
static double add_noise(const halo_learner *l, ptrdiff_t row, halo_random random, float *action) {
    const float *log_deviations = l->of_actor.output + (2 * row + 1) * l->actions;
    float *noise = l->noise + row * l->actions, *deviations = l->deviations + row * l->actions;
    double log_density = 0;
    for (int i = 0; i < l->actions; i++) {
        const float log_deviation = fminf(fmaxf(log_deviations[i], least_log_deviation), most_log_deviation);
        noise[i] = (float)halo_random_normal(&random);
        deviations[i] = expf(log_deviation);
        action[i] += deviations[i] * noise[i];
        log_density -= 0.5 * noise[i] * noise[i] + log_deviation + log_root_two_pi;
    }
    return log_density;
}

/* Fills `trial` with these observations and what the actor does on seeing them. */
static void try_actor(const halo_learner *l, const float *parameters, span rows, const float *observations, int stride,
                      halo_random random) {
    const int width = l->critic.widths[0];
    halo_copy_rows(size_of(rows), l->observations, observations + rows.first * stride, stride,
                   l->trial + rows.first * width + l->actions, width);
    forward(&l->actor, parameters + l->actor_at, rows, observations, stride, &l->of_actor);
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        float *action = l->trial + row * width;
        memcpy(action, l->of_actor.output + row * outputs_of(&l->actor), l->actions * sizeof *action);
        const double gaussian = l->soft ? add_noise(l, row, halo_random_fork(random, row), action) : 0;
        halo_tanh(action, l->actions);
        double slopes = 1;
        for (int i = 0; i < l->actions; i++)
            slopes *= 1 - action[i] * action[i] + least_slope;
        l->log_densities[row] = l->soft ? (float)(gaussian - log(slopes)) : 0;
    }
}

/* Leaves in `values` each trial's lower value, plus its entropy bonus. */
static void try_critics(const halo_learner *l, const float *parameters, span rows, float *values) {
    const float temperature = (float)halo_learner_temperature(l);
    for (int c = 0; c < l->critics; c++)
        forward(&l->critic, parameters + c * l->critic_size, rows, l->trial, l->critic.widths[0], &l->of_critics[c]);
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        l->least[row] = l->soft && l->of_critics[1].output[row] < l->of_critics[0].output[row];
        values[row] = l->of_critics[l->least[row]].output[row] - temperature * l->log_densities[row];
    }
}

void halo_learner_explore(halo_learner *learner, int rows, const float *observations, double frames, halo_random random,
                          float *actions) {
    const halo_learner_settings *settings = learner->settings;
    try_actor(learner, learner->parameters, (span){0, rows}, observations, learner->observations, random);
    halo_copy_rows(rows, learner->actions, learner->trial, learner->critic.widths[0], actions, learner->actions);
    if (learner->soft)
        return;
    const double deviation = sqrt(settings->noise_variance * pow(1 - settings->noise_decay, frames));
    for (int i = 0; i < rows * learner->actions; i++)
        actions[i] = (float)fmin(fmax(actions[i] + deviation * halo_random_normal(&random), -1), 1);
}

static void critic_rows(const halo_learner *l, const halo_replay_buffer *replay, span rows, halo_random random) {
    const halo_frame_layout at = replay->layout;
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        halo_random draw = halo_random_fork(halo_random_fork(random, 0), row);
        memcpy(l->frames + row * at.width, halo_replay_buffer_draw(replay, &draw), at.width * sizeof(float));
    }
    try_actor(l, l->soft ? l->parameters : l->targets, rows, l->frames + at.next, at.width,
              halo_random_fork(random, 1));
    try_critics(l, l->targets, rows, l->wanted);
    for (ptrdiff_t row = rows.first; row < rows.end; row++) {
        const float *frame = l->frames + row * at.width;
        l->wanted[row] = frame[at.reward] + (float)l->settings->gamma * frame[at.continues] * l->wanted[row];
        l->losses[row] = 0;
    }
    for (int c = 0; c < l->critics; c++) {
        const halo_mlp_pass pass = critic_pass(l, c);
        forward(&l->critic, pass.parameters, rows, l->frames, at.width, &l->of_critics[c]);
        for (ptrdiff_t row = rows.first; row < rows.end; row++) {
            const float error = l->of_critics[c].output[row] - l->wanted[row];
            l->of_critics[c].d_output[row] = 2 * error / (float)(l->critics * l->settings->minibatch);
            l->losses[row] += error * error / (float)l->critics;
        }
        halo_mlp_propagate(&pass, (int)rows.first, size_of(rows));
    }
}

static double mean_of(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

void halo_learner_critic_gradient(halo_learner *learner, const halo_replay_buffer *replay, halo_random random,
                                  halo_losses *losses) {
    const int rows = learner->settings->minibatch, block = halo_block_rows(rows, omp_get_num_threads());
#pragma omp for schedule(static)
    for (int first = 0; first < rows; first += block)
        critic_rows(learner, replay, span_at(first, block, rows), random);
#pragma omp single nowait
    losses->critic = mean_of(learner->losses, rows);
    for (int c = 0; c < learner->critics; c++) {
        const halo_mlp_pass pass = critic_pass(learner, c);
        halo_mlp_share_gradient(&pass, rows, learner->gradient + c * learner->critic_size);
    }
#pragma omp barrier
}

/* Fills d_actions for the rows in which this critic gave the lower value. Their activations are moved together first,
 * so that no other row is taken back through it. */
static void back_through_critic(const halo_learner *l, int critic, span rows) {
    const halo_activations *of = &l->of_critics[critic];
    const size_t stride = halo_mlp_hidden_stride(&l->critic), action_size = l->actions * sizeof(float);
    span chosen = {rows.first, rows.first};
    for (ptrdiff_t row = rows.first; row < rows.end; row++)
        if (l->least[row] == critic) {
            memmove(of->hidden + chosen.end * stride, of->hidden + row * stride, stride * sizeof(float));
            of->d_output[chosen.end++] = -1 / (float)l->settings->minibatch;
        }
    halo_mlp_pass pass = critic_pass(l, critic);
    pass.d_input = l->d_chosen;
    pass.d_input_columns = pass.d_input_stride = l->actions;
    memset(l->d_chosen + chosen.first * l->actions, 0, size_of(chosen) * action_size);
    halo_mlp_propagate(&pass, (int)chosen.first, size_of(chosen));
    for (ptrdiff_t row = rows.first, place = chosen.first; row < rows.end; row++)
        if (l->least[row] == critic)
            memcpy(l->d_actions + row * l->actions, l->d_chosen + place++ * l->actions, action_size);
}

/* From d_actions to the derivative with respect to the actor's outputs. `weight` is the loss's on the log density. */
static void back_through_sampling(const halo_learner *l, ptrdiff_t row, float weight) {
    const float *action = l->trial + row * l->critic.widths[0];
    const float *output = l->of_actor.output + row * outputs_of(&l->actor);
    float *d_output = l->of_actor.d_output + row * outputs_of(&l->actor);
    for (ptrdiff_t i = 0, entry = row * l->actions; i < l->actions; i++, entry++) {
        const float slope = 1 - action[i] * action[i];
        d_output[i] = slope * (l->d_actions[entry] + weight * 2 * action[i] / (slope + least_slope));
        if (l->soft) {
            const float log_deviation = output[l->actions + i];
            const bool within = log_deviation >= least_log_deviation && log_deviation <= most_log_deviation;
            d_output[l->actions + i] = within ? d_output[i] * l->deviations[entry] * l->noise[entry] - weight : 0;
        }
    }
}

static void actor_rows(const halo_learner *l, span rows, halo_random random) {
    const halo_frame_layout at = halo_frame_layout_of(l->observations, l->actions);
    try_actor(l, l->parameters, rows, l->frames + at.observation, at.width, random);
    try_critics(l, l->parameters, rows, l->losses);
    for (int c = 0; c < l->critics; c++)
        back_through_critic(l, c, rows);
    const float weight = (float)(halo_learner_temperature(l) / l->settings->minibatch);
    for (ptrdiff_t row = rows.first; row < rows.end; row++)
        back_through_sampling(l, row, weight);
    const halo_mlp_pass pass = actor_pass(l);
    halo_mlp_propagate(&pass, (int)rows.first, size_of(rows));
}

static void sum_actor_losses(const halo_learner *l, halo_losses *losses) {
    const int rows = l->settings->minibatch;
    const double excess = l->soft ? -mean_of(l->log_densities, rows) - l->settings->target_entropy * l->actions : 0;
    l->gradient[l->temperature_at] = (float)excess;
    losses->temperature = l->parameters[l->temperature_at] * excess;
    losses->actor = -mean_of(l->losses, rows);
}

void halo_learner_actor_gradient(halo_learner *learner, halo_random random, halo_losses *losses) {
    const int rows = learner->settings->minibatch, block = halo_block_rows(rows, omp_get_num_threads());
#pragma omp for schedule(static)
    for (int first = 0; first < rows; first += block)
        actor_rows(learner, span_at(first, block, rows), random);
#pragma omp single nowait
    sum_actor_losses(learner, losses);
    const halo_mlp_pass pass = actor_pass(learner);
    halo_mlp_share_gradient(&pass, rows, learner->gradient + learner->actor_at);
#pragma omp barrier
}

/* Both are whole cache lines, so that no float is in a vector at one thread count and left over at another. */
static void move_targets(const halo_learner *l, size_t first, size_t count) {
    const float rate = (float)l->settings->target_rate, *restrict parameters = l->parameters + first;
    float *restrict targets = l->targets + first;
#pragma omp for schedule(static) nowait
    for (size_t line = 0; line < count; line += 16)
        for (size_t i = 0; i < 16; i++)
            targets[line + i] += rate * (parameters[line + i] - targets[line + i]);
}

static void begin_step(halo_adam *optimiser, double rate) {
    optimiser->rate = rate;
    optimiser->steps++;
}

bool halo_learner_update(halo_learner *learner, const halo_replay_buffer *replay, double rate_share, halo_random random,
                         halo_losses *losses) {
    halo_learner *l = learner;
    begin_step(&l->critic_optimiser, rate_share * l->settings->critic_rate);
    begin_step(&l->actor_optimiser, rate_share * l->settings->actor_rate);
#pragma omp parallel if (l->parameter_count * l->settings->minibatch >= least_threaded_work)
    {
        halo_learner_critic_gradient(l, replay, halo_random_fork(random, 0), losses);
        halo_adam_share_step(&l->critic_optimiser, l->parameters, l->gradient);
#pragma omp barrier
        move_targets(l, 0, l->actor_at);
        halo_learner_actor_gradient(l, halo_random_fork(random, 1), losses);
        halo_adam_share_step(&l->actor_optimiser, l->parameters, l->gradient);
        if (!l->soft) {
#pragma omp barrier
            move_targets(l, l->actor_at, l->temperature_at - l->actor_at);
        }
    }
    return isfinite(losses->critic + losses->actor + halo_learner_temperature(l));
}
