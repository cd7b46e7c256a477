#include "scenarios.h"

#include "learn/odarrl/curriculum.h"
#include "learn/odarrl/rollout.h"
#include "sim/batch.h"

typedef struct {
    halo_scenario *scenario;
    halo_training training;
    halo_rollout rollout;
    double row[HALO_CURVE_COLUMNS];
} fixture;

static void set_up(fixture *f, halo_scenario *scenario) {
    f->scenario = scenario;
    assert_ok(halo_training_init(&f->training, scenario, &scenario->memory, &message));
    halo_training_add_residual(&f->training, scenario);
    assert_ok(halo_rollout_init(&f->rollout, scenario, &f->training.policy, halo_random_seed(1), &message));
    halo_rollout_scatter(&f->rollout, halo_random_seed(2));
}

static void tear_down(fixture *f) {
    halo_arena_free(&f->rollout.memory);
    halo_ppo_free(&f->training.ppo);
    halo_scenario_free(f->scenario);
}

/* The deployed controller sees measurements and works in float64; training reads the simulator's float32 vectors. */
TEST(a_deployed_policy_observes_what_training_did) {
    fixture f;
    set_up(&f, SCENARIO("track-obstacles", "train.environments=16", "train.detour=0", "train.survey_share=0"));
    halo_environments *environments = &f.rollout.environments;
    halo_episode episodes[16];
    float commands[16][8], rows[16][90], row[90];
    halo_random random = halo_random_seed(3);
    for (int i = 0; i < 16; i++) {
        halo_environments_scatter(environments, i, random, &episodes[i]);
        for (int t = 0; t < 8; t++)
            commands[i][t] = (float)halo_random_uniform(&random, -0.5, 0.5);
    }
    halo_outcome outcomes[16];
    halo_readout readouts[16];
    halo_batch_step(environments->batch, 0, 16, commands[0], 30, outcomes);
    halo_batch_observe(environments->batch, 0, 16, rows[0]);
    halo_batch_read(environments->batch, 0, 16, readouts);
    int sightings = 0;
    for (int i = 0; i < 16; i++) {
        halo_measurement measurement;
        double last[8];
        for (int t = 0; t < 8; t++)
            last[t] = commands[i][t];
        halo_measure(f.scenario, &episodes[i], &readouts[i], 0, &measurement);
        halo_policy_observe(&f.training.policy, &measurement, last, row);
        sightings += measurement.sphere_count;
        for (int k = 0; k < 90; k++)
            assert_near(row[k], rows[i][k], 2e-3);
    }
    assert_between(sightings, 2, 14);
    tear_down(&f);
}

/* Exact sensors take the vector path and noisy ones the other; the vehicles fly alike under the same commands. */
TEST(training_sees_the_noise_and_the_rate_of_the_sensors) {
    enum { COUNT = 16, DECISIONS = 40, SWAY = 9, YAW_RATE = 13 };
    fixture exact, noisy;
    set_up(&exact, SCENARIO("track", "train.environments=16"));
    set_up(&noisy,
           SCENARIO("track", "train.environments=16", "sensors.velocity.noise=0.05", "sensors.turn_rate.rate=1"));
    float commands[COUNT][8] = {{0}}, truth[COUNT][90], seen[COUNT][90], held = 0;
    halo_outcome outcomes[2][COUNT];
    commands[0][0] = 0.05F;
    double squares = 0;
    int samples = 0;
    for (int decision = 0; decision < DECISIONS; decision++) {
        halo_fleet_step(&exact.rollout.fleet, 0, COUNT, commands[0], outcomes[0]);
        halo_fleet_step(&noisy.rollout.fleet, 0, COUNT, commands[0], outcomes[1]);
        halo_fleet_observe(&exact.rollout.fleet, 0, COUNT, truth[0]);
        halo_fleet_observe(&noisy.rollout.fleet, 0, COUNT, seen[0]);
        for (int i = 0; i < COUNT; i++) {
            assert_near(outcomes[1][i].reward, outcomes[0][i].reward, 1e-4);
            squares += square((seen[i][SWAY] - truth[i][SWAY]) * 0.85 / 3);
        }
        samples += decision > 0 && seen[0][YAW_RATE] != held;
        held = seen[0][YAW_RATE];
    }
    assert_near(sqrt(squares / (COUNT * DECISIONS)), 0.05, 0.005);
    assert_int_equal(samples, 2); /* in 2.56 s */
    tear_down(&exact);
    tear_down(&noisy);
}

/* A history holds its own episode's tokens, across the seam between rollouts, and none from before. */
TEST(histories_continue_across_rollouts_and_restart_with_episodes) {
    fixture f;
    set_up(&f,
           SCENARIO("track", "train.environments=1", "train.rollout=8", "limits.time=0.64", "train.survey_share=0"));
    const halo_experience *e = &f.rollout.experience;
    float tokens[16][22];
    for (int decision = 0; decision < 16; decision++) {
        if (decision % 8 == 0)
            assert_true(halo_rollout_collect(&f.rollout, f.row));
        const size_t sample = (size_t)(decision % 8) * e->stride;
        const halo_history history = e->input.histories[sample];
        memcpy(tokens[decision], e->input.rows + sample * e->input.stride, sizeof *tokens);
        assert_int_equal(history.known, decision % 10 + 1);
        assert_int_equal(e->ended[sample], decision == 9);
        const size_t earlier = history.known - 1;
        assert_memory_equal(history.newest - 22 * earlier, tokens[decision - earlier], history.known * sizeof *tokens);
    }
    assert_near(f.row[HALO_CURVE_EPISODE_LENGTH], 10, 0);
    tear_down(&f);
}

/* With no reward at all and a critic that says 7 everywhere, only a time-out's last step is worth anything. */
TEST(a_time_out_is_bootstrapped_and_a_failure_is_not) {
#define UNREWARDED                                                          \
    "track", "train.environments=1", "train.rollout=40", "train.gamma=0.5", \
        "reward={progress: 0, horizontal: 0, vertical: 0, yaw: 0, failure: 0, command_change: 0}"
    for (int fails = 0; fails < 2; fails++) {
        fixture f;
        set_up(&f, SCENARIO(UNREWARDED, fails ? "limits.off_route=0.05" : "limits.time=0.2"));
        const halo_policy *policy = &f.training.policy;
        float *critic = policy->residual_parameters + policy->residual.critic_at;
        const size_t count = halo_mlp_parameter_count(&policy->residual.critic);
        memset(critic, 0, count * sizeof *critic);
        critic[count - 1] = 7;
        assert_true(halo_rollout_collect(&f.rollout, f.row));
        const halo_experience *e = &f.rollout.experience;
        for (int i = 0; i < e->decisions * e->stride; i += e->stride)
            assert_near(e->rewards[i], e->ended[i] && !fails ? 3.5 : 0, 0);
        assert_near(f.row[HALO_CURVE_SUCCESS_RATE], !fails, 0);
        tear_down(&f);
    }
}

/* Without dropout the first pass reproduces the rollout's probabilities, whether DADE is run again or not. */
TEST(only_dropout_moves_the_ratio_before_an_update) {
    for (int dropout = 0; dropout < 2; dropout++) {
        fixture f;
        set_up(&f, SCENARIO("track", "train.environments=4", "train.rollout=12", "train.epochs=2",
                            dropout ? "train.dropout=0.1" : "train.dropout=0"));
        halo_policy *policy = &f.training.policy;
        halo_darrl_initialise(&policy->residual, halo_random_seed(4), 10, policy->residual_parameters);
        assert_true(halo_rollout_collect(&f.rollout, f.row));
        assert_true(halo_ppo_update(&f.training.ppo, &f.rollout.experience, 0, halo_random_seed(5), f.row));
        assert_between(f.row[HALO_CURVE_APPROXIMATE_KL], dropout ? 1e-8 : -1e-11, dropout ? 1 : 1e-11);
        tear_down(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deployed_policy_observes_what_training_did),
        cmocka_unit_test(training_sees_the_noise_and_the_rate_of_the_sensors),
        cmocka_unit_test(histories_continue_across_rollouts_and_restart_with_episodes),
        cmocka_unit_test(a_time_out_is_bootstrapped_and_a_failure_is_not),
        cmocka_unit_test(only_dropout_moves_the_ratio_before_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
