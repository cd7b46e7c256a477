#include "scenarios.h"

#include "learn/tune/gains.h"
#include "learn/tune/tuning_cost.h"
#include "sim/evaluate.h"
#include "sim/track.h"

static const halo_objective objective = {2, {0, 1}, .pace = 2};
static const halo_trial untuned = {{0.2, 4, 1}, .command_rate = 0.1};

static double cost(halo_trial trial) { return halo_tuning_cost(&objective, 0.5, &trial, &untuned); }

TEST(errors_count_alike_whatever_their_units) {
    assert_near(cost(untuned), 1, 0);
    assert_near(cost((halo_trial){{0.1, 4, 1}, .command_rate = 0.5}), 0.75, 1e-12);
    assert_near(cost((halo_trial){{0.2, 2, 1.5}, .command_rate = 0}), 0.75, 1e-12);
}

TEST(no_error_at_all_does_not_pay_for_failing_slowing_or_chattering) {
    assert_above(cost((halo_trial){{0, 0, 1}, .failures = 1.0 / 64}), 1);
    assert_above(cost((halo_trial){{0, 0, 0.88}, .failures = 0}), 1);
    assert_above(cost((halo_trial){{0, 0, 1}, .command_rate = 1.1}), 1);
    assert_true(cost((halo_trial){{NAN, 0, 1}, .failures = 0}) == INFINITY);
}

TEST(an_untuned_controller_may_chatter_and_may_be_perfect) {
    const halo_trial restless = {{0, 4, 1}, .command_rate = 3};
    assert_near(halo_tuning_cost(&objective, 0.5, &restless, &restless), 1, 0);
}

/* The task's own measure of command change is for each physics step. */
TEST(a_trial_flies_the_tuning_episodes) {
    halo_scenario *scenario = SCENARIO("track", "episodes=1", "route.length=5");
    const halo_classical *pid = halo_classical_named("pid");
    halo_trial trial;
    assert_ok(halo_trial_fly(scenario, pid, &trial, &message));
    assert_near(trial.command_rate * scenario->step, trial.means[HALO_METRIC_COMMAND_CHANGE],
                0.01 * trial.means[HALO_METRIC_COMMAND_CHANGE]);
    assert_near(trial.frames * scenario->step, trial.means[HALO_METRIC_DURATION], 1e-9);

    halo_arena memory = {0};
    halo_controller_callbacks callbacks;
    halo_evaluation unseen;
    assert_ok(pid->build(scenario, &memory, &callbacks, &message));
    assert_ok(halo_evaluate(scenario, &callbacks, HALO_STREAM_EVALUATION, NULL, &unseen, &message));
    assert_true(halo_score(&unseen, 0)[HALO_METRIC_CURRENT] != trial.means[HALO_METRIC_CURRENT]);
    halo_arena_free(&unseen.memory);
    halo_arena_free(&memory);
    halo_scenario_free(scenario);
}

TEST(a_gain_keeps_four_digits_its_sign_and_its_limits) {
    const halo_gain gain = {&(halo_key){HALO_WITHIN(-1e6, 10)}, 0};
    double excess;
    assert_near(halo_gain_scaled(gain, 0.001, 1, &excess), 0.002718, 0);
    assert_near(halo_gain_scaled(gain, -1e5, 1, &excess), -271800, 0);
    assert_near(excess, 0, 0);
    assert_near(halo_gain_scaled(gain, 10, 2, &excess), 10, 0);
    assert_near(excess, 2, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_count_alike_whatever_their_units),
        cmocka_unit_test(no_error_at_all_does_not_pay_for_failing_slowing_or_chattering),
        cmocka_unit_test(an_untuned_controller_may_chatter_and_may_be_perfect),
        cmocka_unit_test(a_trial_flies_the_tuning_episodes),
        cmocka_unit_test(a_gain_keeps_four_digits_its_sign_and_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
