#include "sim/routes.h"

static halo_scenario scenario;
static halo_message message;

static int set_up(void **state __attribute__((unused))) {
    scenario = planning_scenario();
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    halo_arena_free(&scenario.memory);
    return 0;
}

static halo_route plan(const halo_waypoint *points, int count) {
    halo_route route;
    assert_int_equal(halo_plan_drawn(&scenario, points, count, &scenario.memory, &route, &message), HALO_OK);
    assert_flyable(&scenario, &route);
    assert_same3(sample_at(&route, 0), waypoint_position(points), 0);
    assert_same3(sample_at(&route, route.goal), waypoint_position(&points[count - 1]), HALO_PLAN_DETAIL);
    return route;
}

static const char *refusal(const halo_waypoint *points, int count) {
    halo_route route;
    assert_int_equal(halo_plan_drawn(&scenario, points, count, &scenario.memory, &route, &message), HALO_BAD_INPUT);
    return message.text;
}

#define PLAN(...) plan((halo_waypoint[]){__VA_ARGS__}, HALO_COUNT(((halo_waypoint[]){__VA_ARGS__})))
#define REFUSAL(...) refusal((halo_waypoint[]){__VA_ARGS__}, HALO_COUNT(((halo_waypoint[]){__VA_ARGS__})))

static int index_near(const halo_route *route, double north, double east, double down) {
    return nearest_index(route, (vec3){north, east, down});
}

TEST(a_single_leg_starts_at_full_speed_and_brakes_into_its_goal) {
    const halo_route route = PLAN(POINT(100, 200, 5), POINT(130, 240, 5));
    halo_pace pace;
    halo_pace_init(&pace, &scenario);
    assert_near(route.length, 50, 1e-9);
    assert_near(speed_at(&route, 0), 0.85, 1e-3);
    assert_near(heading_at(&route, 0), atan2(4, 3), 1e-8);
    assert_near(route.goal * route.period, 50 / 0.85 + square(0.75) / (2 * pace.acceleration * 0.85), route.period);
}

TEST(a_right_angle_becomes_the_widest_circle_within_the_tolerance) {
    const halo_route route = PLAN(POINT(0, 0, 0), POINT(10, 0, 0), POINT(10, 10, 0));
    const double radius = 0.5 / (sqrt(2) - 1);
    assert_near(distance_to(&route, (vec3){10, 0, 0}), 0.5, 1e-3);
    assert_near(route.length, 20 - 2 * radius + radius * HALO_PI / 2, 1e-9);
    assert_near(route.stopped, 0, 0);
    for (int i = 1; i < route.goal; i++) {
        const vec3 travel = add3(chord_at(&route, i - 1), chord_at(&route, i));
        assert_near(heading_at(&route, i), atan2(travel.y, travel.x), 0.01);
    }
}

TEST(an_arc_takes_at_most_half_of_a_leg) {
    const halo_route route = PLAN(POINT(0, 0, 0), POINT(10, 0, 0), POINT(10, 1, 0), POINT(0, 1, 0));
    assert_near(route.length, 19 + 0.5 * HALO_PI, 1e-9);
}

TEST(a_tight_corner_or_no_tolerance_stops_at_the_point_and_turns_there) {
    const halo_route sharp = PLAN(POINT(0, 0, 0), POINT(10, 0, 0), POINT(0, 2, 0));
    assert_near(distance_to(&sharp, (vec3){10, 0, 0}), 0, 1e-4);
    assert_between(sharp.stopped, 3, 8);
    scenario.route.corner_tolerance = 0;
    const halo_route exact = PLAN(POINT(0, 0, 0), POINT(10, 0, 0), POINT(20, 2, 0));
    assert_near(distance_to(&exact, (vec3){10, 0, 0}), 0, 1e-4);
}

TEST(a_reversal_stops_even_if_the_heading_is_held) {
    const halo_route route =
        PLAN(POINT(0, 0, 0), {5, 0, 0, .heading_deg = 90}, {1, 0, 0, .heading_deg = 90}, {8, 0, 0, .heading_deg = 90});
    assert_near(route.length, 5 + 4 + 7, 1e-9);
    assert_near(route.stopped, 2 * route.period, 1e-9);
    for (int i = 0; i <= route.goal; i++)
        assert_near(heading_at(&route, i), HALO_PI / 2, 1e-8);
}

TEST(dwells_are_kept_at_the_start_midway_and_the_goal) {
    const halo_route route = PLAN(POINT(0, 0, 0, .dwell = 2), POINT(5, 0, 0, .dwell = 3), POINT(5, 0, 0, .dwell = 4),
                                  POINT(9, 0, 0, .dwell = 5));
    assert_near(route.stopped, 14, 2 * route.period);
    const int arrival = index_near(&route, 5, 0, 0);
    assert_near(halo_route_at(&route, arrival * route.period + 6.9).position[0], 5, 1e-4);
    assert_above(halo_route_at(&route, arrival * route.period + 7.5).position[0], 5.01);
}

TEST(a_heading_at_the_first_or_a_repeated_point_is_turned_to_on_the_spot) {
    const halo_route route = PLAN({0, 0, 0, .heading_deg = 170}, POINT(-5, -1, 0), {-5, -1, 0, .heading_deg = -90});
    assert_near(heading_at(&route, 0), 170 * HALO_DEGREE, 1e-8);
    assert_near(heading_at(&route, route.goal), -HALO_PI / 2, 1e-8);
    halo_pace pace;
    halo_pace_init(&pace, &scenario);
    assert_near(route.stopped, 100 * HALO_DEGREE / pace.turn_rate, route.period);
}

TEST(vertical_legs_keep_the_heading) {
    const halo_route route = PLAN(POINT(0, 0, 0), POINT(0, 0, 5), POINT(0, 5, 5), POINT(-0.2, 5, 0));
    for (int i = 0; i <= route.goal; i++)
        assert_near(heading_at(&route, i), HALO_PI / 2, 1e-8);
    const halo_route shaft = PLAN(POINT(0, 0, 30), POINT(0, 0, 0));
    assert_near(heading_at(&shaft, shaft.goal), 0, 0);
    assert_near(speed_at(&shaft, 0), terminal_speed(&scenario.vehicle, 2, 4 * 9.4) - 0.75 * 0.4, 1e-3);
}

TEST(each_leg_has_its_own_speed_and_heading_within_what_the_vehicle_holds) {
    const halo_route route = PLAN(POINT(0, 0, 0), POINT(10, 0, 0, .speed = 0.3), POINT(20, 0, 0, .speed = 5),
                                  {30, 0, 0, .heading_deg = -90}, POINT(40, 0, 0, .speed = 0.001));
    const double thrust = 2 * (11.6 + 9.4) * sqrt(0.5);
    assert_near(speed_at(&route, index_near(&route, 5, 0, 0)), 0.3, 1e-3);
    assert_near(speed_at(&route, index_near(&route, 15, 0, 0)), terminal_speed(&scenario.vehicle, 0, thrust) - 0.3,
                1e-3);
    assert_near(speed_at(&route, index_near(&route, 25, 0, 0)), terminal_speed(&scenario.vehicle, 1, thrust) - 0.3,
                1e-3);
    assert_near(speed_at(&route, index_near(&route, 35, 0, 0)), 0.1, 1e-3);
    for (int i = index_near(&route, 20.55, 0, 0); i < index_near(&route, 29.45, 0, 0); i++)
        assert_near(heading_at(&route, i), -HALO_PI / 2, 1e-8);
}

TEST(repeated_and_collinear_points_change_nothing) {
    const halo_route plain = PLAN(POINT(0, 0, 0), POINT(10, 0, 0), POINT(10, 10, 0));
    const halo_route padded = PLAN(POINT(0, 0, 0), POINT(0, 0, 0), POINT(9.5, 0, 0), POINT(10, 0, 0), POINT(10, 0, 0),
                                   POINT(10, 0.3, 0), POINT(10, 10, 0), POINT(10, 10, 0));
    assert_int_equal(padded.goal, plain.goal);
    assert_memory_equal(padded.samples, plain.samples, (size_t)plain.goal * sizeof *plain.samples);
}

/* Two turns of a helix, with points 5 cm apart rounded to a centimetre; then the same with headings to a degree. */
TEST(a_densely_sampled_curve_is_flown_at_speed_despite_rounding) {
    enum { COUNT = 1257 };
    static halo_waypoint points[COUNT];
    for (int headed = 0; headed < 2; headed++) {
        for (int i = 0; i < COUNT; i++) {
            const double angle = i * 0.05 / 5;
            points[i] =
                (halo_waypoint){rint(500 * sin(angle)) / 100, rint(500 - 500 * cos(angle)) / 100,
                                rint(10 * angle) / 100, .heading_deg = headed ? rint(angle / HALO_DEGREE) : NAN};
        }
        const halo_route route = plan(points, COUNT);
        assert_below(route.stopped, headed * 0.2); /* the turn from the first point's heading */
        assert_above(route.length / (route.goal * route.period), 0.78);
        for (int i = 0; i < COUNT; i += 7)
            assert_below(distance_to(&route, waypoint_position(&points[i])), 0.04);
    }
}

TEST(a_ten_kilometre_route_of_200000_points_has_samples_in_proportion) {
    enum { COUNT = 200001 };
    halo_waypoint *points = HALO_TAKE(&scenario.memory, halo_waypoint, COUNT);
    for (int i = 0; i < COUNT; i++)
        points[i] = (halo_waypoint)POINT(6e6 + 0.05 * i, 5e5 + rint(1000 * sin(i * 1e-4)) / 100, 3);
    assert_near(plan(points, COUNT).goal, 200000, 200);
}

TEST(smoothing_follows_the_parabola_through_three_points) {
    scenario.route.smooth = true;
    scenario.route.corner_tolerance = 0;
    const halo_route route = PLAN(POINT(-6, 0, 0), POINT(0, 3, 0), POINT(0, 3, 0), POINT(6, 0, 0));
    assert_near(route.stopped, 0, 0);
    for (int i = 0; i <= route.goal; i++)
        assert_near(sample_at(&route, i).y, 3 - square(sample_at(&route, i).x) / 12, 0.04);
}

/* Steps from a millimetre to ten metres, often along the axes, which makes reversals, crossings and vertical legs. */
static halo_waypoint random_point(halo_random *random, const halo_waypoint *before) {
    vec3 step = random6(random, 1.4).linear;
    if (halo_random_below(random, 2))
        step = (vec3){rint(step.x), rint(step.y), rint(step.z)};
    const vec3 at = add_scaled3(waypoint_position(before), pow(10, halo_random_uniform(random, -3, 1)), step);
    return (halo_waypoint){at.x,
                           at.y,
                           at.z,
                           halo_random_below(random, 6) ? 0 : halo_random_uniform(random, 0.05, 2),
                           halo_random_below(random, 4) ? NAN : 45 * halo_random_below(random, 9),
                           halo_random_below(random, 10) ? 0 : halo_random_uniform(random, 0, 1)};
}

TEST(any_route_is_flyable_and_passes_its_points) {
    halo_random random = halo_random_seed(1);
    for (int round = 0; round < 400; round++) {
        halo_waypoint points[12] = {POINT(0, 0, 0), POINT(1, 0, 0)};
        for (int i = 2; i < HALO_COUNT(points); i++)
            points[i] = random_point(&random, &points[i - 1]);
        scenario.route.smooth = round % 4 == 0;
        scenario.route.corner_tolerance = round % 5 * 0.25;
        scenario.cruise = round % 3 ? 0.85 : 0.3;
        const halo_route route = plan(points, HALO_COUNT(points));
        const double tolerance = scenario.route.smooth ? 0.05 : scenario.route.corner_tolerance;
        for (int i = 0; i < HALO_COUNT(points); i++)
            assert_below(distance_to(&route, waypoint_position(&points[i])), tolerance + 2 * HALO_PLAN_DETAIL);
    }
}

TEST(routes_past_the_limits_are_refused) {
    assert_contains(REFUSAL(POINT(1, 2, 3)), "no length");
    assert_contains(REFUSAL(POINT(1, 2, 3), POINT(1, 2, 3.001)), "no length");
    assert_contains(REFUSAL(POINT(0, 0, 0), POINT(0, 33000, 0)), "33 km from the start");
    assert_contains(REFUSAL(POINT(0, 0, 0), POINT(1e300, 1e300, 0)), "within 32 km");
    assert_contains(REFUSAL(POINT(0, 0, 0), POINT(1, 0, 0, .dwell = 1e300)), "the limit is 20000000");
    halo_waypoint laps[40];
    for (int i = 0; i < HALO_COUNT(laps); i++)
        laps[i] = (halo_waypoint)POINT(i % 2 * 30000, 0, 0);
    assert_contains(refusal(laps, HALO_COUNT(laps)), "1170 km long");
    scenario.route.smooth = true;
    assert_contains(REFUSAL(POINT(0, 0, 0), POINT(31900, 0, 0), POINT(31000, 3000, 0)), "route.smooth");
}

#define FRESH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(a_single_leg_starts_at_full_speed_and_brakes_into_its_goal),
        FRESH(a_right_angle_becomes_the_widest_circle_within_the_tolerance),
        FRESH(an_arc_takes_at_most_half_of_a_leg),
        FRESH(a_tight_corner_or_no_tolerance_stops_at_the_point_and_turns_there),
        FRESH(a_reversal_stops_even_if_the_heading_is_held),
        FRESH(dwells_are_kept_at_the_start_midway_and_the_goal),
        FRESH(a_heading_at_the_first_or_a_repeated_point_is_turned_to_on_the_spot),
        FRESH(vertical_legs_keep_the_heading),
        FRESH(each_leg_has_its_own_speed_and_heading_within_what_the_vehicle_holds),
        FRESH(repeated_and_collinear_points_change_nothing),
        FRESH(a_densely_sampled_curve_is_flown_at_speed_despite_rounding),
        FRESH(a_ten_kilometre_route_of_200000_points_has_samples_in_proportion),
        FRESH(smoothing_follows_the_parabola_through_three_points),
        FRESH(any_route_is_flyable_and_passes_its_points),
        FRESH(routes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
