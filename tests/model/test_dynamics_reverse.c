/* The reverse pass of the dynamics, against central differences. */
#include "vehicles.h"

#include "model/dynamics_reverse.h"

enum { STEPS = 5, MOST_SUBSTEPS = 16, THRUSTERS = 8 };

typedef union {
    struct {
        halo_motion motion;
        double throttle[THRUSTERS], command[THRUSTERS];
    };
    double at[13 + 2 * THRUSTERS];
} variables;
enum { COUNT = sizeof(variables) / sizeof(double) };

static variables random_variables(halo_random *random) {
    variables v;
    for (int i = 0; i < COUNT; i++)
        v.at[i] = halo_random_uniform(random, -0.9, 0.9);
    return v;
}

/* A weighted sum of the variables, some steps later. */
static double outcome(const trial *t, variables v, const variables *weights, halo_substep (*record)[MOST_SUBSTEPS]) {
    for (int step = 0; step < STEPS; step++)
        advance_recording(&t->frame, &t->hull, &t->outside, v.command, v.throttle, &v.motion, record[step]);
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += weights->at[i] * v.at[i];
    return sum;
}

static void check_derivatives(const trial *t, halo_random *random) {
    assert_below(t->frame.substeps, MOST_SUBSTEPS);
    halo_substep record[STEPS][MOST_SUBSTEPS];
    variables start = random_variables(random);
    start.motion.attitude = normalised(start.motion.attitude);
    const variables weights = random_variables(random);
    variables d = weights;
    outcome(t, start, &weights, record);
    for (int step = STEPS - 1; step >= 0; step--)
        advance_reverse(&t->frame, &t->hull, &t->outside, start.command, record[step], &d.motion, d.throttle,
                        d.command);
    for (int i = 0; i < COUNT; i++) {
        const double h = 1e-6;
        variables up = start, down = start;
        up.at[i] += h;
        down.at[i] -= h;
        const double difference = outcome(t, up, &weights, record) - outcome(t, down, &weights, record);
        assert_near(d.at[i], difference / (2 * h), 2e-8 * (1 + fabs(d.at[i])));
    }
}

/* In a current, with a tether, a load and uneven thrusters, with and without lags and dead bands. */
static void check_vehicle(halo_vehicle vehicle, double step, bool coupled, bool stiff) {
    halo_random random = halo_random_seed(1);
    vehicle.volume *= 1.05;
    for (int i = 0; i < THRUSTERS; i++) {
        vehicle.thrusters[i].dead_band = i % 2 ? 0.2 : 0;
        vehicle.thrusters[i].lag = i % 3 ? 0.02 * i : 0;
    }
    trial t = trial_of(&vehicle, step);
    assert_true(t.frame.coupled == coupled && (t.frame.substeps > 1) == stiff);
    check_derivatives(&t, &random);

    const vec6 load = random6(&random, 2);
    const double health[THRUSTERS] = {0.8, 0, 1.1, 1, 0.5, 1, 1, 0.9}, decay = 0.9;
    t.outside = (halo_surroundings){{0.2, -0.3, 0.1}, &load, health, NULL};
    check_derivatives(&t, &random);
    for (int i = 0; i < THRUSTERS; i++)
        t.frame.lag_decay[i] = 0.5;
    t.outside.lag_decay = &decay;
    check_derivatives(&t, &random);
}

TEST(an_uncoupled_hull) { check_vehicle(small_rov(), 0.01, false, false); }

TEST(a_coupled_hull_whose_drag_is_not_symmetric) {
    halo_vehicle vehicle = coupled_rov(&(halo_random){2});
    vehicle.linear_drag[0][4] += 0.3;
    check_vehicle(vehicle, 0.01, true, false);
}

TEST(locked_axes) {
    halo_vehicle vehicle = coupled_rov(&(halo_random){3});
    vehicle.locked[1] = vehicle.locked[3] = true;
    check_vehicle(vehicle, 0.01, true, false);
}

TEST(substeps) { check_vehicle(small_rov(), 0.1, false, true); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_uncoupled_hull),
        cmocka_unit_test(a_coupled_hull_whose_drag_is_not_symmetric),
        cmocka_unit_test(locked_axes),
        cmocka_unit_test(substeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
