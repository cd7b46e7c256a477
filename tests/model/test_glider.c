#include "io/files.h"
#include "io/glider_file.h"
#include "model/glider_drive.h"

static const double g = 9.81;
static const halo_glider_motion askew = {.depth = 30, .pitch = -0.4, .surge = 0.3, .heave = 0.05, .pitch_rate = 0.1};

static halo_glider stock(void) {
    halo_glider glider;
    assert_ok(halo_glider_load("glider", &glider, &message));
    return glider;
}

static void hold(const halo_glider *glider, halo_glider_input input, double seconds, halo_glider_motion *x) {
    const halo_glider_model model = glider_model_of(glider);
    for (int i = 0; i < (int)round(seconds / 0.01); i++)
        glider_advance(&model, glider->equations, (halo_glider_input[]){input, input, input}, 0.01, x);
}

/* The paper's section 2.4, with its rounded coefficients, and its drag in heave opposing the motion. */
TEST(the_stock_glider_has_the_published_standard_form) {
    const halo_glider glider = stock();
    const halo_glider_model model = glider_model_of(&glider);
    const double u1 = 0.6, u2 = -0.04, z = askew.depth, v1 = askew.surge, v3 = askew.heave, q = askew.pitch_rate;
    const double s = sin(askew.pitch), c = cos(askew.pitch), a = atan(v3 / v1), squared = v1 * v1 + v3 * v3;
    const double drag = (6.33 + 271.37 * a * a) * squared, lift = (5.85 + 136.48 * a) * squared;
    const double moment = (2.1 - 124.6 * a - 134.02 * q) * squared;
    const double f1 = moment + 0.0019 * c * z - 2.06 * s + 158.53 * v1 * v3 - 0.21 * v1 * q;
    const double f2 = -182.37 * v3 * q + 2.34 * s + 0.0025 * z * s + lift * sin(a) - drag * cos(a);
    const double f3 = 8.85 * v1 * q - 2.34 * c - 0.0025 * z * c - lift * cos(a) - drag * sin(a);
    const halo_glider_input input = {.pump = u1, .position = u2, .density = 1022.7};
    const halo_glider_motion rate = glider_rate(&model, HALO_GLIDER_SIMPLIFIED, &askew, &input);
    assert_near(20.8 * rate.pitch_rate, f1 - (10.52 * c + 1.07 * v1 * q) * u1 - (147.15 * c + 15 * v1 * q) * u2, 0.003);
    assert_near(8.84 * rate.surge, f2 - 14.03 * s * u1, 0.003);
    assert_near(182.37 * rate.heave, f3 + 14.03 * c * u1, 0.003);
}

/* Equation (1) has accelerations on both sides. */
TEST(the_full_equations_solve_their_implicit_form) {
    halo_glider glider = stock();
    glider.drag = glider.induced_drag = glider.lift = glider.lift_slope = 0;
    glider.moment = glider.moment_slope = glider.pitch_damping = 0;
    const halo_glider_model model = glider_model_of(&glider);
    const halo_glider_input input = {.pump = 0.6, .position = -0.04, .position_rate = 0.05, .density = 1022.7};
    const halo_glider_motion d = glider_rate(&model, HALO_GLIDER_FULL, &askew, &input);
    const double v1 = askew.surge, v3 = askew.heave, q = askew.pitch_rate, s = sin(askew.pitch), c = cos(askew.pitch);
    const double mb = 1.43 * 0.6 - 0.000257 * askew.depth, m0 = mb - 0.2385, m1 = 8.84 + mb, m3 = 182.37 + mb;
    const double m = -mb * 0.75 * g * c - 0.21 * g * s + v1 * v3 * 158.53 - (d.surge + v1 * q) * 0.21 +
                     (d.heave - v1 * q) * mb * 0.75;
    const double b = 15 * (-g * c + d.heave - v1 * q - 2 * q * 0.05);
    assert_near((20.8 + mb * 0.75 * 0.75) * d.pitch_rate, m + b * -0.04, 1e-5);
    assert_near(m1 * d.surge, -q * v3 * m3 - d.pitch_rate * 0.21 - m0 * g * s + q * q * (15 * -0.04 + mb * 0.75), 1e-5);
    assert_near(m3 * d.heave, m0 * g * c + q * v1 * m1, 1e-5);
}

/* An angle of attack and a speed fix the path's slope, the net weight and the moving mass's place in closed form. */
static void check_steady_glide(halo_glider glider, double attack, double speed) {
    const double drag = glider.drag + glider.induced_drag * attack * attack;
    const double lift = glider.lift + glider.lift_slope * attack;
    const double slope = atan(drag / lift), pitch = attack - slope;
    const double net_mass = drag * speed * speed / (g * sin(slope)), ballast = net_mass - glider.excess_mass;
    const double munk = glider.heave_added_mass - glider.surge_added_mass - glider.moving_mass;
    const double moment = (glider.moment + glider.moment_slope * attack + munk * sin(2 * attack) / 2) * speed * speed;
    const halo_glider_input input = {.pump = ballast / (glider.water_density * glider.pump_volume),
                                     .position =
                                         (moment / (g * cos(pitch)) - ballast * glider.pump_arm) / glider.moving_mass -
                                         glider.moving_mass_drop * tan(pitch),
                                     .density = glider.water_density};
    halo_glider_motion x = {.pitch = 0.9 * pitch, .surge = 0.8 * speed};
    hold(&glider, input, 600, &x);
    assert_near(x.pitch, pitch, 1e-7);
    assert_near(x.surge, speed * cos(attack), 1e-7);
    assert_near(x.heave, speed * sin(attack), 1e-7);
    const halo_glider_motion before = x;
    hold(&glider, input, 10, &x);
    assert_near((x.depth - before.depth) / 10, speed * sin(slope), 1e-7);
    assert_near((x.distance - before.distance) / 10, speed * cos(slope), 1e-7);
    assert_near(halo_glider_steady_sink_rate(&glider, glider.water_density, pitch, input.pump), speed * sin(slope),
                1e-9);
}

TEST(an_unpowered_glide_settles_on_its_analytic_solution) {
    halo_glider glider = stock();
    glider.depth_gain = 0;
    for (glider.equations = HALO_GLIDER_SIMPLIFIED; glider.equations <= HALO_GLIDER_FULL; glider.equations++) {
        check_steady_glide(glider, 0.05, 0.3);
        check_steady_glide(glider, -0.12, 0.3);
    }
}

static double energy(const halo_glider_motion *x) {
    return (8.84 * square(x->surge) + 182.37 * square(x->heave) + 20.8 * square(x->pitch_rate)) / 2 +
           0.2385 * g * x->depth;
}

/* Without internal masses the hull is a rigid body in a fluid, whose lift and Munk moment do no work. */
TEST(only_drag_takes_energy) {
    halo_glider glider = stock();
    glider.moving_mass = glider.depth_gain = glider.induced_drag = 0;
    glider.moment = glider.moment_slope = glider.pitch_damping = 0;
    halo_glider_motion x = askew;
    double lost = 0;
    for (int i = 0; i < 300; i++) {
        lost += 0.005 * glider.drag * pow(hypot(x.surge, x.heave), 3);
        hold(&glider, (halo_glider_input){.density = 1022.7}, 0.01, &x);
        lost += 0.005 * glider.drag * pow(hypot(x.surge, x.heave), 3);
    }
    assert_above(lost, 0.02);
    assert_near(energy(&x) + lost, energy(&askew), 1e-5);
}

TEST(denser_water_lifts_it_and_pressure_sinks_it) {
    const halo_glider_model model = {.mass = 51.25, .water_density = 1025, .compressibility = 4e-10};
    assert_near(glider_net_mass(&model, 0, &(halo_glider_input){.density = 1027}), -2 * 0.05, 1e-12);
    assert_near(glider_net_mass(&model, 100, &(halo_glider_input){.density = 1025}), 51.25 * 4e-10 * 1.005525e6, 1e-12);
}

TEST(the_surface_stops_the_rise_and_nothing_else) {
    halo_glider_motion x = {.depth = -0.01, .pitch = 0.5, .surge = 0.4};
    glider_stop_at_surface(&x);
    assert_near(x.depth, 0, 0);
    assert_near(x.heave * cos(0.5) - x.surge * sin(0.5), 0, 1e-15);
    assert_near(x.surge * cos(0.5) + x.heave * sin(0.5), 0.4 * cos(0.5), 1e-15);
    x = askew;
    glider_stop_at_surface(&x);
    assert_memory_equal(&x, &askew, sizeof x);
}

TEST(the_actuators_keep_to_their_rates_and_ranges) {
    halo_glider glider = stock();
    halo_glider_input input[3] = {[2] = halo_glider_idle(&glider, 1000)};
    halo_glider_drive(&glider, (double[]){1, -1}, 10, input);
    assert_near(input[1].pump, 0.15, 1e-15);
    assert_near(input[2].position, -0.05, 1e-15);
    assert_near(input[0].position_rate, -0.005, 1e-15);
    halo_glider_drive(&glider, (double[]){1, -1}, 100, input);
    assert_near(input[2].pump, 1, 1e-15);
    assert_near(input[2].position, -0.1, 1e-15);
    glider.pump_rate = INFINITY;
    halo_glider_drive(&glider, (double[]){-0.5, -1}, 0.01, input);
    assert_near(input[0].pump, -0.5, 0);
}

TEST(the_plan_is_the_integral_of_its_rates) {
    const halo_glide glide = {.pitch = 0.3, .sink_rate = 0.1, .legs = 5, .leg_time = 100, .turn_time = 40};
    halo_glide_target sum = {0};
    for (int k = 0; k < 50000; k++) {
        const halo_glide_target middle = halo_glide_at(&glide, 0.01 * k + 0.005),
                                end = halo_glide_at(&glide, 0.01 * (k + 1));
        for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
            assert_near(sum.value[i] += 0.01 * middle.rate[i], end.value[i], 1e-6);
            assert_near(sum.rate[i] += 0.01 * middle.acceleration[i], end.rate[i], 1e-6);
        }
    }
    assert_near(sum.value[HALO_GLIDE_PITCH], -0.3, 1e-6);
    assert_near(sum.rate[HALO_GLIDE_DEPTH], 0.1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stock_glider_has_the_published_standard_form),
        cmocka_unit_test(the_full_equations_solve_their_implicit_form),
        cmocka_unit_test(an_unpowered_glide_settles_on_its_analytic_solution),
        cmocka_unit_test(only_drag_takes_energy),
        cmocka_unit_test(denser_water_lifts_it_and_pressure_sinks_it),
        cmocka_unit_test(the_surface_stops_the_rise_and_nothing_else),
        cmocka_unit_test(the_actuators_keep_to_their_rates_and_ranges),
        cmocka_unit_test(the_plan_is_the_integral_of_its_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
