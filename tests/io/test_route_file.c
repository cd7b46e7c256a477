#include "io/files.h"
#include "io/route/geodesy.h"
#include "io/route/route_file.h"
#include "math/real.h"

static halo_scenario scenario;

static halo_status read_route(const char *text, size_t size) {
    char start[600] = "";
    halo_arena_free(&scenario.memory);
    scenario = (halo_scenario){.route = {.origin_latitude_deg = NAN, .origin_longitude_deg = NAN}};
    return halo_route_file_read(scratch_file("route", memcpy(start, text, size)), &scenario, &message);
}

/* At the equator a parallel has the radius a, and a meridian a (1 - e^2). */
TEST(arcs_at_the_equator_have_the_ellipsoids_radii) {
    double offset[2];
    halo_geodesy_offset((double[]){0, 179.95}, (double[]){0, -179.95}, offset);
    assert_near(offset[0], 0, 1e-6);
    assert_near(offset[1], 6378137 * HALO_PI / 1800, 1e-4);
    halo_geodesy_offset((double[]){0.05, 7}, (double[]){-0.05, 7}, offset);
    assert_near(offset[0], -6335439.327 * HALO_PI / 1800, 1e-4);
    assert_near(offset[1], 0, 1e-6);
}

TEST(a_file_cut_short_within_its_last_point_is_refused) {
    static const char *const files[] = {
        "QGC WPL 110\n0\t1\t0\t16\t0\t0\t0\t0\t60\t5\t0\t1\n1\t0\t3\t16\t0\t0\t0\t0\t60\t5\t-2\t1\n"
        "2\t0\t3\t16\t0\t0\t0\t0\t60.001\t5\t-25\t1",
        "{\"mission\": {\"items\": [{\"command\": 16, \"frame\": 3, \"params\": [0, 0, 0, null, 60, 5, -2]}, "
        "{\"command\": 16, \"frame\": 3, \"params\": [0, 0, 0, null], \"coordinate\": [60.001, 5, -25]}]}}",
        "waypoints:\n  - point: [0, 0, -2]\n  - point: [0, 111.412, -25]",
        "route:\n  points:\n    - [0, 0, 2]\n    - {north: 111.412, east: 0, down: 25}",
    };
    for (int i = 0; i < HALO_COUNT(files); i++) {
        const size_t size = strlen(files[i]);
        assert_ok(read_route(files[i], size));
        assert_int_equal(scenario.route.point_count, 2);
        assert_near(scenario.route.points[1].north, 111.412, 1e-3);
        assert_near(scenario.route.points[1].down, 25, 0);
        for (size_t kept = size - 22; kept < size; kept++)
            assert_int_equal(read_route(files[i], kept), HALO_BAD_INPUT);
    }
    halo_arena_free(&scenario.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arcs_at_the_equator_have_the_ellipsoids_radii),
        cmocka_unit_test(a_file_cut_short_within_its_last_point_is_refused),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
