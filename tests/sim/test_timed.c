#include "scenarios.h"

#include "math/real.h"
#include "sim/evaluate.h"
#include "sim/timed.h"

#include <omp.h>

#define STILL "adrc-helix", "disturbances=[]", "duration=10", "score={from: 0, until: 10}"

TEST(derivatives_are_those_of_the_expressions) {
    halo_scenario *scenario = SCENARIO(STILL, "reference=[{x: sin(2 * t), y: x^2, z: exp(-t), yaw: t^3}]");
    for (int k = 0; k <= 1000; k++) {
        const halo_timed_point *p = &scenario->timetable[k];
        const double t = 0.01 * k;
        assert_near(p->pose[1], square(sin(2 * t)), 1e-14);
        assert_near(p->rate[0], 2 * cos(2 * t), 1e-7);
        assert_near(p->rate[1], 2 * sin(4 * t), 2e-6);
        assert_near(p->acceleration[0], -4 * sin(2 * t), 3e-5);
        assert_near(p->acceleration[2], exp(-t), 1e-6);
        assert_near(p->acceleration[3], 6 * t, 1e-6);
    }
    assert_int_equal(scenario->notes.count, 0);
    halo_scenario_free(scenario);
}

TEST(no_derivative_crosses_a_joint_or_a_jump) {
    const char *pieces = "reference=[{until: 2, x: t}, {until: 2.025, x: 2 - 3 * (t - 2)}, "
                         "{x: 1.925, y: 't + (t < 6.004 ? 0 : 0.5)', z: 0.25}]";
    halo_scenario *scenario = SCENARIO(STILL, pieces);
    for (int k = 0; k <= 1000; k++) {
        const halo_timed_point *p = &scenario->timetable[k];
        assert_near(p->rate[0], k < 200 ? 1 : k < 203 ? -3 : 0, 1e-9);
        assert_near(p->rate[1], k >= 203, 1e-9);
        assert_near(fabs(p->acceleration[0]) + fabs(p->acceleration[1]) + fabs(p->rate[2]), 0, 1e-7);
    }
    assert_int_equal(scenario->notes.count, 3);
    assert_contains(scenario->notes.text[1], "jumps at t = 2.025 s: z changes by 0.25 m");
    assert_contains(scenario->notes.text[2], "jumps at t = 6.004 s: y changes by 0.5 m");
    halo_scenario_free(scenario);
}

TEST(a_heading_that_wraps_does_not_jump) {
    halo_scenario *scenario = SCENARIO(STILL, "reference=[{yaw: 'atan2(sin(t), cos(t))'}]");
    assert_int_equal(scenario->notes.count, 0);
    for (int k = 0; k <= 1000; k++) {
        assert_near(scenario->timetable[k].pose[3], 0.01 * k, 1e-12);
        assert_near(scenario->timetable[k].rate[3], 1, 1e-9);
    }
    halo_scenario_free(scenario);
}

/* With the 0.04 pi that the paper prints, x ends its first turn sin(0.8 pi) short. */
TEST(the_survey_is_continuous_unless_it_has_the_misprint) {
    halo_scenario *stock = SCENARIO("adrc-survey"),
                  *printed = SCENARIO("adrc-survey", "reference.3.x=4 + sin(0.04 * pi * (t - 40))");
    assert_int_equal(stock->notes.count, 0);
    assert_contains(printed->notes.text[0], "t = 60 s: x changes by -0.588 m");
    halo_scenario_free(stock);
    halo_scenario_free(printed);
}

/* Counts its decisions, and gives its context as the first command. */
static void push(const void *context, int count, void *const *states, const halo_measurement *measurements,
                 double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)measurements, (void)scratch;
    for (int i = 0; i < count; i++) {
        commands[i][0] = *(const double *)context;
        ++*(double *)states[i];
    }
}

static void publish(const void *context, const void *state, double *values) {
    (void)context;
    values[0] = values[1] = values[2] = *(const double *)state;
}

static const halo_signal signals[] = {{"traced", "Traced", .summary = HALO_SIGNAL_TRACED},
                                      {"mean", "Mean", .summary = HALO_SIGNAL_MEAN},
                                      {"last", "Last", .summary = HALO_SIGNAL_LAST}};

/* Frees the scenario. */
static halo_evaluation fly(halo_scenario *scenario, double command, halo_stream stream) {
    const halo_controller_callbacks controller = {
        "push", &command, 10, sizeof(double), .act = push, .signal_count = 3, .signals = signals, .publish = publish};
    halo_evaluation evaluation;
    assert_ok(halo_evaluate(scenario, &controller, stream, NULL, &evaluation, &message));
    halo_scenario_free(scenario);
    return evaluation;
}

static double metric(const halo_evaluation *evaluation, const char *name) {
    const int index = halo_metric_named(evaluation, name);
    assert_above(index, 0);
    return halo_score(evaluation, 0)[index];
}

static double last_of(const halo_trace *trace, const char *name) {
    const int column = halo_trace_column(trace, name);
    assert_above(column, 0);
    return trace->values[(size_t)(trace->rows - 1) * trace->columns + column];
}

/* The vehicle stays put, so its error is the reference itself. */
TEST(metrics_and_signals_follow_their_definitions) {
    halo_evaluation e = fly(SCENARIO(STILL, "reference=[{x: 3, y: 2 * sin(pi * t), z: exp(-t), yaw: 2 * pi + 0.5}]",
                                     "score={from: 4, until: 8}"),
                            0, HALO_STREAM_EVALUATION);
    assert_int_equal(e.endings[0], HALO_END_COMPLETE);
    assert_near(metric(&e, "rmse.y"), sqrt(2), 1e-9);
    assert_near(metric(&e, "mae.y"), 4 / HALO_PI, 2e-4);
    assert_near(metric(&e, "mae.yaw"), 0.5, 1e-12);
    assert_near(metric(&e, "max_error.z"), exp(-4.01), 1e-12);
    assert_near(metric(&e, "settling_time.z"), -log(0.04), 0.01);
    assert_near(metric(&e, "settling_time.x"), 10, 1e-9);
    assert_near(metric(&e, "mean"), 50.5, 1e-12);
    assert_near(metric(&e, "last"), 100, 0);
    assert_int_equal(halo_metric_named(&e, "traced"), -1);
    assert_near(last_of(&e.trace, "traced"), 100, 0);
    assert_near(last_of(&e.trace, "error_x"), -3, 0);
    halo_arena_free(&e.memory);
}

/* A load that cancels the thrust is all of the disturbance. */
TEST(cost_and_loads_add_up) {
    halo_evaluation e =
        fly(SCENARIO(STILL, "vehicle=cleaning-rov", "reference=[{x: 3, y: 4}]", "disturbances=[{x: -200}]"), 0.5,
            HALO_STREAM_EVALUATION);
    assert_near(metric(&e, "cost"), 5 + 0.1 * 0.5, 1e-9);
    assert_near(metric(&e, "peak_force"), 200, 1e-9);
    assert_near(last_of(&e.trace, "external_x"), -200, 1e-9);
    assert_near(last_of(&e.trace, "total_disturbance_x"), -200, 1e-9);
    halo_arena_free(&e.memory);
}

TEST(a_runaway_is_scored_as_diverged) {
    halo_evaluation e =
        fly(SCENARIO("adrc-helix", "vehicle=cleaning-rov", "disturbances=[]"), 1, HALO_STREAM_EVALUATION);
    assert_int_equal(e.endings[0], HALO_END_DIVERGED);
    assert_above(metric(&e, "cost"), 1);
    halo_arena_free(&e.memory);
}

TEST(parameters_are_drawn_for_each_episode_on_any_thread) {
#define DRAWN                                                                                             \
    STILL, "duration=0.1", "episodes=40", "parameters=[{name: goal, value: [4, 5], training_spread: 3}]", \
        "reference=[{x: goal}]", "disturbances=[{y: goal}]"
    omp_set_num_threads(1);
    halo_evaluation alone = fly(SCENARIO(DRAWN), 0, HALO_STREAM_EVALUATION);
    omp_set_num_threads(3);
    halo_evaluation shared = fly(SCENARIO(DRAWN), 0, HALO_STREAM_EVALUATION),
                    tuning = fly(SCENARIO(DRAWN), 0, HALO_STREAM_TUNING);
    assert_memory_equal(alone.scores, shared.scores, sizeof(double) * 40 * alone.metric_count);
    int outside = 0;
    for (int i = 0; i < 40; i++) {
        assert_between(halo_score(&alone, i)[HALO_TIMED_MAE], 4, 5);
        assert_between(halo_score(&tuning, i)[HALO_TIMED_MAE], 1, 8);
        outside += fabs(halo_score(&tuning, i)[HALO_TIMED_MAE] - 4.5) > 0.5;
    }
    assert_above(outside, 25);
    halo_arena_free(&alone.memory);
    halo_arena_free(&shared.memory);
    halo_arena_free(&tuning.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_are_those_of_the_expressions),
        cmocka_unit_test(no_derivative_crosses_a_joint_or_a_jump),
        cmocka_unit_test(a_heading_that_wraps_does_not_jump),
        cmocka_unit_test(the_survey_is_continuous_unless_it_has_the_misprint),
        cmocka_unit_test(metrics_and_signals_follow_their_definitions),
        cmocka_unit_test(cost_and_loads_add_up),
        cmocka_unit_test(a_runaway_is_scored_as_diverged),
        cmocka_unit_test(parameters_are_drawn_for_each_episode_on_any_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
