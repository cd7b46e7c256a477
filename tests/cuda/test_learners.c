/* The GPU against the CPU, from the same seeds. It runs on whichever libcuda.so.1 is found: standin.c, or a real one.
 */
#include "scenarios.h"

#include "cuda/back_end.h"
#include "layers/dade_layout.h"
#include "sim/timing_policy.h"

#include <stdlib.h>

static halo_gpu *open_gpu(const halo_scenario *scenario) {
    halo_gpu *gpu;
    assert_ok(halo_cuda.check(scenario, &message));
    assert_ok(halo_cuda.open(&gpu, &message));
    return gpu;
}

/* Over the size of `expected`, which may not be zero. */
static double difference(const float *values, const float *expected, size_t count) {
    double apart = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        apart += square(values[i] - expected[i]);
        size += square(expected[i]);
    }
    return sqrt(apart / size);
}

/* The policy is blind, so episodes end often. */
static void check_flights(halo_scenario *scenario) {
    enum { COUNT = 21, ROOM = 32, STRETCH = 23, STRETCHES = 12 };
    halo_arena memory = {0};
    halo_environments cpu;
    const halo_random random = halo_random_seed(3);
    assert_ok(halo_environments_create(&cpu, scenario, COUNT, 0.5, random, &memory, &message));
    for (int i = 0; i < COUNT; i++)
        halo_environments_scatter(&cpu, i, random, &(halo_episode){0});
    halo_gpu *gpu = open_gpu(scenario);
    halo_gpu_simulation *simulation = halo_cuda.simulation(gpu, &cpu, COUNT, random);

    const ptrdiff_t thrusters = scenario->vehicle.thruster_count, width = halo_observation_width((int)thrusters);
    float rows[ROOM * HALO_MAX_OBSERVATION], commands[ROOM * HALO_MAX_THRUSTERS] = {0};
    halo_outcome expected[ROOM], found[ROOM];
    int endings = 0;
    for (int step = 1; step <= STRETCH * STRETCHES; step++) {
        halo_batch_observe(cpu.batch, 0, COUNT, rows);
        for (int i = 0; i < COUNT; i++)
            halo_timing_policy(rows + i * width, (int)thrusters, commands + i * thrusters);
        halo_batch_step(cpu.batch, 0, COUNT, commands, 1, expected);
        for (int i = 0; i < COUNT; i++)
            if (expected[i].ending != HALO_RUNNING) {
                halo_environments_restart(&cpu, i, &(halo_episode){0});
                endings++;
            }
        if (step % STRETCH != 0)
            continue;
        halo_cuda.simulate(simulation, STRETCH, COUNT, found);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(found[i].ending, expected[i].ending);
            assert_near(found[i].error, expected[i].error, 2e-4);
            assert_near(found[i].reward, expected[i].reward, 2e-3);
        }
    }
    assert_above(endings, COUNT);
    assert_ok(halo_cuda.close(gpu, HALO_OK, &message));
    halo_arena_free(&memory);
    halo_scenario_free(scenario);
}

TEST(flights_match_through_resets) {
    check_flights(SCENARIO("track-varying", "limits.time=2"));
    check_flights(SCENARIO("field-obstacles", "limits.time=2", "fault.distance=0", "vehicle=cases/lopsided.yaml"));
    check_flights(SCENARIO("field", "limits.time=2", "vehicle=bluerov2-ardusub"));
}

/* After one step, Adam's mean is in proportion to the gradient. */
static void check_adjoint(halo_scenario *scenario) {
    halo_adjoint cpu, cuda;
    assert_ok(halo_adjoint_init(&cpu, scenario, &message));
    assert_ok(halo_adjoint_init(&cuda, scenario, &message));
    halo_gpu *gpu = open_gpu(scenario);
    cuda.device = halo_cuda.adjoint(gpu, &cuda);
    int ended = 0;
    for (int update = 0; update < 12; update++) {
        halo_window_score expected, found;
        assert_true(halo_adjoint_update(&cpu, &expected));
        assert_true(halo_adjoint_update(&cuda, &found));
        const double tolerance = update == 0 ? 2e-4 : 1e-2;
        assert_near(found.cost, expected.cost, tolerance * expected.cost);
        assert_int_equal(found.ended, expected.ended);
        assert_below(difference(cuda.adam.mean, cpu.adam.mean, cpu.adam.count), tolerance);
        ended += found.ended;
    }
    assert_above(ended, 1);
    assert_below(difference(cuda.follower.parameters, cpu.follower.parameters, cpu.adam.count), 1e-3);
    assert_ok(halo_cuda.close(gpu, HALO_OK, &message));
    halo_adjoint_free(&cpu);
    halo_adjoint_free(&cuda);
    halo_scenario_free(scenario);
}

#define SMALL_ADJOINT \
    "adjoint.environments=32", "adjoint.window=12", "adjoint.units=24", "adjoint.bfloat16=false", "route.length=12"

TEST(adjoint_has_the_same_gradients_and_updates) {
    check_adjoint(SCENARIO("field-obstacles", SMALL_ADJOINT, "fault.distance=0"));
    check_adjoint(SCENARIO("track", SMALL_ADJOINT, "vehicle=bluerov2-ardusub"));
}

typedef struct {
    halo_arena memory;
    halo_training training;
    halo_rollout rollout;
    halo_gpu *gpu;
    double row[HALO_CURVE_COLUMNS];
} trainee;

/* Every weight is moved off its start, where some are zero and would hide those before them. */
static void begin(trainee *t, const halo_scenario *scenario, bool on_gpu) {
    *t = (trainee){.gpu = on_gpu ? open_gpu(scenario) : NULL};
    assert_ok(halo_training_init(&t->training, scenario, &t->memory, &message));
    halo_training_add_residual(&t->training, scenario);
    halo_policy *policy = &t->training.policy;
    halo_random random = halo_random_seed(1);
    for (size_t i = 0; i < policy->residual.parameter_count; i++)
        policy->residual_parameters[i] += (float)halo_random_uniform(&random, -0.05, 0.05);
    assert_ok(halo_rollout_init(&t->rollout, scenario, policy, random, &message));
    if (on_gpu)
        t->training.device = halo_cuda.ppo(t->gpu);
    halo_training_begin_stage(&t->training, &t->rollout);
    halo_training_scatter(&t->training, &t->rollout, random);
}

static bool iterate(trainee *t, double rate, int iteration) {
    return halo_training_iterate(&t->training, &t->rollout, rate, halo_random_seed(iteration), t->row);
}

static halo_status end(trainee *t, halo_message *message) {
    const halo_status status = t->gpu ? halo_cuda.close(t->gpu, HALO_OK, message) : HALO_OK;
    halo_arena_free(&t->rollout.memory);
    halo_ppo_free(&t->training.ppo);
    halo_arena_free(&t->memory);
    return status;
}

/* Tensor by tensor, so that no small one hides among the large. */
static void check_moments(const halo_ppo *cuda, const halo_ppo *cpu) {
    const halo_darrl *n = cpu->network;
    const size_t ends[] = {0, n->actor_at, n->critic_at, n->log_std_at, n->dade_at};
    for (int i = 0; i < 4; i++)
        assert_below(
            difference(cuda->optimisers[0].mean + ends[i], cpu->optimisers[0].mean + ends[i], ends[i + 1] - ends[i]),
            5e-3);
    const halo_dade_layout layout = halo_dade_layout_of(&n->dade);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++) {
        const halo_branch_layout *b = &layout.branches[branch];
        const size_t at[] = {b->embed,    b->embed_bias, b->places,    b->qkv.gain, b->qkv.shift, b->qkv.weights,
                             b->qkv.bias, b->out,        b->out_bias,  b->up.gain,  b->up.shift,  b->up.weights,
                             b->up.bias,  b->down,       b->down_bias, layout.count};
        for (size_t i = 0; n->dade.windows[branch] > 0 && i + 1 < sizeof at / sizeof *at; i++)
            assert_below(
                difference(cuda->optimisers[1].mean + at[i], cpu->optimisers[1].mean + at[i], at[i + 1] - at[i]), 5e-3);
    }
}

static void check_ppo(halo_scenario *scenario) {
    trainee cpu, cuda;
    begin(&cpu, scenario, false);
    begin(&cuda, scenario, true);
    for (int iteration = 0; iteration < 3; iteration++) {
        assert_true(iterate(&cpu, 1e-5, iteration));
        assert_true(iterate(&cuda, 1e-5, iteration));
        for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
            assert_near(cuda.row[column], cpu.row[column], 1e-4 + 1e-3 * fabs(cpu.row[column]));
        check_moments(&cuda.training.ppo, &cpu.training.ppo);
    }
    assert_above(cpu.row[HALO_CURVE_SUCCESS_RATE], 0.1); /* some episodes were cut short */
    assert_below(difference(cuda.training.ppo.parameters, cpu.training.ppo.parameters,
                            cpu.training.ppo.network->parameter_count),
                 1e-5);
    assert_ok(end(&cpu, &message));
    assert_ok(end(&cuda, &message));
    halo_scenario_free(scenario);
}

#define SMALL_PPO                                                                                              \
    "train.environments=5", "train.rollout=7", "train.minibatch=16", "train.epochs=2", "train.bfloat16=false", \
        "limits.time=0.7", "route.length=12"

TEST(ppo_has_the_same_rollouts_and_updates) {
    check_ppo(SCENARIO("track", SMALL_PPO, "train.short_window=0", "train.long_window=0", "limits.off_route=0.1"));
}

TEST(so_has_odarrl_with_detours_sensors_and_dropout) {
    check_ppo(SCENARIO("track-obstacles", SMALL_PPO, "train.short_window=3", "train.long_window=12"));
    check_ppo(SCENARIO("field-obstacles", SMALL_PPO, "train.short_window=4", "train.long_window=7", "train.heads=2",
                       "train.dropout=0.2", "train.encoder_epochs=2", "sensors.dead_reckoning=true"));
    check_ppo(SCENARIO("track", SMALL_PPO, "train.short_window=0", "train.long_window=5", "train.heads=8",
                       "vehicle=cases/six-thruster.yaml"));
}

/* A real GPU chooses its own order each time. */
TEST(the_order_of_threads_changes_no_bit) {
    halo_scenario *scenario = SCENARIO("field-obstacles", SMALL_PPO, SMALL_ADJOINT, "train.short_window=2",
                                       "train.long_window=4", "train.dropout=0.1");
    trainee t[2];
    halo_adjoint adjoint[2];
    for (int i = 0; i < 2; i++) {
        i ? setenv("STANDIN_BACKWARDS", "1", 1) : 0;
        begin(&t[i], scenario, true);
        assert_true(iterate(&t[i], 1e-3, 0) && iterate(&t[i], 1e-3, 1));
        assert_ok(halo_adjoint_init(&adjoint[i], scenario, &message));
        adjoint[i].device = halo_cuda.adjoint(t[i].gpu, &adjoint[i]);
        for (int update = 0; update < 8; update++)
            assert_true(halo_adjoint_update(&adjoint[i], &(halo_window_score){0}));
        assert_ok(halo_cuda.close(t[i].gpu, HALO_OK, &message));
        t[i].gpu = NULL;
    }
    unsetenv("STANDIN_BACKWARDS");
    assert_memory_equal(t[0].training.ppo.parameters, t[1].training.ppo.parameters,
                        t->training.ppo.network->parameter_count * sizeof(float));
    assert_memory_equal(adjoint[0].follower.parameters, adjoint[1].follower.parameters,
                        adjoint->adam.count * sizeof(float));
    for (int i = 0; i < 2; i++) {
        halo_adjoint_free(&adjoint[i]);
        assert_ok(end(&t[i], &message));
    }
    halo_scenario_free(scenario);
}

TEST(a_gradient_that_is_not_finite_changes_nothing) {
    halo_scenario *scenario = SCENARIO("track", SMALL_ADJOINT);
    halo_adjoint adjoint;
    assert_ok(halo_adjoint_init(&adjoint, scenario, &message));
    halo_gpu *gpu = open_gpu(scenario);
    adjoint.device = halo_cuda.adjoint(gpu, &adjoint);
    const float first = adjoint.follower.parameters[0];
    adjoint.follower.parameters[1] = NAN;
    assert_false(halo_adjoint_update(&adjoint, &(halo_window_score){0}));
    assert_near(adjoint.follower.parameters[0], first, 0);
    assert_int_equal(adjoint.adam.steps, 0);
    assert_ok(halo_cuda.close(gpu, HALO_OK, &message));
    halo_adjoint_free(&adjoint);
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flights_match_through_resets),
        cmocka_unit_test(adjoint_has_the_same_gradients_and_updates),
        cmocka_unit_test(ppo_has_the_same_rollouts_and_updates),
        cmocka_unit_test(so_has_odarrl_with_detours_sensors_and_dropout),
        cmocka_unit_test(the_order_of_threads_changes_no_bit),
        cmocka_unit_test(a_gradient_that_is_not_finite_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
