#include "layers/reference.h"

TEST(mlp_matches_the_reference_and_each_row_is_alone) {
    enum { ROWS = 41, STRIDE = 23 };
    halo_arena arena = {0};
    halo_random random = halo_random_seed(1);
    for (const halo_mlp *mlp = mlp_shapes; mlp < mlp_shapes + MLP_SHAPES; mlp++) {
        const float *parameters = random_mlp(&arena, &random, mlp),
                    *input = noise(&arena, &random, (size_t)ROWS * STRIDE);
        const reference r = mlp_reference(&arena, mlp, parameters);
        const int outputs = mlp->widths[mlp->layers];
        float *scratch = HALO_TAKE(&arena, float, halo_mlp_scratch_floats(mlp, ROWS)), together[ROWS][STRIDE];
        FOR_EACH_ISA {
            halo_mlp_forward(mlp, parameters, ROWS, input, STRIDE, together[0], STRIDE, scratch);
            for (ptrdiff_t row = 0; row < ROWS; row++) {
                float alone[STRIDE];
                double expected[STRIDE] = {0};
                halo_mlp_forward(mlp, parameters, 1, input + row * STRIDE, 0, alone, 0, scratch);
                assert_memory_equal(alone, together[row], (size_t)outputs * sizeof *alone);
                reference_mlp(&r, "net", mlp->layers, mlp->activation, widen(&arena, input + row * STRIDE, STRIDE),
                              expected);
                for (int j = 0; j < outputs; j++)
                    assert_near(alone[j], expected[j], 1e-5);
            }
        }
    }
    halo_arena_free(&arena);
}

TEST(darrl_matches_the_reference_and_each_row_is_alone) {
    enum { ROWS = 14, ACTIONS = 5 };
    for (int shape = 0; shape < DADE_SHAPES; shape++) {
        darrl_case c = random_darrl(21, ACTIONS, dade_shapes[shape], ROWS);
        const reference r = darrl_reference(&c);
        FOR_EACH_ISA {
            const halo_darrl_output together = run_darrl(&c, 0, ROWS);
            for (int row = 0; row < ROWS; row += row < 2 ? 1 : 5) {
                const halo_darrl_output alone = run_darrl(&c, row, 1);
                assert_memory_equal(alone.means, together.means + (ptrdiff_t)row * ACTIONS, sizeof(float[ACTIONS]));
                assert_memory_equal(alone.values, together.values + row, sizeof(float));
                double feature[64] = {0}, outputs[ACTIONS + 1] = {0};
                reference_feature(&r, &c, row, feature);
                reference_heads(&r, &c, row, feature, outputs);
                for (int j = 0; j < 64; j++)
                    assert_near(alone.features[j], feature[j], 2e-5);
                for (int j = 0; j <= ACTIONS; j++)
                    assert_near(j < ACTIONS ? alone.means[j] : alone.values[0], outputs[j], 2e-5);
            }
        }
        halo_arena_free(&c.arena);
    }
}

TEST(dropout_drops_its_share_independently_and_only_when_given_streams) {
    darrl_case c = random_darrl(21, 2, (halo_dade){22, {50, 50}, 4, .dropout = 0.1F}, 2);
    const halo_dade *dade = &c.network.dade;
    const halo_window first = halo_dade_window(dade, 0, c.input.histories, c.input.dropout, 0);
    const halo_window others[] = {halo_dade_window(dade, 1, c.input.histories, c.input.dropout, 0),
                                  halo_dade_window(dade, 0, c.input.histories, c.input.dropout, 1)};
    for (int other = 0; other < 2; other++) {
        double mean = 0, dropped = 0, both = 0;
        for (int token = 0; token < 50; token++)
            for (int unit = 0; unit < 192; unit++) {
                const float factor = halo_dropout_factor(first, token, unit);
                mean += factor / 9600.0;
                dropped += (factor == 0) / 9600.0;
                both += (factor == 0 && halo_dropout_factor(others[other], token, unit) == 0) / 9600.0;
            }
        assert_near(mean, 1, 0.012);
        assert_near(dropped, 0.1, 0.011);
        assert_near(both, 0.01, 0.004);
    }
    const float with_dropout = run_darrl(&c, 0, 1).values[0];
    c.input.dropout = NULL;
    const float without_streams = run_darrl(&c, 0, 1).values[0];
    c.network.dade.dropout = 0;
    assert_true(with_dropout != without_streams && without_streams == run_darrl(&c, 0, 1).values[0]);
    halo_arena_free(&c.arena);
}

TEST(a_new_network_has_a_zero_feature_small_actions_and_scaled_weights) {
    darrl_case c = random_darrl(82, 8, dade_shapes[0], 1);
    halo_darrl_initialise(&c.network, halo_random_seed(3), 0, c.parameters);
    const halo_darrl_output output = run_darrl(&c, 0, 1);
    for (int j = 0; j < HALO_DADE_FEATURES; j++)
        assert_true(output.features[j] == 0);
    for (size_t j = 0; j < 8; j++) {
        assert_between(fabsf(output.means[j]), 1e-7, 0.02);
        assert_true(c.parameters[c.network.log_std_at + j] == 0);
    }
    double variance = 0;
    for (size_t i = 0; i < (size_t)82 * 128; i++)
        variance += pow(c.parameters[c.network.encoder_at + i], 2) / (82 * 128);
    assert_near(82 * variance, 1, 0.05);
    halo_arena_free(&c.arena);
}

TEST(tensors_cover_the_parameters_once_under_distinct_names) {
    for (int shape = 0; shape < DADE_SHAPES; shape++) {
        const halo_darrl network = halo_darrl_shape(82, 8, dade_shapes[shape]);
        halo_tensors tensors;
        halo_darrl_tensors(&network, "a_prefix_of_greatest_len", &tensors);
        size_t next = 0;
        for (const halo_tensor *tensor = tensors.items; tensor < tensors.items + tensors.count; tensor++) {
            assert_int_equal(tensor->offset, next);
            assert_int_equal(strstr(tensor->name, ".dade.") != NULL, next >= network.dade_at);
            next += (size_t)tensor->shape[0] * (size_t)tensor->shape[1];
            for (const halo_tensor *earlier = tensors.items; earlier < tensor; earlier++)
                assert_string_not_equal(earlier->name, tensor->name);
        }
        assert_int_equal(next, network.parameter_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mlp_matches_the_reference_and_each_row_is_alone),
        cmocka_unit_test(darrl_matches_the_reference_and_each_row_is_alone),
        cmocka_unit_test(dropout_drops_its_share_independently_and_only_when_given_streams),
        cmocka_unit_test(a_new_network_has_a_zero_feature_small_actions_and_scaled_weights),
        cmocka_unit_test(tensors_cover_the_parameters_once_under_distinct_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
