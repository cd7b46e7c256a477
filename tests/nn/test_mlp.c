#include <omp.h>

#include "nn/differences.h"
#include "nn/mlp_backward.h"
#include "nn/mlp_trainer.h"

enum { STRIDE = 23 };

/* The loss is the sum of outputs times `slopes`. */
typedef struct {
    const halo_mlp *mlp;
    int rows;
    reference r;
    double *input;
    const float *slopes;
} problem;

static double reference_loss(void *context) {
    const problem *p = context;
    double loss = 0, output[STRIDE] = {0};
    for (ptrdiff_t row = 0; row < p->rows; row++) {
        reference_mlp(&p->r, "net", p->mlp->layers, p->mlp->activation, p->input + row * STRIDE, output);
        for (int j = 0; j < p->mlp->widths[p->mlp->layers]; j++)
            loss += output[j] * p->slopes[row * STRIDE + j];
    }
    return loss;
}

static void check_parameters(problem *p, const gradients *found) {
    for (const halo_tensor *tensor = p->r.tensors.items; tensor < p->r.tensors.items + p->r.tensors.count; tensor++)
        check_differences(tensor->name, reference_loss, p, p->r.values, tensor->offset, tensor_size(tensor), found);
}

TEST(backward_adds_the_gradients_of_parameters_and_inputs) {
    enum { ROWS = 13, VALUES = ROWS * STRIDE };
    halo_arena arena = {0};
    halo_random random = halo_random_seed(1);
    for (const halo_mlp *mlp = mlp_shapes; mlp < mlp_shapes + MLP_SHAPES; mlp++) {
        const float *parameters = random_mlp(&arena, &random, mlp), *input = noise(&arena, &random, VALUES);
        problem p = {mlp, ROWS, mlp_reference(&arena, mlp, parameters), widen(&arena, input, VALUES),
                     noise(&arena, &random, VALUES)};
        const size_t scratch = halo_mlp_scratch_floats(mlp, ROWS);
        float output[VALUES], halves[VALUES];
        for (int i = 0; i < VALUES; i++)
            halves[i] = p.slopes[i] / 2;
        gradients of_parameters = {0}, of_input = {0};
        FOR_EACH_ISA {
            float *gradient = of_parameters.of[of_parameters.count++] =
                HALO_TAKE(&arena, float, halo_mlp_parameter_count(mlp));
            float *d_input = of_input.of[of_input.count++] = HALO_TAKE(&arena, float, VALUES);
            const halo_mlp_pass pass = {mlp,
                                        parameters,
                                        input,
                                        STRIDE,
                                        HALO_TAKE(&arena, float, scratch),
                                        HALO_TAKE(&arena, float, scratch),
                                        halves,
                                        STRIDE,
                                        d_input,
                                        mlp->widths[0],
                                        STRIDE};
            halo_mlp_forward(mlp, parameters, ROWS, input, STRIDE, output, STRIDE, pass.hidden);
            halo_mlp_backward(&pass, ROWS, gradient);
            halo_mlp_backward(&pass, ROWS, gradient);
        }
        check_parameters(&p, &of_parameters);
        check_differences("input", reference_loss, &p, p.input, 0, VALUES, &of_input);
    }
    halo_arena_free(&arena);
}

/* The minibatch takes the samples in reverse. A wrong output spoils the gradient. */
static void reversed_loss(void *context, halo_shard shard, const float *outputs, float *d_outputs) {
    const problem *p = context;
    const int width = p->mlp->widths[p->mlp->layers];
    for (int row = 0; row < shard.count; row++) {
        const ptrdiff_t sample = p->rows - 1 - shard.first - row;
        double expected[STRIDE] = {0};
        reference_mlp(&p->r, "net", p->mlp->layers, p->mlp->activation, p->input + sample * STRIDE, expected);
        for (int j = 0; j < width; j++)
            d_outputs[row * width + j] =
                fabs(outputs[row * width + j] - expected[j]) < 1e-5 ? p->slopes[sample * STRIDE + j] : NAN;
    }
}

static void check_minibatch(const halo_mlp *mlp, int rows) {
    enum { MOST_ROWS = 301, VALUES = MOST_ROWS * STRIDE };
    halo_arena arena = {0};
    halo_random random = halo_random_seed(2);
    const size_t count = halo_mlp_parameter_count(mlp);
    const float *parameters = random_mlp(&arena, &random, mlp), *input = noise(&arena, &random, VALUES);
    problem p = {mlp, rows, mlp_reference(&arena, mlp, parameters), widen(&arena, input, VALUES),
                 noise(&arena, &random, VALUES)};
    int samples[MOST_ROWS];
    for (int row = 0; row < rows; row++)
        samples[row] = rows - 1 - row;
    const halo_mlp_minibatch batch = {rows, samples, input, STRIDE, reversed_loss, &p};
    halo_mlp_trainer *trainer = halo_mlp_trainer_create(mlp, rows);
    gradients found = {0};
    FOR_EACH_ISA {
        float *first = found.of[found.count++] = noise(&arena, &random, count), *again = noise(&arena, &random, count);
        for (int threads = 1; threads <= 5; threads += 2) {
            omp_set_num_threads(threads);
            halo_mlp_gradient(trainer, parameters, &batch, threads == 1 ? first : again);
            if (threads > 1)
                assert_memory_equal(first, again, count * sizeof *first);
        }
    }
    check_parameters(&p, &found);
    halo_mlp_trainer_free(trainer);
    halo_arena_free(&arena);
}

TEST(minibatch_gradient_is_right_and_the_same_at_any_thread_count) {
    check_minibatch(&mlp_shapes[2], 301);
    check_minibatch(&(halo_mlp){3, {7, 144, 192, 1}, .activation = HALO_RELU}, 64); /* a critic, with masked products */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backward_adds_the_gradients_of_parameters_and_inputs),
        cmocka_unit_test(minibatch_gradient_is_right_and_the_same_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
