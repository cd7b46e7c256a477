#include "io/csv_write.h"
#include "io/file_keys.h"
#include "io/files.h"
#include "io/route/route_file.h"
#include "math/real.h"

static halo_scenario scenario;

static halo_status read_route(const char *text) {
    halo_arena_free(&scenario.memory);
    scenario = (halo_scenario){0};
    return halo_route_file_read(scratch_file("route.csv", text), &scenario, &message);
}

TEST(every_way_of_saving_a_route_gives_the_same_points) {
    static const char *const files[] = {
        "north,east,down\n0,0,2\n1250.5,-3.25,4\n",
        "\xEF\xBB\xBFNORTH,East,Depth\r\n0,0,2\r\n1250.5,-3.25,4",
        "north,east,down\r0,0,2\r1250.5,-3.25,4\r",
        "sep=;\nnorth;east;down\n0;0;2\n1250,5;-3,25;4\n",
        "north\teast\tdown\n0\t0\t2\n1.2505E+03\t\xE2\x88\x92\x33.25\t+4\xC2\xA0\n",
        "\"north\",\"east\",\"down\"\n\"0\",\"0\",\"2\"\n\"1250,5\",\"-3,25\",\"4\"\n",
        "Dive 7; north wall,,\n2024,,\n\nNorth (m) , East [m], depth_m,,\n 0, 0, 2,,\n,,\n  \n1250.5, -3.25, 4,,\n\n",
        "# north, east, down are in \"metres\nnorth,east,down\n0,0,2\n#9,9,9\n\"# a, b\",,\n1250.5,-3.25,4\n",
        "# north,east,down\n0,0,2\n1250.5,-3.25,4\n",
        ",down,Notes,east,north\n0,2,\"two\nlines, here\",0,0\n1,4,6\" pipe,-3.25,1250.5\n",
        "north (km),east_cm,depth (mm),speed,dwell\n0,0,2000\n1.2505,-325,4000,,\n",
    };
    for (int i = 0; i < HALO_COUNT(files); i++) {
        assert_ok(read_route(files[i]));
        const halo_waypoint *p = scenario.route.points;
        assert_true(scenario.route.point_count == 2 && scenario.notes.count == 0);
        assert_true(p[0].north == 0 && p[0].down == 2 && p[1].east == -3.25 && p[1].down == 4);
        assert_near(p[1].north, 1250.5, 1e-12);
        assert_true(p[1].speed == 0 && p[1].dwell == 0 && isnan(p[1].heading_deg));
    }
}

TEST(optional_columns_and_their_units_are_read) {
    assert_ok(read_route("north,east,Depth (ft),Speed (kn),heading,dwell_min\n0,0,0,,,\n1,1,10,1,1.5,2\n"));
    const halo_waypoint p = scenario.route.points[1];
    assert_near(p.down, 3.048, 1e-15);
    assert_near(p.speed, 0.514444, 1e-6);
    assert_near(p.heading_deg, 1.5 * 180 / HALO_PI, 1e-12);
    assert_near(p.dwell, 120, 0);
    assert_ok(read_route("north,east,down,Heading (\xC2\xB0),sped\n0,0,0,0,1\n1,1,1,270,1\n"));
    assert_near(scenario.route.points[1].heading_deg, 270, 0);
    assert_contains(scenario.notes.text[0], "\"sped\" is not known, and was not read. The nearest known one is speed");
}

TEST(what_could_be_misread_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"", "route.csv:1: no header is found"},
        {"0,0,2\n9,0,2\n", "route.csv:1: no header is found"},
        {"lat,lon,alt\n60,5,2\n", "route.csv:1: the header lacks the column down"},
        {"x,y,depth\n60,5,2\n", "route.csv:1: the header lacks the column north"},
        {"north,east,down\n", "route.csv:1: no rows follow"},
        {"north,east,down\n0,0,2\n", "route.csv:2: the route has one point"},
        {"north,east,down\nm,m,m\n0,0,2\n", "route.csv:2: the row that starts \"m\" has no numbers"},
        {"north,east,down,depth\n", "\"down\" and \"depth\" give the same thing"},
        {"north,east,depth (fathoms)\n", "the unit \"fathoms\""},
        {"1,1,1\nnorth,east,down\n0,0,2\n9,0,2\n", "route.csv:1: numbers come before the header on line 2"},
        {"north,east,down\r\n\r\n0,0,2\r\n9,,2\r\n", "route.csv:4: east is empty"},
        {"north,east,down\n0,0,2\n9,0\n", "route.csv:3: down is empty"},
        {"north,east,down\n0,0,2\n9,5,0,2\n", "route.csv:3: 4 cells, but the header has 3"},
        {"north,,east,down\n0,,0,2\n9,5,0,2\n", "route.csv:3: \"5\" is in column 2, which has no name"},
        {"north,east,down\n0,0,2\n#N/A,0,2\n", "route.csv:3: north is \"#N/A\""},
        {"north,east,down\n0,0,2\ninf,0,2\n", "route.csv:3: north is \"inf\""},
        {"north,east,down\n0,0,2\n9 ft,0,2\n", "route.csv:3: north is \"9 ft\""},
        {"name,north,east,down\n#1,0,0,2\n", "route.csv:2: \"#1\" could be a label"},
        {"north,east,down\n0,0,2\n\"1,250\",0,2\n", "route.csv:3: \"1,250\" could have a decimal mark or a thousands"},
        {"north;east;down\n0;0;2\n1.250;0;2\n", "route.csv:3: \"1.250\" could have"},
        {"north;east;down\n0;0;2,5\n1.250;0;2\n", "route.csv:2: \"2,5\" has a comma, but \"1.250\" on line 3"},
        {"north,east,down,note\n0,0,2,\"open\n9,0,2,\n", "route.csv:2: a quote is never closed"},
        {"north,east,down,heading\n0,0,2,0\n9,0,2,90\n", "route.csv:3: heading is more than a turn in radians"},
        {"north,east,down,dwell\n0,0,2,-1\n9,0,2,0\n", "route.csv:2: dwell is -1 s"},
    };
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(read_route(cases[i][0]), cases[i][1]);
    const char *path = scratch_path("wide.csv");
    assert_ok(halo_file_write(path, "\xFF\xFEn\0o\0", 6, &message));
    assert_refused(halo_route_file_read(path, &scenario, &message), "save it as CSV in UTF-8");
}

TEST(the_limit_on_points_is_exact) {
    halo_text text = {0};
    halo_text_add(&text, "north,east,down\n");
    for (int i = 0; i < HALO_MAX_WAYPOINTS; i++)
        halo_csv_write_row(&text, (double[]){i, 0, 0}, 3);
    assert_ok(read_route(text.data));
    assert_near(scenario.route.points[HALO_MAX_WAYPOINTS - 1].north, HALO_MAX_WAYPOINTS - 1, 0);
    halo_text_add(&text, "0,0,0\n");
    assert_refused(read_route(text.data), "route.csv:100002: more than 100000 rows");
    halo_text_free(&text);
}

TEST(rows_are_written_to_ten_digits) {
    halo_text csv = {0};
    const double row[] = {0, -0.0, 21000000, -0.5, 0.1 + 0.2, 2. / 3, 9.99999999999, 5e-4, 1e-9, 1.5e-12, 1e300, NAN};
    halo_csv_write_row(&csv, row, HALO_COUNT(row));
    assert_string_equal(csv.data, "0,0,21000000,-0.5,0.3,0.6666666667,10,0.0005,0.000000001,1.5e-12,1e+300,\n");
    double wide[400];
    for (int i = 0; i < HALO_COUNT(wide); i++)
        wide[i] = -1. / 3;
    csv.size = 0;
    halo_csv_write_row(&csv, wide, HALO_COUNT(wide));
    assert_int_equal(csv.size, HALO_COUNT(wide) * strlen("-0.3333333333,"));
    for (int i = 0; i < 5000; i++) {
        const double value = sin(i) * pow(10, i % 25 - 12);
        csv.size = 0;
        halo_csv_write_row(&csv, &value, 1);
        assert_near(strtod(csv.data, NULL), value, 5.1e-10 * fabs(value));
    }
    halo_text_free(&csv);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_route_gives_the_same_points),
        cmocka_unit_test(optional_columns_and_their_units_are_read),
        cmocka_unit_test(what_could_be_misread_is_refused_with_its_line),
        cmocka_unit_test(the_limit_on_points_is_exact),
        cmocka_unit_test(rows_are_written_to_ten_digits),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
