#include "scenarios.h"

#include "control/cursor.h"

/* Carries a point through the world, and follows it. */
typedef struct {
    const halo_route *route;
    halo_cursor cursor;
    vec3 position;
    double progress;
} walker;

static walker start(const halo_route *route) {
    walker w = {.route = route, .cursor = {.last = route->goal}};
    cursor_load(&w.cursor, route->samples);
    return w;
}

static void move_to(walker *w, vec3 world, double seconds) {
    w->position = sub3(sub3(world, splat3(w->route->origin)), cursor_anchor(&w->cursor));
    w->progress += cursor_follow(&w->cursor, w->route->samples, seconds / w->route->period, &w->position);
}

static double route_time(const walker *w) { return (w->cursor.index + w->cursor.share) * w->route->period; }

TEST(the_nearest_point_of_a_line_is_the_foot_of_the_perpendicular) {
    halo_scenario *s =
        SCENARIO("track-calm", "route.points=[{north: 1, east: 2, down: 3}, {north: 13, east: 18, down: 3}]");
    walker w = start(&s->drawn);
    for (int i = 0; i < 2; i++) {
        const double along = i == 0 ? 10 : 4; /* forward, then back */
        move_to(&w, (vec3){1 + 0.6 * along - 0.8 * 0.5, 2 + 0.8 * along + 0.6 * 0.5, 3.2}, 0.016);
        const vec3 offset = cursor_offset(&w.cursor, w.position);
        assert_near(w.progress, along, 1e-3);
        assert_near(offset.x, 0.8 * 0.5, 1e-3);
        assert_near(offset.y, -0.6 * 0.5, 1e-3);
        assert_near(offset.z, -0.2, 1e-4);
    }
    halo_scenario_free(s);
}

/* A point that flies the plan is followed in step with the clock, over a crossing, a wait and a full reversal. */
TEST(it_keeps_to_its_own_leg_and_waits_at_stops) {
    halo_scenario *s =
        SCENARIO("track-calm", "route.points=[{north: 0, east: 0, down: 0}, {north: 8, east: 0, down: 0}, "
                               "{north: 8, east: 4, down: 0, dwell: 3}, {north: 4, east: 4, down: 0}, "
                               "{north: 4, east: -4, down: 0}, {north: 4, east: 2, down: 0}]");
    const halo_route *route = &s->drawn;
    walker w = start(route);
    for (int step = 0; step * 0.016 < route->goal * route->period; step++) {
        const halo_reference at = halo_route_at(route, step * 0.016);
        move_to(&w, splat3(at.position), 0.016);
        assert_near(route_time(&w), step * 0.016, 0.1);
    }
    assert_near(w.progress, route->length, 0.01);
    halo_scenario_free(s);
}

TEST(a_vehicle_that_halts_just_short_of_the_goal_arrives) {
    halo_scenario *s =
        SCENARIO("track-calm", "route.points=[{north: 0, east: 0, down: 0}, {north: 5, east: 0, down: 0}]");
    walker w = start(&s->drawn);
    for (int step = 0; step < 200; step++) {
        move_to(&w, (vec3){step < 100 ? 4.85 : 4.97, 0, 0}, 0.016);
        assert_true(step >= 100 || w.cursor.index < s->drawn.goal);
    }
    assert_int_equal(w.cursor.index, s->drawn.goal);
    halo_scenario_free(s);
}

TEST(the_yaw_error_takes_the_short_way_over_the_seam) {
    halo_scenario *s = SCENARIO("track-calm", "route.points=[{north: 0, east: 0, down: 0, heading_deg: -179}, "
                                              "{north: -9, east: 0, down: 0, heading_deg: -179}]");
    const walker w = start(&s->drawn);
    const double yaw = 179 * HALO_PI / 180;
    const rotation r = rotation_of((quaternion){cos(yaw / 2), {0, 0, sin(yaw / 2)}});
    assert_near(cursor_yaw_error(&w.cursor, &r), 2 * HALO_PI / 180, 1e-8);
    halo_scenario_free(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_point_of_a_line_is_the_foot_of_the_perpendicular),
        cmocka_unit_test(it_keeps_to_its_own_leg_and_waits_at_stops),
        cmocka_unit_test(a_vehicle_that_halts_just_short_of_the_goal_arrives),
        cmocka_unit_test(the_yaw_error_takes_the_short_way_over_the_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
