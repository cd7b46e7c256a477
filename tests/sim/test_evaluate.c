#include "scenarios.h"

#include "math/isa.h"
#include "math/real.h"
#include "sim/controllers/classical.h"
#include "sim/evaluate.h"
#include "sim/track.h"

#include <omp.h>

#define NORTH_20_M "route.points=[{north: 0, east: 0, down: 0}, {north: 20, east: 0, down: 0}]"
/* Neutrally buoyant: 997 kg/m^3 x 0.0116499 m^3. */
#define TRIMMED "mass_scale=1", "vehicle.mass=11.6149503"

static void hold(const void *context, int count, void *const *states, const halo_measurement *measurements,
                 double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)states, (void)measurements, (void)scratch;
    for (int i = 0; i < count; i++)
        memcpy(commands[i], context, sizeof *commands);
}

static halo_controller_callbacks holding(const double commands[HALO_MAX_THRUSTERS]) {
    return (halo_controller_callbacks){.name = "held", .context = commands, .steps_per_decision = 1, .act = hold};
}

typedef struct {
    halo_ending ending;
    double of[HALO_TRACK_METRICS];
} outcome;

/* Of the first episode. Frees the scenario. */
static outcome score_of(halo_scenario *scenario, halo_controller_callbacks controller) {
    halo_evaluation evaluation;
    assert_ok(halo_evaluate(scenario, &controller, HALO_STREAM_EVALUATION, NULL, &evaluation, &message));
    outcome score = {.ending = evaluation.endings[0]};
    memcpy(score.of, evaluation.scores, sizeof score.of);
    halo_arena_free(&evaluation.memory);
    halo_scenario_free(scenario);
    return score;
}

static const double idle[HALO_MAX_THRUSTERS];

/* Drag brings an idle vehicle to the current's velocity within seconds, so its error is nearly a ramp from 0 to 3 m. */
TEST(a_drifting_vehicle_leaves_the_route) {
    const outcome score = score_of(SCENARIO("track", NORTH_20_M, TRIMMED, "episodes=1", "current.speed=0.02",
                                            "current.bearing_deg=90", "current.dip_deg=0", "limits.time=500"),
                                   holding(idle));
    assert_int_equal(score.ending, HALO_END_OFF_ROUTE);
    assert_between(score.of[HALO_METRIC_DURATION], 150, 155);
    assert_near(score.of[HALO_METRIC_MAX_ERROR], 3, 1e-3);
    assert_near(score.of[HALO_METRIC_MEAN_ERROR], 1.5, 0.05);
    assert_near(score.of[HALO_METRIC_RMSE], sqrt(3), 0.05);
    assert_near(score.of[HALO_METRIC_HORIZONTAL_ERROR], score.of[HALO_METRIC_MEAN_ERROR], 1e-3);
    assert_near(score.of[HALO_METRIC_CURRENT + 1], 0.02, 1e-12);
    assert_near(score.of[HALO_METRIC_ENERGY], 0, 0);
    assert_true(isinf(score.of[HALO_METRIC_CLEARANCE]));
}

TEST(each_ending_is_told_apart) {
#define ADRIFT_NORTH \
    "track", NORTH_20_M, TRIMMED, "episodes=1", "current.speed=0.4", "current.bearing_deg=0", "current.dip_deg=0"
    const outcome goal = score_of(SCENARIO(ADRIFT_NORTH), holding(idle));
    assert_int_equal(goal.ending, HALO_END_GOAL);
    assert_near(goal.of[HALO_METRIC_PROGRESS], 20, 1e-3);
    assert_between(goal.of[HALO_METRIC_SPEED], 0.37, 0.4);

    const outcome late = score_of(SCENARIO(ADRIFT_NORTH, "limits.time=8"), holding(idle));
    assert_int_equal(late.ending, HALO_END_TIME);
    assert_near(late.of[HALO_METRIC_DURATION], 8, 1e-9);

    const outcome hit =
        score_of(SCENARIO(ADRIFT_NORTH, "obstacles.spheres=[{center: [10, 0, 0], radius: 1}]"), holding(idle));
    assert_int_equal(hit.ending, HALO_END_COLLISION);
    assert_near(hit.of[HALO_METRIC_PROGRESS], 10 - 1 - 0.37, 0.01);
    assert_int_equal(hit.of[HALO_METRIC_OBSTACLE_PASS], 0);

    const outcome missed = score_of(SCENARIO(ADRIFT_NORTH, "obstacles.spheres=[{center: [10, 2, 0], radius: 1}]",
                                             "obstacles.planes=[{point: [0, 0, 5], normal: [0, 0, -1]}]"),
                                    holding(idle));
    assert_near(missed.of[HALO_METRIC_CLEARANCE], 2 - 1 - 0.37, 1e-3);
    assert_int_equal(missed.of[HALO_METRIC_OBSTACLE_PASS], 1);

    const outcome wall =
        score_of(SCENARIO(ADRIFT_NORTH, "obstacles.planes=[{point: [6, 0, 0], normal: [-1, 0, 0]}]"), holding(idle));
    assert_near(wall.of[HALO_METRIC_PROGRESS], 6 - 0.37, 0.01);

    const double spin[HALO_MAX_THRUSTERS] = {0.5, -0.5, -0.5, 0.5};
    assert_int_equal(score_of(SCENARIO(ADRIFT_NORTH), holding(spin)).ending, HALO_END_YAW);
}

/* Four vertical thrusters, two up and two down, cancel. Commands past full are clipped. */
TEST(energy_and_command_change_add_up) {
    const double twist[HALO_MAX_THRUSTERS] = {0, 0, 0, 0, 7, -1, -1, 1};
    const outcome score = score_of(
        SCENARIO("track-calm", NORTH_20_M, "episodes=1", "limits.time=16", "limits.off_route=100"), holding(twist));
    assert_near(score.of[HALO_METRIC_ENERGY] / 16, 2 * 0.97 * pow(11.6, 1.5) + 2 * 1.35 * pow(9.4, 1.5), 1.2);
    assert_near(score.of[HALO_METRIC_COMMAND_CHANGE], 0.5 / 1000, 1e-12);
}

TEST(the_swinging_current_is_equation_56) {
    halo_scenario *scenario = SCENARIO("track-varying", NORTH_20_M, TRIMMED, "episodes=1", "current.bearing_deg=0",
                                       "current.dip_deg=0", "vehicle.linear_drag=[2000, 6, 5, 1, 1, 1]");
    const halo_controller_callbacks controller = holding(idle);
    halo_evaluation evaluation;
    assert_ok(halo_evaluate(scenario, &controller, HALO_STREAM_EVALUATION, NULL, &evaluation, &message));
    const halo_trace *trace = &evaluation.trace;
    assert_above(trace->rows, 1250);
    for (int i = 10; i < trace->rows; i++) {
        const double *row = trace->values + (size_t)i * trace->columns;
        assert_near(row[HALO_TRACE_VELOCITY], 0.3 + 0.1 * sin(2 * HALO_PI * row[HALO_TRACE_TIME] / 20), 1e-3);
    }
    halo_arena_free(&evaluation.memory);
    halo_scenario_free(scenario);
}

TEST(a_command_that_is_not_a_number_stops_the_run) {
    halo_scenario *scenario = SCENARIO("track", "episodes=20");
    const double broken[HALO_MAX_THRUSTERS] = {NAN};
    const halo_controller_callbacks controller = holding(broken);
    halo_evaluation evaluation;
    halo_message message;
    assert_int_equal(halo_evaluate(scenario, &controller, HALO_STREAM_EVALUATION, NULL, &evaluation, &message),
                     HALO_FAILED);
    assert_contains(message.text, "episode 1 went non-finite at 0.016 s");
    halo_arena_free(&evaluation.memory);
    halo_scenario_free(scenario);
}

static halo_evaluation fly_pid(halo_scenario *scenario, halo_stream stream) {
    halo_controller_callbacks pid;
    halo_evaluation evaluation;
    assert_ok(halo_classical_named("pid")->build(scenario, &scenario->memory, &pid, &message));
    assert_ok(halo_evaluate(scenario, &pid, stream, NULL, &evaluation, &message));
    halo_scenario_free(scenario);
    return evaluation;
}

TEST(every_instruction_set_agrees_with_float64) {
#define SHORT_FLIGHT "track-calm", "episodes=3", "route.length=10", "vehicle=cases/lopsided.yaml", "speed=0.5"
    halo_evaluation exact = fly_pid(SCENARIO(SHORT_FLIGHT, "precision=float64"), HALO_STREAM_EVALUATION);
    for (halo_isa isa = HALO_ISA_PORTABLE; isa <= HALO_ISA_AVX512; isa++) {
        halo_isa_limit(isa);
        halo_evaluation fast = fly_pid(SCENARIO(SHORT_FLIGHT), HALO_STREAM_EVALUATION);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(fast.endings[i], HALO_END_GOAL);
            assert_near(halo_score(&fast, i)[HALO_METRIC_MEAN_ERROR], halo_score(&exact, i)[HALO_METRIC_MEAN_ERROR],
                        1e-5);
            assert_near(halo_score(&fast, i)[HALO_METRIC_ENERGY] / halo_score(&exact, i)[HALO_METRIC_ENERGY], 1, 2e-3);
        }
        halo_arena_free(&fast.memory);
    }
    halo_arena_free(&exact.memory);
}

TEST(an_episode_depends_on_its_stream_and_number_alone) {
    omp_set_num_threads(1);
    halo_evaluation many = fly_pid(SCENARIO("track", "episodes=19", "route.length=5"), HALO_STREAM_EVALUATION);
    omp_set_num_threads(3);
    halo_evaluation few = fly_pid(SCENARIO("track", "episodes=7", "route.length=5"), HALO_STREAM_EVALUATION);
    halo_evaluation tuning = fly_pid(SCENARIO("track", "episodes=7", "route.length=5"), HALO_STREAM_TUNING);
    assert_memory_equal(few.scores, many.scores, sizeof *few.scores * 7 * few.metric_count);
    for (int i = 0; i < 7; i++)
        for (int k = 0; k < 19; k++)
            assert_true(halo_score(&tuning, i)[HALO_METRIC_MASS_SCALE] != halo_score(&many, k)[HALO_METRIC_MASS_SCALE]);
    halo_arena_free(&many.memory);
    halo_arena_free(&few.memory);
    halo_arena_free(&tuning.memory);
}

TEST(accuracy_does_not_fade_far_from_the_origin) {
    halo_evaluation near = fly_pid(SCENARIO("track", NORTH_20_M, "episodes=1"), HALO_STREAM_EVALUATION);
    halo_evaluation far = fly_pid(SCENARIO("track", "episodes=1",
                                           "route.points=[{north: 900000, east: -500000, down: 0}, "
                                           "{north: 900020, east: -500000, down: 0}]"),
                                  HALO_STREAM_EVALUATION);
    assert_near(halo_score(&far, 0)[HALO_METRIC_MEAN_ERROR], halo_score(&near, 0)[HALO_METRIC_MEAN_ERROR], 1e-5);
    halo_arena_free(&near.memory);
    halo_arena_free(&far.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drifting_vehicle_leaves_the_route),
        cmocka_unit_test(each_ending_is_told_apart),
        cmocka_unit_test(energy_and_command_change_add_up),
        cmocka_unit_test(the_swinging_current_is_equation_56),
        cmocka_unit_test(a_command_that_is_not_a_number_stops_the_run),
        cmocka_unit_test(every_instruction_set_agrees_with_float64),
        cmocka_unit_test(an_episode_depends_on_its_stream_and_number_alone),
        cmocka_unit_test(accuracy_does_not_fade_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
