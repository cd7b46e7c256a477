#include <omp.h>

#include "layers/reference.h"
#include "nn/adam.h"

enum { COUNT = 3001, FIRST = 5, SPLIT = 2043, END = 2990, STEPS = 12 };

/* Algorithm 1 of Kingma and Ba, on [first, end). */
static void reference_step(int first, int end, int step, double rate, double scale, const float *gradient,
                           double (*moments)[2], double *parameters) {
    for (int i = first; i < end; i++) {
        const double g = scale * gradient[i];
        const double m = moments[i][0] = 0.9 * moments[i][0] + 0.1 * g;
        const double v = moments[i][1] = 0.999 * moments[i][1] + 0.001 * g * g;
        parameters[i] -= rate * m / (1 - pow(0.9, step)) / (sqrt(v / (1 - pow(0.999, step))) + 1e-8);
    }
}

/* The second optimiser joins every third step, and only then is the norm past its limit. */
static float *train(halo_arena *arena) {
    halo_random random = halo_random_seed(1);
    float *parameters = noise(arena, &random, COUNT);
    double *expected = widen(arena, parameters, COUNT), moments[COUNT][2] = {{0}};
    halo_adam adams[2];
    assert_true(halo_adam_init(&adams[0], FIRST, SPLIT - FIRST, 0.01));
    assert_true(halo_adam_init(&adams[1], SPLIT, END - SPLIT, 0.03));
    for (int step = 1; step <= STEPS; step++) {
        const bool both = step % 3 == 0;
        const float *gradient = noise(arena, &random, COUNT);
        double norm = 0;
        for (int i = FIRST; i < (both ? END : SPLIT); i++)
            norm = hypot(norm, gradient[i]);
        assert_int_equal(norm > 42, both);
        assert_near(halo_adam_step(adams, both ? 2 : 1, parameters, gradient, 42), norm, 1e-5);
        reference_step(FIRST, SPLIT, step, 0.01, fmin(1, 42 / norm), gradient, moments, expected);
        if (both)
            reference_step(SPLIT, END, step / 3, 0.03, 42 / norm, gradient, moments, expected);
    }
    for (int i = 0; i < COUNT; i++)
        assert_near(parameters[i], expected[i], 2e-6);
    halo_adam_free(&adams[0]);
    halo_adam_free(&adams[1]);
    return parameters;
}

TEST(steps_follow_the_paper_at_any_thread_count) {
    halo_arena arena = {0};
    FOR_EACH_ISA {
        omp_set_num_threads(1);
        const float *alone = train(&arena);
        omp_set_num_threads(3);
        assert_memory_equal(alone, train(&arena), sizeof(float[COUNT]));
    }
    halo_arena_free(&arena);
}

TEST(a_gradient_that_is_not_finite_changes_nothing) {
    const float faults[] = {NAN, INFINITY};
    FOR_EACH_ISA {
        for (int i = 0; i < 2; i++) {
            float parameters[3] = {1, 2, 3};
            halo_adam adam;
            assert_true(halo_adam_init(&adam, 0, 3, 0.1));
            const double norm = halo_adam_step(&adam, 1, parameters, (float[]){1, 1, faults[i]}, 1);
            assert_false(isfinite(norm));
            assert_true(parameters[0] == 1 && parameters[2] == 3 && adam.steps == 0 && adam.mean[0] == 0);
            halo_adam_free(&adam);
        }
    }
}

TEST(moments_never_become_denormal) {
    omp_set_num_threads(1);
    FOR_EACH_ISA {
        float parameters[2] = {0};
        halo_adam adam;
        assert_true(halo_adam_init(&adam, 0, 2, 0.1));
        adam.beta2 = 0.9;
        for (int step = 0; step < 1000; step++) {
            halo_adam_step(&adam, 1, parameters, (float[]){step == 0, 1e-20F}, INFINITY);
            for (int i = 0; i < 2; i++)
                assert_true(fpclassify(adam.mean[i]) != FP_SUBNORMAL && fpclassify(adam.square[i]) != FP_SUBNORMAL);
        }
        halo_adam_free(&adam);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_follow_the_paper_at_any_thread_count),
        cmocka_unit_test(a_gradient_that_is_not_finite_changes_nothing),
        cmocka_unit_test(moments_never_become_denormal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
