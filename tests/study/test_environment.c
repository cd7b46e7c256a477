#include "scenarios.h"

#include "control/observation.h"
#include "halocline/environment.h"

#include <stdlib.h>

enum { MOST = 70 }; /* two groups and a part of a block */

typedef struct {
    halo_scenario *scenario;
    halo_environment_batch *batch;
    halo_environment_shape shape;
    int count;
    float commands[MOST * HALO_MAX_THRUSTERS], rewards[MOST];
    float *observations; /* of the exact size, for the sanitizer */
    bool terminated[MOST], truncated[MOST];
    uint8_t endings[MOST];
} gym;

static void open_gym(gym *g, halo_scenario *scenario, halo_environment_options options, uint64_t seed) {
    *g = (gym){scenario, .shape = halo_environment_shape_of(scenario), .count = options.count};
    g->observations = calloc(g->count, g->shape.observations * sizeof(float));
    assert_ok(halo_environment_create(scenario, &options, &g->batch, &message));
    assert_ok(halo_environment_reset(g->batch, &seed, NULL, g->observations, &message));
}

static void close_gym(gym *g) {
    halo_environment_free(g->batch);
    halo_scenario_free(g->scenario);
    free(g->observations);
}

static halo_status step_gym(gym *g, halo_message *message) {
    const halo_environment_outputs outputs = {g->observations, g->rewards, g->terminated, g->truncated, g->endings};
    return halo_environment_step(g->batch, g->commands, &outputs, message);
}

static void push(gym *g, int step) {
    for (int i = 0; i < g->count * g->shape.commands; i++)
        g->commands[i] = 0.4F * sinf(0.3F * (float)step + (float)(i % g->shape.commands));
    assert_ok(step_gym(g, &message));
}

static const char *const *const cases[] = {
    (const char *[]){"track-obstacles", "limits.time=0.5", "route.length=20", NULL},
    (const char *[]){"field-obstacles", "limits.time=0.5", "route.length=20", NULL},
    (const char *[]){"thruster-fault-noisy", NULL},
    (const char *[]){"adrc-noisy", NULL},
    (const char *[]){"glider-field", NULL},
};
enum { CASES = sizeof cases / sizeof *cases };

TEST(an_environment_is_the_same_alone_and_in_a_threaded_batch) {
    for (int c = 0; c < CASES; c++) {
        gym alone, many;
        open_gym(&alone, scenario_with(cases[c]), (halo_environment_options){.count = 1}, 5 + MOST - 1);
        open_gym(&many, scenario_with(cases[c]), (halo_environment_options){.count = MOST, .threads = 3}, 5);
        const size_t width = many.shape.observations;
        for (int step = 0; step < 20; step++) {
            push(&alone, step);
            push(&many, step);
            assert_memory_equal(alone.observations, many.observations + (MOST - 1) * width, width * sizeof(float));
            assert_near(alone.rewards[0], many.rewards[MOST - 1], 0);
        }
        assert_memory_not_equal(alone.observations, many.observations, width * sizeof(float));

        halo_measurement measurement;
        double commands[HALO_MAX_THRUSTERS];
        float row[HALO_MAX_OBSERVATION];
        for (int t = 0; t < alone.shape.commands; t++)
            commands[t] = alone.commands[t];
        halo_environment_read(alone.batch, NULL, &measurement);
        halo_environment_observe(alone.scenario, 1, &measurement, commands, row);
        for (size_t i = 0; i < width; i++)
            assert_near(row[i], alone.observations[i], 1e-4);
        close_gym(&alone);
        close_gym(&many);
    }
}

/* 0.16 s are ten steps of 0.016 s, and so five decisions. */
TEST(time_truncates_and_the_next_step_restarts) {
    gym g;
    open_gym(&g, SCENARIO("track", "limits.time=0.16", "route.length=5"),
             (halo_environment_options){.count = 1, .steps_per_decision = 2}, 0);
    for (int step = 1; step <= 12; step++) {
        halo_truth truth;
        push(&g, step);
        halo_environment_read(g.batch, &truth, NULL);
        assert_near(truth.time, 0.032 * (step % 6), 1e-12);
        assert_false(g.terminated[0]);
        assert_int_equal(g.truncated[0], step % 6 == 5);
        assert_string_equal(halo_environment_ending(g.endings[0]), step % 6 == 5 ? "time" : "running");
        assert_int_equal(g.rewards[0] == 0, step % 6 == 0);
    }
    close_gym(&g);
}

TEST(mistakes_are_refused) {
    gym g;
    halo_message said;
    open_gym(&g, SCENARIO("track", "route.length=5"), (halo_environment_options){.count = 3}, 0);
    g.commands[(size_t)2 * g.shape.commands] = NAN;
    assert_int_equal(step_gym(&g, &said), HALO_FAILED);
    assert_contains(said.text, "environment 2 went non-finite");
    assert_int_equal(step_gym(&g, &said), HALO_BAD_INPUT);
    assert_ok(halo_environment_reset(g.batch, NULL, NULL, g.observations, &message));
    push(&g, 0);

    halo_environment_batch *batch;
    const halo_environment_options too_many = {.count = HALO_MAX_ENVIRONMENTS + 1};
    assert_int_equal(halo_environment_create(g.scenario, &too_many, &batch, &said), HALO_BAD_INPUT);
    assert_contains(said.text, "give 1 to 65536");
    close_gym(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_environment_is_the_same_alone_and_in_a_threaded_batch),
        cmocka_unit_test(time_truncates_and_the_next_step_restarts),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
