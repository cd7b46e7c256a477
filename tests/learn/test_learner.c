#include "nn/differences.h"

#include "learn/off_policy/learner.h"

#include <omp.h>

enum { OBSERVATIONS = 5, ACTIONS = 3, WIDTH = ACTIONS + OBSERVATIONS, FRAMES = 200 };

/* A learner some way from its start, with targets that differ from it, and the same in float64. */
typedef struct {
    halo_learner_settings settings;
    halo_learner learner;
    halo_replay_buffer replay;
    double *parameters, *targets;
    halo_arena memory;
} fixture;

static void set_up(fixture *f, halo_algorithm algorithm, int units, int rows) {
    *f = (fixture){{.minibatch = rows,
                    .layers = 2,
                    .units = units,
                    .actor_rate = 1e-3,
                    .critic_rate = 2e-3,
                    .gamma = 0.9,
                    .target_rate = 0.25,
                    .initial_temperature = 0.3,
                    .target_entropy = -1},
                   .replay = {halo_frame_layout_of(OBSERVATIONS, ACTIONS), FRAMES, FRAMES, NULL}};
    halo_random random = halo_random_seed(1);
    halo_learner *l = &f->learner;
    assert_true(halo_learner_init(l, algorithm, &f->settings, OBSERVATIONS, ACTIONS, random));
    /* Twins that are nearly alike take turns at being the lower. */
    for (size_t i = l->critic_size; i < l->actor_at; i++)
        l->parameters[i] = l->parameters[i - l->critic_size] + (float)(0.003 * halo_random_normal(&random));
    for (size_t i = 0; i < l->temperature_at; i++)
        l->targets[i] += (float)(0.05 * halo_random_normal(&random));
    f->replay.frames = HALO_TAKE(&f->memory, float, FRAMES * f->replay.layout.width);
    halo_fill_normal(&random, 1, (size_t)FRAMES * f->replay.layout.width, f->replay.frames);
    for (int i = 0; i < FRAMES; i++)
        halo_replay_buffer_frame(&f->replay, i)[f->replay.layout.continues] = (float)(i % 4 > 0);
    f->parameters = widen(&f->memory, l->parameters, l->parameter_count);
    f->targets = widen(&f->memory, l->targets, l->parameter_count);
}

static void tear_down(fixture *f) {
    halo_learner_free(&f->learner);
    halo_arena_free(&f->memory);
}

static void evaluate(const halo_mlp *mlp, const double *parameters, const double *x, double *y) {
    double hidden[2][REFERENCE_WIDEST];
    for (int layer = 0; layer < 3; layer++) {
        const int inputs = mlp->widths[layer], outputs = mlp->widths[layer + 1];
        const double *weights = parameters + halo_mlp_layer_offset(mlp, layer);
        double *to = layer == 2 ? y : hidden[layer];
        reference_linear((reference_layer){inputs, outputs, weights, weights + (ptrdiff_t)inputs * outputs}, x, to);
        for (int i = 0; layer < 2 && i < outputs; i++)
            to[i] = fmax(to[i], 0);
        x = to;
    }
}

/* The least of the critics' values of the actor's action, less the temperature times its log density. */
static double soft_value(const fixture *f, const double *actor, const double *critics, int row, int seen,
                         double *log_density) {
    const halo_learner *l = &f->learner;
    double input[WIDTH], output[2 * ACTIONS] = {0}, least = INFINITY;
    for (int i = 0; i < OBSERVATIONS; i++)
        input[ACTIONS + i] = l->frames[row * f->replay.layout.width + seen + i];
    evaluate(&l->actor, actor + l->actor_at, input + ACTIONS, output);
    *log_density = 0;
    for (int i = 0; i < ACTIONS; i++) {
        const double deviation = exp(output[ACTIONS + i]), noise = l->noise[row * ACTIONS + i];
        input[i] = tanh(output[i] + deviation * noise);
        *log_density += log(exp(-noise * noise / 2) / sqrt(2 * M_PI) / deviation / (1 - input[i] * input[i] + 1e-6));
    }
    for (int c = 0; c < l->critics; c++) {
        evaluate(&l->critic, critics + c * l->critic_size, input, output);
        least = fmin(least, output[0]);
    }
    return least - (l->soft ? f->settings.initial_temperature * *log_density : 0);
}

static double critic_loss(void *context) {
    const fixture *f = context;
    const halo_learner *l = &f->learner;
    const halo_frame_layout at = f->replay.layout;
    double sum = 0, input[WIDTH], value = 0, unused;
    for (int row = 0; row < f->settings.minibatch; row++) {
        const float *frame = l->frames + (ptrdiff_t)row * at.width;
        const double next = soft_value(f, l->soft ? f->parameters : f->targets, f->targets, row, at.next, &unused);
        for (int i = 0; i < WIDTH; i++)
            input[i] = frame[i];
        for (int c = 0; c < l->critics; c++) {
            evaluate(&l->critic, f->parameters + c * l->critic_size, input, &value);
            sum += pow(value - frame[at.reward] - f->settings.gamma * frame[at.continues] * next, 2);
        }
    }
    return sum / f->settings.minibatch / l->critics;
}

static double actor_loss(void *context) {
    const fixture *f = context;
    double sum = 0, unused;
    for (int row = 0; row < f->settings.minibatch; row++)
        sum -= soft_value(f, f->parameters, f->parameters, row, f->replay.layout.observation, &unused);
    return sum / f->settings.minibatch;
}

static void check_network(fixture *f, loss_function *loss, const halo_mlp *mlp, size_t at) {
    halo_tensors tensors;
    halo_mlp_tensors(mlp, "network", &tensors);
    for (const halo_tensor *t = tensors.items; t < tensors.items + tensors.count; t++)
        check_differences(t->name, loss, f, f->parameters, at + t->offset, tensor_size(t),
                          &(gradients){1, {f->learner.gradient}});
}

static void check_gradients(halo_algorithm algorithm) {
    fixture f;
    set_up(&f, algorithm, 27, 70);
    halo_learner *l = &f.learner;
    halo_losses losses;
    halo_learner_critic_gradient(l, &f.replay, halo_random_seed(2), &losses);
    assert_near(losses.critic, critic_loss(&f), 1e-5);
    for (int c = 0; c < l->critics; c++)
        check_network(&f, critic_loss, &l->critic, c * l->critic_size);

    halo_learner_actor_gradient(l, halo_random_seed(3), &losses);
    assert_near(losses.actor, actor_loss(&f), 1e-5);
    check_network(&f, actor_loss, &l->actor, l->actor_at);

    double entropy = 0, log_density;
    int second_is_least = 0;
    for (int row = 0; row < 70; row++) {
        soft_value(&f, f.parameters, f.parameters, row, f.replay.layout.observation, &log_density);
        entropy -= log_density / 70;
        second_is_least += l->least[row];
    }
    assert_near(l->gradient[l->temperature_at], l->soft ? entropy + ACTIONS : 0, 1e-4);
    if (l->soft)
        assert_in_range(second_is_least, 1, 69);
    tear_down(&f);
}

TEST(sac_gradients_match_finite_differences) { check_gradients(HALO_SAC); }
TEST(ddpg_gradients_match_finite_differences) { check_gradients(HALO_DDPG); }

/* Adam's first step moves a parameter by the learning rate. */
TEST(an_update_steps_each_network_at_its_rate_and_moves_the_targets) {
    for (halo_algorithm algorithm = HALO_SAC; algorithm <= HALO_DDPG; algorithm++) {
        fixture f;
        set_up(&f, algorithm, 16, 32);
        const halo_learner *l = &f.learner;
        assert_true(halo_learner_update(&f.learner, &f.replay, 0.5, halo_random_seed(2), &(halo_losses){0}));
        const size_t critic_bias = halo_mlp_parameter_count(&l->critic) - 1;
        const size_t actor_bias = l->actor_at + halo_mlp_parameter_count(&l->actor) - 1;
        assert_near(fabs(l->parameters[critic_bias] - f.parameters[critic_bias]), 1e-3, 1e-6);
        assert_near(fabs(l->parameters[actor_bias] - f.parameters[actor_bias]), 5e-4, 1e-6);
        for (size_t i = 0; i < (l->soft ? l->actor_at : l->temperature_at); i++)
            assert_near(l->targets[i], 0.75 * f.targets[i] + 0.25 * l->parameters[i], 1e-6);
        tear_down(&f);
    }
}

static void check_thread_counts(halo_algorithm algorithm) {
    const int threads = omp_get_max_threads();
    fixture runs[3];
    for (int run = 0; run < 3; run++) {
        omp_set_num_threads(run + 1);
        set_up(&runs[run], algorithm, 192, 192);
        for (int update = 0; update < 3; update++)
            assert_true(halo_learner_update(&runs[run].learner, &runs[run].replay, 1, halo_random_seed(update),
                                            &(halo_losses){0}));
        assert_memory_equal(runs[run].learner.parameters, runs[0].learner.parameters,
                            runs[0].learner.parameter_count * sizeof(float));
    }
    omp_set_num_threads(threads);
    for (int run = 0; run < 3; run++)
        tear_down(&runs[run]);
}

TEST(sac_does_not_depend_on_the_thread_count) { check_thread_counts(HALO_SAC); }
TEST(ddpg_does_not_depend_on_the_thread_count) { check_thread_counts(HALO_DDPG); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sac_gradients_match_finite_differences),
        cmocka_unit_test(ddpg_gradients_match_finite_differences),
        cmocka_unit_test(an_update_steps_each_network_at_its_rate_and_moves_the_targets),
        cmocka_unit_test(sac_does_not_depend_on_the_thread_count),
        cmocka_unit_test(ddpg_does_not_depend_on_the_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
