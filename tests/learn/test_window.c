/* The gradient of a whole window: network, sensors, filters, delay, faults and dynamics together. */
#include "scenarios.h"

#include "learn/adjoint/adjoint.h"
#include "math/real.h"

#include <omp.h>

/* The gradient holds the target's pace constant, which it is at a stop. */
#define SHORT                                                           \
    "adjoint.environments=16", "adjoint.window=24", "adjoint.units=16", \
        "route.points=[{north: 0, east: 0, down: 5, dwell: 2000}, [0.5, 0.2, 5]]"

static double cost_of(halo_adjoint *adjoint) {
    halo_window_scatter(&adjoint->window, halo_random_seed(3));
    return halo_window_fly(&adjoint->window).cost;
}

/* Along each layer's own gradient, and along a random direction in it. Frees the scenario. */
static void check_gradient(halo_scenario *scenario, double tolerance) {
    halo_adjoint adjoint;
    assert_ok(halo_adjoint_init(&adjoint, scenario, &message));
    const halo_mlp *network = &adjoint.follower.network;
    const size_t count = halo_mlp_parameter_count(network);
    float *parameters = adjoint.follower.parameters, *start = HALO_TAKE(&adjoint.memory, float, count),
          *gradient = HALO_TAKE(&adjoint.memory, float, count), *way = HALO_TAKE(&adjoint.memory, float, count);
    halo_mlp_initialise(network, halo_random_seed(1), 0.7, parameters);
    cost_of(&adjoint);
    memcpy(start, parameters, count * sizeof *start);
    memcpy(gradient, adjoint.window.gradient, count * sizeof *start);
    halo_random random = halo_random_seed(2);
    for (int trial = 0; trial < 2 * network->layers; trial++) {
        const size_t first = halo_mlp_layer_offset(network, trial / 2),
                     end = halo_mlp_layer_offset(network, trial / 2 + 1);
        halo_fill_normal(&random, 1, count, way);
        const float *direction = trial % 2 ? way : gradient;
        double length = 0, size = 0, slope = 0, costs[2];
        for (size_t i = first; i < end; i++) {
            length += square(direction[i]);
            size += square(gradient[i]);
            slope += direction[i] * gradient[i];
        }
        const double h = 1e-3 / sqrt(length);
        for (int side = 0; side < 2; side++) {
            for (size_t i = first; i < end; i++)
                parameters[i] = (float)(start[i] + (side ? h : -h) * direction[i]);
            costs[side] = cost_of(&adjoint);
        }
        memcpy(parameters, start, count * sizeof *start);
        assert_above(size, 1e-5);
        assert_near((costs[1] - costs[0]) / (2 * h), slope, tolerance * sqrt(size * length));
    }
    halo_adjoint_free(&adjoint);
    halo_scenario_free(scenario);
}

#define EXACT SHORT, "precision=float64", "adjoint.cost.command_change=0.1"
/* Its thrust curve has no corner for a difference to straddle. */
#define SMOOTH "field-fault", EXACT, "vehicle=cases/work-class.yaml", "fault.distance=[0.2, 0.6]"

TEST(with_noise_delay_and_a_thruster_that_dies) { check_gradient(SCENARIO(SMOOTH), 2e-4); }

TEST(with_a_thruster_that_sticks_and_sensors_that_drop_out) {
    check_gradient(SCENARIO(SMOOTH, "fault.kind=stuck", "sensors.attitude.noise=0.1", "sensors.velocity.dropout_rate=3",
                            "actuators.limit=0.5"),
                   2e-4);
}

TEST(with_dead_bands_and_substeps) { check_gradient(SCENARIO("field", EXACT, "step=0.06"), 1e-2); }

TEST(behind_a_mixer) {
    check_gradient(SCENARIO("field", EXACT, "vehicle=bluerov2-heavy-marinegym", "vehicle.mixer=ardusub-vectored-6dof"),
                   1e-2);
}

/* Frees the scenario. */
static void first_gradient(halo_scenario *scenario, int threads, float gradient[], size_t count) {
    halo_adjoint adjoint;
    omp_set_num_threads(threads);
    assert_ok(halo_adjoint_init(&adjoint, scenario, &message));
    cost_of(&adjoint);
    memcpy(gradient, adjoint.window.gradient, count * sizeof *gradient);
    halo_adjoint_free(&adjoint);
    halo_scenario_free(scenario);
}

TEST(vectors_agree_with_float64_and_threads_change_nothing) {
#define MOVING "field-obstacles", "adjoint.environments=48", "adjoint.window=12", "route.points=[[0, 0, 5], [20, 0, 5]]"
    enum { COUNT = 5000 };
    static float exact[COUNT], one[COUNT], three[COUNT];
    first_gradient(SCENARIO(MOVING, "precision=float64"), 1, exact, COUNT);
    for (int isa = halo_isa_active(); isa >= HALO_ISA_PORTABLE; isa--) {
        halo_isa_limit(isa);
        first_gradient(SCENARIO(MOVING), 1, one, COUNT);
        first_gradient(SCENARIO(MOVING), 3, three, COUNT);
        assert_memory_equal(one, three, sizeof one);
        double apart = 0, size = 0;
        for (int i = 0; i < COUNT; i++) {
            apart += square(one[i] - exact[i]);
            size += square(exact[i]);
        }
        assert_below(sqrt(apart / size), 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_noise_delay_and_a_thruster_that_dies),
        cmocka_unit_test(with_a_thruster_that_sticks_and_sensors_that_drop_out),
        cmocka_unit_test(with_dead_bands_and_substeps),
        cmocka_unit_test(behind_a_mixer),
        cmocka_unit_test(vectors_agree_with_float64_and_threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
