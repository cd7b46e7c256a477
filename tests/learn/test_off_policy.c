#include "learn/off_policy/off_policy.h"

#include "io/files.h"
#include "learn/off_policy/potential.h"

#include <omp.h>

static int episodes_held;

/* x' = x + action, from anywhere in [-1, 1], at a cost of x^2 + action^2. The state is x, and 1 once it is held. */
static halo_status reset_integrator(const void *context, void *state, halo_random random, float *observation,
                                    halo_message *unused) {
    (void)context, (void)unused;
    *observation = *(float *)state = (float)halo_random_uniform(&random, -1, 1);
    ((float *)state)[1] = 1;
    episodes_held++;
    return HALO_OK;
}

static void release_integrator(const void *context, void *state) {
    (void)context;
    episodes_held -= (int)((float *)state)[1];
}

static halo_feedback step_integrator(const void *context, void *state, const float *action, float *observation) {
    (void)context;
    const float x = *(float *)state;
    *observation = *(float *)state = x + *action;
    return (halo_feedback){.reward = -x * x - *action * *action};
}

/* Whatever is done, the feedback is the context. */
static halo_feedback step_constant(const void *context, void *state, const float *action, float *observation) {
    (void)action;
    *observation = *(float *)state;
    return *(const halo_feedback *)context;
}

static halo_scenario *scenario;
static halo_learner_settings settings;

static halo_off_policy_job job_of(halo_algorithm algorithm, int frames) {
    settings = (halo_learner_settings){.frames = frames,
                                       .environments = 1,
                                       .warm_up = 100,
                                       .updates_per_frame = 1,
                                       .replay = 1024,
                                       .minibatch = 32,
                                       .layers = 2,
                                       .units = 16,
                                       .actor_rate = 3e-3,
                                       .critic_rate = 1e-2,
                                       .final_rate_share = 0.02,
                                       .gamma = 0.8,
                                       .target_rate = 0.05,
                                       .initial_temperature = 0.1,
                                       .target_entropy = -0.5,
                                       .noise_variance = 0.1};
    const halo_environment integrator = {
        1, 1, 3, NULL, sizeof(float[2]), reset_integrator, step_integrator, release_integrator};
    return (halo_off_policy_job){algorithm, &settings, integrator, NULL, scenario, "test", scratch, false, NULL};
}

static double last_value(const halo_off_policy_job *job, int column) {
    halo_curve curve = {0};
    assert_ok(halo_off_policy_train(job, &curve, NULL, &message));
    const double value = curve.rows[curve.count - 1][column];
    free(curve.rows);
    return value;
}

static double act(const halo_actor *actor, float x) {
    float action, hidden[64];
    assert_in_range(halo_actor_scratch_floats(actor, 1), 1, 64);
    halo_actor_act(actor, 1, &x, &action, hidden);
    return action;
}

static double saved_action(float x) {
    halo_controller_file file;
    halo_arena memory = {0};
    halo_actor actor;
    assert_ok(halo_controller_file_open(scratch_path(HALO_CONTROLLER_FILE), &file, &message));
    assert_ok(halo_actor_read(&file, &settings, 1, 1, &memory, &actor, &message));
    const double action = act(&actor, x);
    halo_controller_file_close(&file);
    halo_arena_free(&memory);
    return action;
}

/* The discounted Riccati equation is p = 1 + gamma p / (1 + gamma p), and the gain is p - 1. */
static double riccati(void) {
    double p = 1;
    for (int i = 0; i < 100; i++)
        p = 1 + 0.8 * p / (1 + 0.8 * p);
    return p;
}

TEST(each_learner_finds_the_gain_of_a_linear_regulator) {
    const double p = riccati();
    for (halo_algorithm algorithm = HALO_SAC; algorithm <= HALO_DDPG; algorithm++) {
        const halo_off_policy_job job = job_of(algorithm, 2500);
        assert_near(last_value(&job, HALO_CURVE_UPDATES), 2400, 0);
        for (int i = -2; i <= 2; i++)
            assert_near(saved_action(0.4F * (float)i), -(p - 1) * 0.4 * i, 0.06);
    }
}

static halo_feedback step_shaped(const void *potential, void *state, const float *action, float *observation) {
    const double before = halo_potential_at(potential, state);
    const double reward = step_integrator(NULL, state, action, observation).reward;
    return (halo_feedback){.reward =
                               reward + halo_shaping(potential, before, halo_potential_at(potential, state), true)};
}

/* An expert of gain k has the value -x^2 (1 + k^2) / (1 - gamma (1 - k)^2). This one's is too high, at 0.9. */
TEST(shaping_by_a_poor_experts_value_leaves_the_best_gain) {
    enum { FRAMES = 512, EPISODE = 4 };
    float frames[FRAMES][5], x = 0, weights[400] = {0};
    bool last[FRAMES];
    halo_random random = halo_random_seed(1);
    for (int i = 0; i < FRAMES; i++) {
        x = i % EPISODE == 0 ? (float)halo_random_uniform(&random, -2, 2) : 0.1F * x;
        memcpy(frames[i], (float[]){-0.9F * x, x, 0.1F * x, -1.81F * x * x, 1}, sizeof *frames);
        last[i] = i % EPISODE == EPISODE - 1;
    }
    const halo_replay_buffer shown = {halo_frame_layout_of(1, 1), FRAMES, FRAMES, frames[0]};
    halo_potential potential = {.gamma = 0.8, .weight = 1};
    halo_arena memory = {0};
    assert_ok(halo_potential_fit(&potential, &shown, last, random, &memory, &message));
    for (int i = -2; i <= 2; i++)
        assert_near(halo_potential_at(&potential, &(float){0.5F * (float)i}), -0.25 * i * i * 1.81 / 0.992, 0.05);
    assert_near(frames[0][3], 0, 0.1); /* the expert's own steps have no advantage */

    halo_off_policy_job job = job_of(HALO_SAC, 2500);
    const halo_actor actor = {halo_actor_shape(&settings, 1, 1), weights};
    halo_mlp_initialise(&actor.mlp, random, 0.1, weights);
    job.environment.context = &potential;
    job.environment.step = step_shaped;
    job.start = &(halo_off_policy_start){actor, 0.3, &(halo_contents){0}, 2, shown, 50};
    assert_near(last_value(&job, HALO_CURVE_UPDATES), 2450, 0);
    for (int i = -2; i <= 2; i++)
        assert_near(act(&actor, 0.4F * (float)i), -(riccati() - 1) * 0.4 * i, 0.06);
    halo_arena_free(&memory);
}

/* The actor's loss is minus the value, at a temperature too low to count. */
TEST(a_value_carries_through_time_outs_and_stops_at_terminal_states) {
    const struct {
        halo_feedback feedback;
        double value, length;
    } cases[] = {{{.reward = 1}, 5, 3}, {{1, .truncated = true}, 5, 1}, {{1, .terminated = true}, 1, 1}};
    for (int i = 0; i < 2 * HALO_COUNT(cases); i++) {
        halo_off_policy_job job = job_of(i % 2 ? HALO_SAC : HALO_DDPG, 800);
        settings.initial_temperature = 1e-9;
        settings.target_rate = 0.2;
        job.environment.step = step_constant;
        job.environment.context = &cases[i / 2].feedback;
        halo_curve curve = {0};
        assert_ok(halo_off_policy_train(&job, &curve, NULL, &message));
        const double *row = curve.rows[curve.count - 1];
        assert_near(-row[HALO_CURVE_ACTOR_LOSS], cases[i / 2].value, 0.03 * cases[i / 2].value);
        assert_near(row[HALO_CURVE_EPISODE_LENGTH], cases[i / 2].length, 0);
        assert_near(row[HALO_CURVE_EPISODE_REWARD], cases[i / 2].length, 0);
        free(curve.rows);
    }
}

static halo_status judge_by_nearness(const void *context, const halo_actor *actor, double *cost, halo_message *unused) {
    (void)context, (void)unused;
    *cost = fabs(act(actor, 1) + 0.2);
    return HALO_OK;
}

TEST(the_actor_of_least_cost_is_kept) {
    halo_off_policy_job job = job_of(HALO_DDPG, 400);
    job.judge = judge_by_nearness;
    halo_curve curve = {0};
    assert_ok(halo_off_policy_train(&job, &curve, NULL, &message));
    double least = INFINITY;
    for (int row = 0; row < curve.count; row++)
        least = fmin(least, curve.rows[row][HALO_CURVE_COST]);
    assert_near(fabs(saved_action(1) + 0.2), least, 0);
    assert_above(curve.rows[curve.count - 1][HALO_CURVE_COST], least + 0.05);
    free(curve.rows);
}

static bool go_on(const halo_progress *progress, void *until) { return progress->done < *(double *)until; }

static halo_status train_until(const halo_off_policy_job *job, double share) {
    halo_meter meter = {&(halo_run_options){.progress = go_on, .user = &share}, .to = 1};
    halo_curve curve = {0};
    const halo_status status = halo_off_policy_train(job, &curve, &meter, &message);
    free(curve.rows);
    assert_int_equal(episodes_held, 0);
    return status;
}

static halo_text checkpoint(void) {
    halo_text bytes;
    assert_ok(halo_file_read(scratch_path(HALO_CHECKPOINT_FILE), 1 << 20, &bytes, &message));
    return bytes;
}

/* Stops fall within the warm-up, within episodes, and after the buffer has wrapped round. */
TEST(a_resumed_run_on_other_threads_ends_the_same) {
    for (halo_algorithm algorithm = HALO_SAC; algorithm <= HALO_DDPG; algorithm++) {
        halo_off_policy_job job = job_of(algorithm, 1500);
        settings.environments = 7;
        settings.updates_per_frame = 0.1;
        job.environment.longest = 11;
        job.judge = judge_by_nearness;
        assert_ok(train_until(&job, 2));
        halo_text unbroken = checkpoint();
        assert_int_equal(train_until(&job, 0.033), HALO_INTERRUPTED);
        job.resume = true;
        omp_set_num_threads(2);
        assert_int_equal(train_until(&job, 0.873), HALO_INTERRUPTED);
        omp_set_num_threads(1);
        assert_ok(train_until(&job, 2));
        halo_text resumed = checkpoint();
        assert_int_equal(resumed.size, unbroken.size);
        assert_memory_equal(resumed.data, unbroken.data, unbroken.size);
        halo_text_free(&unbroken);
        halo_text_free(&resumed);

        job.kind = "another";
        assert_refused(train_until(&job, 2), "it is training test, not another");
    }
}

TEST(failures_are_told_apart) {
    halo_off_policy_job job = job_of(HALO_SAC, 100);
    assert_refused(train_until(&job, 2), "sac.warm_up is 100 and sac.frames 100");

    job = job_of(HALO_DDPG, 200);
    settings.critic_rate = 1e20;
    assert_int_equal(train_until(&job, 2), HALO_FAILED);
    assert_contains(message.text, "lower ddpg.actor_rate and ddpg.critic_rate");

    job.environment.step = step_constant;
    job.environment.context = &(halo_feedback){.reward = NAN};
    assert_int_equal(train_until(&job, 2), HALO_FAILED);
    assert_contains(message.text, "the simulation went non-finite at frame 1;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_learner_finds_the_gain_of_a_linear_regulator),
        cmocka_unit_test(shaping_by_a_poor_experts_value_leaves_the_best_gain),
        cmocka_unit_test(a_value_carries_through_time_outs_and_stops_at_terminal_states),
        cmocka_unit_test(the_actor_of_least_cost_is_kept),
        cmocka_unit_test(a_resumed_run_on_other_threads_ends_the_same),
        cmocka_unit_test(failures_are_told_apart),
    };
    omp_set_num_threads(1);
    if (halo_scenario_load("track", NULL, &scenario, &message) != HALO_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, make_scratch, remove_scratch);
    halo_scenario_free(scenario);
    return failures;
}
