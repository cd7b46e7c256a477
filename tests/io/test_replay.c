#include "halocline/halocline.h"
#include "io/files.h"

enum { COLUMNS = 13 };

/* Reads the numbers that follow the header; returns how many rows they make. */
static int numbers_of(const char *csv, double (*rows)[COLUMNS], int capacity) {
    int count = 0;
    for (const char *at = strchr(csv, '\n'); at[1] && count < capacity * COLUMNS; count++) {
        char *end = NULL;
        rows[count / COLUMNS][count % COLUMNS] = strtod(at + 1, &end);
        at = end + (*end == '\r');
    }
    return count / COLUMNS;
}

static int replay(const char *vehicle, const char *commands, const halo_replay_options *options,
                  double (*rows)[COLUMNS], int capacity) {
    char *csv = NULL;
    assert_ok(halo_replay(vehicle, commands, options, &csv, &message));
    assert_memory_equal(csv, "t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r\n", 45);
    const int count = numbers_of(csv, rows, capacity);
    free(csv);
    return count;
}

TEST(the_lopsided_case_matches_an_independent_integration) {
    static double ours[200][COLUMNS], theirs[200][COLUMNS];
    halo_text expected;
    assert_ok(halo_file_read("cases/lopsided-expected.csv", 1 << 20, &expected, &message));
    assert_int_equal(numbers_of(expected.data, theirs, 200), 101);
    halo_text_free(&expected);
    const halo_replay_options options = {.current = {0.2, -0.15, 0.03}};
    assert_int_equal(replay("cases/lopsided.yaml", "cases/lopsided-commands.csv", &options, ours, 200), 101);
    for (int row = 0; row < 101; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_near(ours[row][column], theirs[row][column], 1e-4);
}

/* 10 kg with 10 kg of added mass, linear drag of 20 N s/m and one thruster of 20 N: u = 1 - exp(-t). */
static const char *sled(void) {
    static halo_path path;
    snprintf(path.text, sizeof path.text, "%s",
             scratch_file("sled.yaml", "{mass: 10, volume: 0.01, water_density: 1000, center_of_buoyancy: [0, 0, 0],\n"
                                       "inertia: [1, 1, 1], added_mass: [10, 10, 10, 0, 0, 0],\n"
                                       "linear_drag: [20, 20, 20, 1, 1, 1], quadratic_drag: [0, 0, 0, 0, 0, 0],\n"
                                       "thrusters: [{position: [0, 0, 0], direction: [3, 0, 0], forward: 20, "
                                       "reverse: 20}]}"));
    return path.text;
}

TEST(commands_are_held_between_irregular_clock_times) {
    const char *vehicle = sled();
    double rows[4][COLUMNS] = {{0}};
    const char *commands = scratch_file("c.csv", "t,u1\n1700000000,1\n1700000000.003,1\n1700000001.25,0\n1700000003,0");
    assert_int_equal(replay(vehicle, commands, NULL, rows, 4), 4);
    assert_near(rows[1][0], 1700000000.003, 0);
    assert_near(rows[2][7], 1 - exp(-1.25), 1e-8);
    assert_near(rows[3][7], (1 - exp(-1.25)) * exp(-1.75), 1e-8);
}

TEST(denser_water_floats_the_vehicle) {
    const char *vehicle = sled();
    double rows[2][COLUMNS] = {{0}};
    replay(vehicle, scratch_file("c.csv", "Time (s),u1,pilot\n0,0,Kim\n30,0,Kim\n"),
           &(halo_replay_options){.water_density = 1025}, rows, 2);
    assert_near(rows[1][9], -25 * 0.01 * 9.81 / 20, 1e-8);
}

TEST(bad_commands_and_options_are_refused) {
    static const char *const cases[][2] = {
        {"t,u1\n0,0\n1,1500\n", "c.csv:3: u1 is 1500; give a command from -1 to 1"},
        {"t,u1\n0,0\n2,0\n2,0\n", "c.csv:4: t is 2 s, after 2 s on line 3"},
        {"t,u1,u2\n0,0,0\n", "c.csv:1: the column \"u2\" is not known"},
        {"t,u0\n0,0\n", "c.csv:1: the header lacks the column u1"},
        {"t,u1\n0,0\n1e12,0\n", "c.csv:3: t spans 1e+12 s"},
        {"t,u1\n-1e308,0\n1e308,0\n", "c.csv:3: t spans inf s"},
        {"t,u1\n0,nan\n", "c.csv:2: u1 is \"nan\""},
    };
    const char *vehicle = sled();
    char *csv = NULL;
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(halo_replay(vehicle, scratch_file("c.csv", cases[i][0]), NULL, &csv, &message), cases[i][1]);
    assert_refused(halo_replay(vehicle, "", &(halo_replay_options){.current = {NAN}}, &csv, &message), "current");
    assert_refused(halo_replay(vehicle, "", &(halo_replay_options){.water_density = 1.025}, &csv, &message), "density");
    assert_null(csv);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lopsided_case_matches_an_independent_integration),
        cmocka_unit_test(commands_are_held_between_irregular_clock_times),
        cmocka_unit_test(denser_water_floats_the_vehicle),
        cmocka_unit_test(bad_commands_and_options_are_refused),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
