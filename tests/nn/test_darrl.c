#include <omp.h>

#include "nn/darrl_trainer.h"
#include "nn/differences.h"

enum { ACTIONS = 3, FEW = 3, MANY = 75 };

/* Each row's loss is half the squares of its means and value, plus the sum of its means times log_std. */
static void loss(void *context, halo_shard shard, const halo_darrl_heads *heads) {
    const darrl_case *c = context;
    for (int row = 0; row < shard.count; row++) {
        heads->d_values[row] = heads->values[row];
        for (int j = 0; j < ACTIONS; j++) {
            const float mean = heads->means[row * ACTIONS + j];
            heads->d_means[row * ACTIONS + j] = mean + c->parameters[c->network.log_std_at + (size_t)j];
            heads->d_log_std[j] += mean;
        }
    }
}

typedef struct {
    darrl_case c;
    reference r;
    bool stale; /* whether the features must be found again */
    double features[FEW][64];
} problem;

static double reference_loss(void *context) {
    problem *p = context;
    double sum = 0, outputs[ACTIONS + 1] = {0};
    for (int row = 0; row < FEW; row++) {
        if (p->stale)
            reference_feature(&p->r, &p->c, row, p->features[row]);
        reference_heads(&p->r, &p->c, row, p->features[row], outputs);
        for (size_t j = 0; j <= ACTIONS; j++)
            sum += outputs[j] * (outputs[j] / 2 + (j < ACTIONS ? p->r.values[p->c.network.log_std_at + j] : 0));
    }
    return sum;
}

/* Into memory that starts dirty. */
static float *gradient_of(darrl_case *c, halo_darrl_trainer *trainer, int rows, const int *samples) {
    float *gradient = HALO_TAKE(&c->arena, float, c->network.parameter_count);
    memset(gradient, 0xff, c->network.parameter_count * sizeof *gradient);
    halo_darrl_gradient(trainer, c->parameters, &(halo_darrl_minibatch){rows, samples, c->input, loss, c}, gradient);
    return gradient;
}

TEST(every_tensor_matches_finite_differences) {
    omp_set_num_threads(1);
    for (int shape = 0; shape < DADE_SHAPES; shape++) {
        problem p = {random_darrl(13, ACTIONS, dade_shapes[shape], FEW), .stale = true};
        p.r = darrl_reference(&p.c);
        halo_darrl_trainer *trainer = halo_darrl_trainer_create(&p.c.network, FEW);
        gradients found = {0};
        FOR_EACH_ISA found.of[found.count++] = gradient_of(&p.c, trainer, FEW, NULL);
        reference_loss(&p);
        for (const halo_tensor *tensor = p.r.tensors.items; tensor < p.r.tensors.items + p.r.tensors.count; tensor++) {
            p.stale = tensor->offset >= p.c.network.dade_at;
            check_differences(tensor->name, reference_loss, &p, p.r.values, tensor->offset, tensor_size(tensor),
                              &found);
        }
        halo_darrl_trainer_free(trainer);
        halo_arena_free(&p.c.arena);
    }
}

static void shuffled_samples(darrl_case *c, int samples[MANY]) {
    for (int i = 0; i < MANY; i++)
        samples[i] = i;
    halo_random_shuffle(&c->random, samples, MANY);
}

TEST(a_minibatch_is_the_sum_of_its_parts) {
    darrl_case c = random_darrl(13, ACTIONS, dade_shapes[1], MANY);
    halo_darrl_trainer *trainer = halo_darrl_trainer_create(&c.network, MANY);
    int samples[MANY];
    shuffled_samples(&c, samples);
    const float *whole = gradient_of(&c, trainer, MANY, NULL), *parts[3];
    for (ptrdiff_t part = 0; part < 3; part++)
        parts[part] = gradient_of(&c, trainer, MANY / 3, samples + part * MANY / 3);
    for (size_t i = 0; i < c.network.parameter_count; i++)
        assert_near(whole[i], parts[0][i] + parts[1][i] + parts[2][i], 2e-4 + 1e-5 * fabsf(whole[i]));
    halo_darrl_trainer_free(trainer);
    halo_arena_free(&c.arena);
}

TEST(neither_threads_nor_cached_features_change_a_bit) {
    darrl_case c = random_darrl(13, ACTIONS, (halo_dade){15, {2, 5}, 4, .dropout = 0.25F}, MANY);
    const size_t count = c.network.parameter_count, dade_at = c.network.dade_at;
    const float *zeros = HALO_TAKE(&c.arena, float, count);
    int samples[MANY];
    shuffled_samples(&c, samples);
    FOR_EACH_ISA {
        const float *features = run_darrl(&c, 0, MANY).features, *first = NULL;
        for (int threads = 1; threads <= 3; threads += 2) {
            omp_set_num_threads(threads);
            halo_darrl_trainer *trainer = halo_darrl_trainer_create(&c.network, MANY);
            const float *full = gradient_of(&c, trainer, MANY, samples);
            first = first ? first : full;
            assert_memory_equal(full, first, count * sizeof *first);
            c.input.features = features;
            const float *cached = gradient_of(&c, trainer, MANY, samples);
            c.input.features = NULL;
            assert_memory_equal(cached, first, dade_at * sizeof *first);
            assert_memory_equal(cached + dade_at, zeros, (count - dade_at) * sizeof *zeros);
            halo_darrl_trainer_free(trainer);
        }
    }
    halo_arena_free(&c.arena);
}

/* Rounding switches the few units that are near zero on or off, which moves the gradient by a few percent. */
TEST(bfloat16_gives_nearly_the_same_gradient_at_any_thread_count) {
    darrl_case c = random_darrl(21, ACTIONS, (halo_dade){15, {0, 17}, .heads = 4}, MANY);
    const size_t count = c.network.parameter_count;
    const float *gradients_found[3];
    for (int run = 0; run < 3; run++) {
        omp_set_num_threads(run == 2 ? 3 : 1);
        halo_darrl_use_bfloat16(&c.network, run > 0);
        halo_darrl_trainer *trainer = halo_darrl_trainer_create(&c.network, MANY);
        gradients_found[run] = gradient_of(&c, trainer, MANY, NULL);
        halo_darrl_trainer_free(trainer);
    }
    assert_memory_equal(gradients_found[1], gradients_found[2], count * sizeof(float));
    double errors[2] = {0}, sizes[2] = {0}; /* of the MLPs, and of DADE */
    for (size_t i = 0; i < count; i++) {
        errors[i >= c.network.dade_at] += pow(gradients_found[1][i] - gradients_found[0][i], 2);
        sizes[i >= c.network.dade_at] += pow(gradients_found[0][i], 2);
    }
    for (int part = 0; part < 2; part++)
        assert_between(sqrt(errors[part] / sizes[part]), 1e-4, 0.1);
    halo_arena_free(&c.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tensor_matches_finite_differences),
        cmocka_unit_test(a_minibatch_is_the_sum_of_its_parts),
        cmocka_unit_test(neither_threads_nor_cached_features_change_a_bit),
        cmocka_unit_test(bfloat16_gives_nearly_the_same_gradient_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
