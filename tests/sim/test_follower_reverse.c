/* The reverse passes of a follower's observation, commands and cost, against central differences. */
#include "check.h"

#include "math/random.h"
#include "sim/follower_reverse.h"
#include "sim/tape_cost.h"

static const halo_follower_tuning tuning = {3, 0.04, 0.4, {0.1, 0.3}, 0.6, 0.9, {0.07, 0, 0.2}};
static const halo_way way = {{{0.1, -0.2, 0.3}, {0.18, -0.15, 0.33}, {0.24, -0.08, 0.33}}, {3.1, -3.1, -2.9}};
static const halo_adjoint_cost costs = {6, 1.5, 0.8, 1, 0.05, 10, 0.03};

typedef struct {
    halo_motion motion;
    halo_follower_memory memory;
    double outputs[3], commands[3], inputs[HALO_FOLLOWER_MAX_INPUTS];
} named;

typedef union {
    named is;
    double at[sizeof(named) / sizeof(double)];
} variables;
enum { COUNT = sizeof(variables) / sizeof(double) };

static variables random_variables(uint64_t seed) {
    halo_random random = halo_random_seed(seed);
    variables v;
    for (int i = 0; i < COUNT; i++)
        v.at[i] = halo_random_uniform(&random, -0.7, 0.7);
    return v;
}

/* The costs of one decision, and a weighted sum of all that it leaves. */
static double outcome(variables v, const variables *weights, variables *after) {
    named d_unused, *x = &v.is;
    double error, before[3];
    memcpy(before, x->commands, sizeof before);
    follower_observe(&tuning, &way, &x->motion, fix_gains(&tuning, true, true), &x->memory, x->inputs);
    follower_command(&tuning, x->outputs, &x->memory, x->commands);
    double sum = motion_cost(&costs, &tuning, &way, &x->motion, &d_unused.motion, &error) +
                 command_cost(&costs, 3, before, x->commands, NULL, d_unused.commands);
    for (int i = 0; i < COUNT; i++)
        sum += weights->at[i] * v.at[i];
    *after = v;
    return sum;
}

static variables derivatives(const variables *start, const variables *weights) {
    variables after, d = *weights;
    outcome(*start, weights, &after);
    named spent = weights->is;
    double d_commands[3], d_outputs[3], error;
    memset(d.is.commands, 0, sizeof d.is.commands);
    memset(d.is.inputs, 0, halo_follower_inputs(&tuning) * sizeof(double));
    command_cost(&costs, 3, start->is.commands, after.is.commands, d.is.commands, d_commands);
    for (int t = 0; t < 3; t++)
        d_commands[t] += weights->is.commands[t];
    follower_command_reverse(&tuning, start->is.outputs, d_commands, &d.is.memory, d_outputs);
    for (int t = 0; t < 3; t++)
        d.is.outputs[t] += d_outputs[t];
    halo_motion d_motion = follower_observe_reverse(&tuning, &way, &start->is.motion, fix_gains(&tuning, true, true),
                                                    after.is.memory.position, spent.inputs, &d.is.memory);
    d.is.motion = motion_after(&d.is.motion, 1, &d_motion);
    motion_cost(&costs, &tuning, &way, &start->is.motion, &d_motion, &error);
    d.is.motion = motion_after(&d.is.motion, 1, &d_motion);
    return d;
}

TEST(every_derivative_of_a_decision) {
    for (uint64_t seed = 0; seed < 6; seed += 2) {
        variables start = random_variables(seed), after;
        start.is.outputs[0] *= 0.05; /* on the ramp */
        start.is.outputs[2] *= 5;    /* saturating */
        const variables weights = random_variables(seed + 1), d = derivatives(&start, &weights);
        for (int i = 0; i < COUNT; i++) {
            const double h = 1e-6;
            variables up = start, down = start;
            up.at[i] += h;
            down.at[i] -= h;
            assert_near(d.at[i], (outcome(up, &weights, &after) - outcome(down, &weights, &after)) / (2 * h), 2e-7);
        }
    }
}

TEST(commands_stay_within_the_limit_and_reach_it) {
    halo_follower_memory memory;
    double commands[3];
    follower_command(&tuning, (double[]){1e3, -1e3, 0}, &memory, commands);
    assert_between(commands[0], 0.899, 0.9);
    assert_between(commands[1], -0.9, -0.899);
    assert_true(commands[2] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_derivative_of_a_decision),
                                       cmocka_unit_test(commands_stay_within_the_limit_and_reach_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
