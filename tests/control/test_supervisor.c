#include "scenarios.h"

#include "control/supervisor.h"
#include "sim/controllers/supervision.h"
#include "sim/evaluate.h"
#include "sim/track.h"

#include <string.h>

/* Gives `command` on every thruster, and counts its decisions. */
static void act_steady(const void *command, int count, void *const *states, const halo_measurement *measurements,
                       double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++) {
        assert_true(isfinite(measurements[i].position[0]));
        ++*(int *)states[i];
        for (int t = 0; t < HALO_MAX_THRUSTERS; t++)
            commands[i][t] = *(const double *)command;
    }
}

static void publish_count(const void *context, const void *state, double *values) {
    (void)context;
    *values = *(const int *)state;
}

static halo_controller_callbacks steady(const double *command) {
    static const halo_signal decisions = {"decisions", "Decisions", .summary = HALO_SIGNAL_LAST};
    return (halo_controller_callbacks){"steady",          command,           2,          sizeof(int),
                                       .act = act_steady, .signal_count = 1, &decisions, publish_count};
}

/* A policy that gives 0.8 and a fallback that gives -0.4, deciding every 0.125 s on a route due north. */
typedef struct {
    halo_scenario *scenario;
    double policy, fallback;
    halo_supervisor supervisor;
    halo_controller_callbacks callbacks;
    halo_measurement seen;
    double decisions, signals[HALO_SUPERVISOR_SIGNALS];
    double state[2][128];
} bench;

static void set_up(bench *b) {
    *b = (bench){SCENARIO("track", "route.points=[[0, 0, 0], [20, 0, 0]]"), 0.8, -0.4, .decisions = 0};
    b->supervisor = (halo_supervisor){
        .settings = {.enabled = true, .error = 1, .yaw_error_deg = 70, .stale = 1, .blend = 0.5, .recovery = 2},
        .policy = steady(&b->policy),
        .fallback = steady(&b->fallback),
        .thrusters = 2,
        .bounded = true,
        .berth = 0.5};
    b->callbacks = halo_supervisor_callbacks(&b->supervisor);
    assert_true(b->callbacks.state_size <= sizeof *b->state);
    b->seen = (halo_measurement){.attitude = {1}, .route = &b->scenario->drawn};
    memset(b->seen.fresh, true, sizeof b->seen.fresh);
}

/* The last command after so many decisions. None may jump by more than the ramp from 0.8 to -0.4 allows. */
static double after(bench *b, int decisions) {
    double commands[1][HALO_MAX_THRUSTERS], last = NAN, values[HALO_MAX_SIGNALS];
    for (int i = 0; i < decisions; i++) {
        b->callbacks.act(b->callbacks.context, 1, (void *[]){b->state[0]}, &b->seen, commands, NULL);
        assert_false(fabs(commands[0][1] - last) > 0.3 + 1e-12);
        last = commands[0][1];
        b->seen.time += 0.125;
    }
    b->callbacks.publish(b->callbacks.context, b->state[0], values);
    b->decisions = values[0];
    memcpy(b->signals, values + 1, sizeof b->signals);
    return last;
}

TEST(straying_hands_over_on_a_ramp_and_back_with_hysteresis) {
    bench b;
    set_up(&b);
    b.seen.position[1] = 0.99;
    assert_near(after(&b, 8), 0.8, 0);
    assert_true(b.signals[HALO_FALLBACK_SHARE] == 0 && isnan(b.signals[HALO_FALLBACK_TIME]));
    b.seen.position[1] = 1.01;
    assert_near(after(&b, 1), 0.8, 0);
    assert_near(after(&b, 2), 0.2, 1e-12);
    b.seen.position[1] = 0.51;
    assert_near(after(&b, 100), -0.4, 0);
    b.seen.position[1] = 0.49;
    assert_near(after(&b, 15), -0.4, 0);
    assert_near(b.signals[HALO_FALLBACK_SHARE], 1, 0);
    assert_near(after(&b, 5), 0.8, 0);
    assert_near(b.decisions, 4, 0); /* it started afresh */
    assert_near(b.signals[HALO_FALLBACK_SHARE], 0, 0);
    assert_near(b.signals[HALO_FALLBACK_TIME], 1, 0);
    assert_near(b.signals[HALO_FALLBACK_CAUSE], HALO_TROUBLE_ERROR, 0);
    halo_scenario_free(b.scenario);
}

TEST(each_trouble_has_its_answer_and_passes) {
    for (halo_trouble trouble = HALO_TROUBLE_INPUT; trouble < HALO_TROUBLE_COUNT; trouble++)
        for (int neutral = 0; neutral < 2; neutral++) {
            bench b;
            set_up(&b);
            b.supervisor.settings.neutral = neutral;
            after(&b, 1);
            halo_measurement sound = b.seen;
            b.seen.position[0] = trouble == HALO_TROUBLE_INPUT ? INFINITY : 0;
            b.seen.fresh[HALO_SENSOR_DEPTH] = trouble != HALO_TROUBLE_STALE;
            b.policy = trouble == HALO_TROUBLE_OUTPUT ? NAN : 0.8;
            b.seen.position[2] = trouble == HALO_TROUBLE_ERROR ? 2 : 0;
            if (trouble == HALO_TROUBLE_YAW)
                b.seen.attitude[0] = b.seen.attitude[3] = sqrt(0.5);
            assert_near(after(&b, 40), neutral || trouble <= HALO_TROUBLE_STALE ? 0 : -0.4, 0);
            assert_near(b.signals[HALO_FALLBACK_CAUSE], trouble, 0);
            assert_near(b.signals[HALO_FALLBACK_TIME], trouble == HALO_TROUBLE_STALE ? 1.125 : 0.125, 0);
            sound.time = b.seen.time;
            b.seen = sound;
            b.policy = 0.8;
            assert_near(after(&b, 10), neutral ? 0 : -0.4, 0);
            assert_near(after(&b, 10), 0.8, 0);
            halo_scenario_free(b.scenario);
        }
}

TEST(a_slow_sensor_is_not_stale_and_a_detour_is_no_error) {
    bench b;
    set_up(&b);
    b.supervisor.sample_period[HALO_SENSOR_POSITION] = 10;
    b.seen.fresh[HALO_SENSOR_POSITION] = false;
    b.seen.route_time = 10;
    const double north = b.seen.position[0] = halo_route_at(b.seen.route, 10).position[0];
    b.seen.spheres[b.seen.sphere_count++] = (halo_sphere){{north, 0, 0}, 1};
    b.seen.position[1] = 2.45; /* the detour passes at 1.5 m */
    assert_near(after(&b, 80), 0.8, 0);
    b.seen.position[1] = 2.55;
    assert_near(after(&b, 5), -0.4, 0);
    halo_scenario_free(b.scenario);
}

TEST(one_episodes_bad_input_leaves_its_neighbour_alone) {
    bench b;
    set_up(&b);
    halo_measurement seen[2] = {b.seen, b.seen};
    seen[0].position[0] = NAN;
    double commands[2][HALO_MAX_THRUSTERS] = {{NAN}, {NAN}};
    b.callbacks.act(b.callbacks.context, 2, (void *[]){b.state[0], b.state[1]}, seen, commands, NULL);
    assert_near(commands[0][0], 0, 0);
    assert_near(commands[1][0], 0.8, 0);
    halo_scenario_free(b.scenario);
}

static void assert_rescued(halo_scenario *scenario, double command, halo_trouble cause) {
    halo_arena memory = {0};
    halo_controller_callbacks callbacks = steady(&command);
    assert_ok(halo_supervise(scenario, &memory, &callbacks, &message));
    halo_evaluation evaluation;
    assert_ok(halo_evaluate(scenario, &callbacks, HALO_STREAM_EVALUATION, NULL, &evaluation, &message));
    for (int i = 0; i < scenario->episodes; i++) {
        assert_int_equal(evaluation.endings[i], HALO_END_GOAL);
        assert_above(halo_score(&evaluation, i)[HALO_METRIC_CLEARANCE], 0.2);
        assert_near(halo_score(&evaluation, i)[halo_metric_named(&evaluation, "fallback_cause")], cause, 0);
    }
    halo_arena_free(&evaluation.memory);
    halo_arena_free(&memory);
    halo_scenario_free(scenario);
}

TEST(the_fallback_takes_a_broken_policy_round_obstacles_to_the_goal) {
    assert_rescued(SCENARIO("track-obstacles", "episodes=4"), NAN, HALO_TROUBLE_OUTPUT);
    assert_rescued(SCENARIO("field", "episodes=2", "route.length=15", "obstacles.at=[0.5]"), NAN, HALO_TROUBLE_OUTPUT);
}

/* The current carries an idle vehicle to the far side of the sphere from its detour, or before it. */
TEST(the_fallback_does_not_cut_through_an_obstacle_to_regain_its_detour) {
    assert_rescued(SCENARIO("track", "episodes=2", "route.points=[[0, 0, 0], [12, 0, 0]]", "mass_scale=1",
                            "obstacles.spheres=[{center: [4, 0.1, 0], radius: 1}]", "current.speed=0.3",
                            "current.bearing_deg=[50, 60]", "current.dip_deg=0", "supervisor.recovery=100"),
                   0, HALO_TROUBLE_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straying_hands_over_on_a_ramp_and_back_with_hysteresis),
        cmocka_unit_test(each_trouble_has_its_answer_and_passes),
        cmocka_unit_test(a_slow_sensor_is_not_stale_and_a_detour_is_no_error),
        cmocka_unit_test(one_episodes_bad_input_leaves_its_neighbour_alone),
        cmocka_unit_test(the_fallback_takes_a_broken_policy_round_obstacles_to_the_goal),
        cmocka_unit_test(the_fallback_does_not_cut_through_an_obstacle_to_regain_its_detour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
