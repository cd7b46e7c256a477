#include "scenarios.h"

#include "learn/odarrl/ppo.h"

TEST(advantages_match_a_hand_calculation) {
    /* One environment in a stride of two; its episode ends at the second decision. */
    float values[8] = {1, 9, 2, 9, 3, 9, 4, 9}, rewards[6] = {1, 9, 0.5F, 9, 2, 9}, advantages[6], returns[6];
    bool ended[6] = {[2] = true};
    halo_experience e = {.environments = 1,
                         .stride = 2,
                         .decisions = 3,
                         .values = values,
                         .rewards = rewards,
                         .ended = ended,
                         .advantages = advantages,
                         .returns = returns};
    halo_advantages(&e, 0.9, 0.5);
    assert_near(advantages[4], 2 + 0.9 * 4 - 3, 1e-6);
    assert_near(advantages[2], 0.5 - 2, 1e-6);
    assert_near(advantages[0], (1 + 0.9 * 2 - 1) + 0.9 * 0.5 * -1.5, 1e-6);
    assert_near(returns[0], advantages[0] + 1, 1e-6);
}

/* One-step episodes: the state is a number s, and the best action is s / 2. */
enum { SAMPLES = 128, WIDTH = 1 + HALO_DARRL_COMMAND };

typedef struct {
    halo_train_settings settings;
    halo_darrl network;
    halo_ppo ppo;
    halo_experience experience;
    float rows[SAMPLES][WIDTH], means[SAMPLES], actions[SAMPLES], densities[SAMPLES], values[2 * SAMPLES];
    float rewards[SAMPLES], advantages[SAMPLES], returns[SAMPLES];
    bool ended[SAMPLES];
    float *parameters, *scratch;
    halo_random random;
    halo_arena memory;
} bandit;

static void bandit_init(bandit *b) {
    *b = (bandit){
        .settings = {.epochs = 2,
                     .encoder_epochs = 1,
                     .minibatch = SAMPLES,
                     .gamma = 0.9,
                     .lambda = 0.9,
                     .clip = 0.2,
                     .entropy = 0.01},
        .network = halo_darrl_shape(1, 1, (halo_dade){.token_width = 1, .heads = 4}),
        .experience = {SAMPLES,
                       SAMPLES,
                       1,
                       {.rows = b->rows[0], .stride = WIDTH},
                       b->actions,
                       b->densities,
                       b->values,
                       b->rewards,
                       b->ended,
                       b->advantages,
                       b->returns},
        .random = halo_random_seed(1),
    };
    b->parameters = HALO_TAKE(&b->memory, float, b->network.parameter_count);
    b->scratch = HALO_TAKE(&b->memory, float, halo_darrl_scratch_floats(&b->network, SAMPLES));
    halo_darrl_initialise(&b->network, halo_random_seed(2), 0, b->parameters);
    b->parameters[b->network.log_std_at] = -1;
    assert_ok(halo_ppo_init(&b->ppo, &b->settings, &b->network, b->parameters, SAMPLES, &message));
}

static void bandit_play(bandit *b) {
    for (int i = 0; i < SAMPLES; i++)
        b->rows[i][0] = (float)halo_random_uniform(&b->random, -1, 1);
    halo_darrl_forward(&b->network, b->parameters, NULL, SAMPLES, &b->experience.input,
                       &(halo_darrl_output){b->means, b->values, NULL}, b->scratch);
    for (int i = 0; i < SAMPLES; i++) {
        b->densities[i] =
            halo_gaussian_sample(1, &b->means[i], b->parameters + b->network.log_std_at, &b->random, &b->actions[i]);
        b->rewards[i] = 1 - fabsf(b->actions[i] - b->rows[i][0] / 2);
        b->ended[i] = true;
    }
}

static void bandit_free(bandit *b) {
    halo_ppo_free(&b->ppo);
    halo_arena_free(&b->memory);
}

TEST(the_gradient_of_the_loss_matches_finite_differences) {
    bandit b;
    bandit_init(&b);
    bandit_play(&b);
    halo_advantages(&b.experience, 0.9, 0.9);
    int samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = SAMPLES - 1 - i;
        b.densities[i] += 0.4F * (float)(i % 3 - 1); /* so that two thirds lie beyond the clip, on either side */
        b.advantages[i] *= (float)(2 * (i % 2) - 0.7);
    }
    /* The actor's output bias, the critic's, and log_std: the loss's own derivatives, with no ReLU in between. */
    const size_t places[] = {b.network.actor_at + halo_mlp_parameter_count(&b.network.actor) - 1,
                             b.network.critic_at + halo_mlp_parameter_count(&b.network.critic) - 1,
                             b.network.log_std_at};
    for (int k = 0; k < 3; k++) {
        const float kept = b.parameters[places[k]], h = 2e-3F;
        b.parameters[places[k]] = kept + h;
        const double above = halo_ppo_gradient(&b.ppo, &b.experience, samples, SAMPLES, false);
        b.parameters[places[k]] = kept - h;
        const double below = halo_ppo_gradient(&b.ppo, &b.experience, samples, SAMPLES, false);
        b.parameters[places[k]] = kept;
        halo_ppo_gradient(&b.ppo, &b.experience, samples, SAMPLES, false);
        assert_above(fabsf(b.ppo.gradient[places[k]]), 1e-3);
        assert_near(b.ppo.gradient[places[k]], (above - below) / (2 * h), 1e-4);
    }
    bandit_free(&b);
}

static void assert_finds_the_best_action_and_its_value(bool a2c) {
    const int iterations = a2c ? 120 : 60;
    bandit b;
    bandit_init(&b);
    if (a2c) {
        b.settings.epochs = 1;
        halo_ppo_use_rmsprop(&b.ppo);
    }
    for (int iteration = 0; iteration < iterations; iteration++) {
        double row[HALO_CURVE_COLUMNS];
        bandit_play(&b);
        assert_true(
            halo_ppo_update(&b.ppo, &b.experience, 1e-3 * (iterations - iteration) / iterations, b.random, row));
    }
    bandit_play(&b);
    const double mean_miss = expf(b.parameters[b.network.log_std_at]) * sqrt(2 / 3.14159265);
    for (int i = 0; i < SAMPLES; i++) {
        assert_near(b.means[i], b.rows[i][0] / 2, 0.1);
        assert_near(b.values[i], 1 - mean_miss, 0.15);
    }
    bandit_free(&b);
}

TEST(ppo_finds_the_best_action_and_its_value) { assert_finds_the_best_action_and_its_value(false); }

TEST(a2c_finds_the_best_action_and_its_value) { assert_finds_the_best_action_and_its_value(true); }

TEST(a_gradient_that_is_not_finite_changes_nothing) {
    bandit b;
    bandit_init(&b);
    bandit_play(&b);
    b.rewards[5] = NAN;
    const float before = b.parameters[0];
    double row[HALO_CURVE_COLUMNS];
    assert_false(halo_ppo_update(&b.ppo, &b.experience, 1e-3, b.random, row));
    assert_near(b.parameters[0], before, 0);
    bandit_free(&b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advantages_match_a_hand_calculation),
        cmocka_unit_test(the_gradient_of_the_loss_matches_finite_differences),
        cmocka_unit_test(ppo_finds_the_best_action_and_its_value),
        cmocka_unit_test(a2c_finds_the_best_action_and_its_value),
        cmocka_unit_test(a_gradient_that_is_not_finite_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
