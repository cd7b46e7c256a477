#include "sim/routes.h"

typedef halo_status planner(const halo_scenario *, halo_random, halo_arena *, halo_route *, halo_message *);

static halo_route plan(planner *make, halo_scenario *scenario, int seed) {
    halo_route route;
    halo_message message;
    assert_int_equal(make(scenario, halo_random_seed((uint64_t)seed), &scenario->memory, &route, &message), HALO_OK);
    return route;
}

TEST(random_routes_are_evenly_spaced_smooth_and_faced_along) {
    halo_scenario scenario = planning_scenario();
    for (int seed = 0; seed < 100; seed++) {
        const halo_route route = plan(halo_plan_random, &scenario, seed);
        assert_int_equal(route.goal, 700);
        assert_near(route.length, 35, 1e-9);
        assert_same3(sample_at(&route, 0), (vec3){0}, 0);
        assert_below(distance_to(&route, (vec3){7, 0, 0}), 1e-3);
        for (int i = 1; i < route.goal + HALO_ROUTE_TAIL; i++) {
            const vec3 before = chord_at(&route, i - 1), after = chord_at(&route, i), travel = add3(before, after);
            assert_near(speed_at(&route, i), 0.85, 5e-3);
            assert_near(wrap_angle(heading_at(&route, i) - atan2(travel.y, travel.x)), 0, 0.01);
            assert_below(norm3(sub3(after, before)) / square(HALO_ROUTE_SPACING), 0.7);
        }
    }
    halo_arena_free(&scenario.memory);
}

/* Lagrange's parabola through three points at t = 0, 1 and 2. */
static vec3 parabola(const vec3 *points, double t) {
    return add_scaled3(add_scaled3(scale3((t - 1) * (t - 2) / 2, points[0]), t * (2 - t), points[1]), t * (t - 1) / 2,
                       points[2]);
}

TEST(a_random_route_blends_the_parabolas_through_its_key_points) {
    halo_scenario scenario = planning_scenario();
    const halo_route route = plan(halo_plan_random, &scenario, 1);
    halo_random random = halo_random_seed(1);
    vec3 keys[6] = {{0, 0, 0}, {7, 0, 0}};
    double bearing = 0;
    for (int i = 2; i < 6; i++) {
        bearing += halo_random_uniform(&random, -60, 60) * HALO_DEGREE;
        keys[i] =
            add_scaled3(keys[i - 1], 7, direction_of(bearing, halo_random_uniform(&random, -20, 20) * HALO_DEGREE));
    }
    for (int tenth = 0; tenth < 40; tenth++) {
        const int leg = tenth / 10;
        const double u = tenth % 10 / 10.0;
        const vec3 later = parabola(keys + leg, u), earlier = leg > 0 ? parabola(keys + leg - 1, 1 + u) : later;
        assert_below(distance_to(&route, add_scaled3(scale3(1 - u, earlier), u, later)), 2e-4);
    }
    halo_arena_free(&scenario.memory);
}

TEST(extreme_settings_still_give_a_moving_route) {
    halo_scenario scenario = planning_scenario();
    scenario.route = (halo_route_settings){.length = 200, .leg = 0.5, .turn_deg = 180, .climb_deg = 90};
    const halo_route route = plan(halo_plan_random, &scenario, 2);
    for (int i = 0; i < route.goal; i++)
        assert_between(norm3(chord_at(&route, i)), 1e-4, 1.05 * HALO_ROUTE_SPACING);
    halo_arena_free(&scenario.memory);
}

TEST(surveys_are_flyable_and_have_stops_climbs_and_sideways_legs) {
    halo_scenario scenario = planning_scenario();
    int chords = 0, stopped = 0, vertical = 0, sideways = 0, cruising = 0;
    for (int seed = 0; seed < 100; seed++) {
        const halo_route route = plan(halo_plan_survey, &scenario, seed);
        assert_flyable(&scenario, &route);
        assert_between(route.length, 27, 36.001);
        for (int i = 0; i < route.goal; i++, chords++) {
            const vec3 chord = chord_at(&route, i);
            stopped += norm3(chord) == 0;
            vertical += fabs(chord.z) > 0.99 * norm3(chord);
            sideways += fabs(dot3(chord, direction_of(heading_at(&route, i) + HALO_PI / 2, 0))) > 0.9 * norm3(chord);
            cruising += speed_at(&route, i) > 0.8;
        }
    }
    assert_between((double)stopped / chords, 0.03, 0.25);
    assert_between((double)vertical / chords, 0.01, 0.15);
    assert_between((double)sideways / chords, 0.01, 0.15);
    assert_above((double)cruising / chords, 0.1);
    halo_arena_free(&scenario.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_routes_are_evenly_spaced_smooth_and_faced_along),
        cmocka_unit_test(a_random_route_blends_the_parabolas_through_its_key_points),
        cmocka_unit_test(extreme_settings_still_give_a_moving_route),
        cmocka_unit_test(surveys_are_flyable_and_have_stops_climbs_and_sideways_legs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
