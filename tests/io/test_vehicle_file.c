#include "io/file_keys.h"
#include "io/files.h"
#include "io/keys_compare.h"
#include "io/vehicle_file.h"

static const char *const lines[] = {
    "mass: 11",
    "volume: 0.011",
    "center_of_buoyancy: [0, 0, -0.02]",
    "inertia: [0.2, 0.3, 0.4]",
    "added_mass: [5, 12, 14, 0.1, 0.1, 0.1]",
    "quadratic_drag: [18, 21, 36, 1, 1, 1]",
    "thrusters: [{position: [0.3, 0.4, 0], direction: [0, 3, 4], forward: 50, reverse: 40}]",
    "",
};

/* Loads those lines, with one of them replaced. */
static halo_status load_with(int line, const char *replacement, halo_vehicle *vehicle) {
    halo_text text = {0};
    for (int i = 0; i < HALO_COUNT(lines); i++)
        halo_text_printf(&text, "%s\n", i + 1 == line ? replacement : lines[i]);
    const char *path = scratch_file("rov.yaml", text.data);
    halo_text_free(&text);
    return halo_vehicle_load(path, vehicle, &message);
}

static void assert_same(const halo_vehicle *first, const halo_vehicle *second) {
    for (const halo_key *key = halo_vehicle_keys; key->name; key++)
        if (!halo_key_is_same(key, first, second))
            fail_msg("%s differs", key->name);
}

TEST(what_is_left_out_is_derived) {
    halo_vehicle v;
    assert_ok(load_with(0, "", &v));
    assert_string_equal(v.name, "rov");
    assert_near(v.water_density, 1025, 0);
    assert_near(v.radius, 0.5, 1e-15);
    assert_near(v.inertia[1][1], 0.3, 0);
    assert_near(v.inertia[0][1], 0, 0);
    assert_near(v.thrusters[0].direction[1], 0.6, 1e-15);
    assert_near(v.thrusters[0].forward_power, 0.97, 0);
    assert_near(v.thrusters[0].reverse_power, 1.35, 0);
    assert_ok(load_with(8, "locked: [Roll, pitch]", &v));
    assert_memory_equal(v.locked, ((bool[]){0, 0, 0, 1, 1, 0}), sizeof v.locked);
}

TEST(the_stock_vehicles_have_their_published_figures) {
    halo_vehicle heavy, gym, lopsided;
    assert_ok(halo_vehicle_load("bluerov2-heavy", &heavy, &message));
    assert_ok(halo_vehicle_load("BlueROV2-Heavy-MarineGym", &gym, &message));
    assert_ok(halo_vehicle_load("cases/lopsided.yaml", &lopsided, &message));
    assert_near(heavy.quadratic_drag[0], 141, 0);
    assert_near(gym.quadratic_drag[0], 18.18, 0);
    assert_near(gym.volume * gym.water_density / gym.mass, 1.01, 1e-5);
    assert_int_equal(gym.thruster_count, 8);
    for (int t = 0; t < 8; t++) {
        assert_near(heavy.thrusters[t].forward, 51.4, 0);
        assert_near(gym.thrusters[t].forward, 11.6, 0);
        assert_memory_equal(gym.thrusters[t].position, lopsided.thrusters[t].position, 3 * sizeof(double));
        assert_memory_equal(gym.thrusters[t].direction, lopsided.thrusters[t].direction, 3 * sizeof(double));
    }
}

TEST(a_written_vehicle_reads_back_exactly) {
    static const char *const names[] = {"bluerov2-heavy", "cases/lopsided.yaml", "cases/work-class.yaml"};
    for (int i = 0; i < HALO_COUNT(names); i++) {
        halo_vehicle first, second;
        assert_ok(halo_vehicle_load(names[i], &first, &message));
        snprintf(first.description, sizeof first.description, "\"a\": \\ # \xC3\xA5 \xE2\x80\xA8 [b");
        halo_text yaml = {0};
        halo_vehicle_write(&first, &yaml);
        assert_ok(halo_vehicle_load(scratch_file("copy.yaml", yaml.data), &second, &message));
        halo_text_free(&yaml);
        assert_same(&first, &second);
    }
}

TEST(files_are_read_as_people_save_them) {
    halo_vehicle plain, saved;
    assert_ok(load_with(0, "", &plain));
    assert_ok(load_with(1, "\xEF\xBB\xBF# mine\r\n---\r\nMass: \"1.1E+1\"  # kg\r\n\r", &saved));
    assert_same(&plain, &saved);
    assert_ok(load_with(4, "inertia:\n- [0.2, 0, 0]\n- [0, 0.3, -0]\n- [0, 0, 0.4]", &saved));
    assert_same(&plain, &saved);
}

TEST(bad_vehicles_are_refused_by_file_line_and_key) {
    static const struct {
        int line;
        const char *text, *expected;
    } cases[] = {
        {1, "mass: -11", "rov.yaml:1: mass is -11 kg; give a number above 0"},
        {1, "mass: .nan", "rov.yaml:1: mass is \".nan\""},
        {1, "mass: 1e999", "rov.yaml:1: mass is \"1e999\""},
        {1, "mass: 11 kg", "no unit written"},
        {1, "mass: 11,5", "rov.yaml:1: mass is \"11,5\""},
        {1, "mass:", "rov.yaml:1: mass is empty"},
        {1, "mas: 11", "rov.yaml:1: mas is not a known key; did you mean mass?"},
        {8, "density: 1000", "did you mean water_density?"},
        {2, "", "rov.yaml:1: the file lacks volume"},
        {8, "MASS: 12", "rov.yaml:8: mass is given twice, first on line 1"},
        {4, "inertia: [1, 2]", "rov.yaml:4: inertia is a list of 2; give a list of 3"},
        {4, "inertia: [[1, 0, 0], [0, 1], [0, 0, 1]]", "rov.yaml:4: inertia.2 is a list of 2"},
        {4, "inertia: [[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]", "rov.yaml:4: inertia is not symmetric: row 1, column 2"},
        {4, "inertia: [[1, 2, 0], [2, 1, 0], [0, 0, 1]]", "rov.yaml:4: inertia is not positive definite"},
        {5, "added_mass: [-5.5, 12, 14, 0, 0, 0]", "rov.yaml:5: added_mass.1 is -5.5"},
        {6, "quadratic_drag: [18, -21, 36, 1, 1, 1]", "rov.yaml:6: quadratic_drag.2 is -21"},
        {8, "linear_drag: [[1,5,0,0,0,0], [0,1,0,0,0,0], [0,0,1,0,0,0], [0,0,0,1,0,0], [0,0,0,0,1,0], [0,0,0,0,0,1]]",
         "rov.yaml:8: linear_drag would push"},
        {8, "linear_drag: [1e9, 0, 0, 0, 0, 0]", "too stiff"},
        {7, "thrusters: []", "rov.yaml:7: thrusters has 0 items; give 1 to 16"},
        {7, "thrusters:\n- {position: [0, 0, 0], direction: [0, 0, 0], forward: 1, reverse: 1}",
         "rov.yaml:8: thrusters.1.direction is zero"},
        {7, "thrusters: [{position: [0, 0, 0], direction: [1, 0, 0], forward: 1}]", "thrusters.1 lacks reverse"},
        {8, "locked: [rol]", "rov.yaml:8: locked.1 is \"rol\"; give one of surge, sway"},
        {8, "base: rov.yaml", "more than 8 bases"},
        {8, "\tradius: 1", "rov.yaml:8: "},
        {8, "# 20 \xB0\x43", "rov.yaml:8: invalid leading UTF-8 octet"},
        {8, "---\nmass: 3", "rov.yaml:9: a second document"},
        {8, "radius: *size", "rov.yaml:8: this alias names no anchor"},
        {8, "radius: [[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]", "more than 16 levels"},
    };
    halo_vehicle v;
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(load_with(cases[i].line, cases[i].text, &v), cases[i].expected);
    assert_refused(halo_vehicle_load("bluerov2-hevy", &v, &message), "the nearest stock vehicle is bluerov2-heavy");
    assert_refused(halo_vehicle_load(scratch_file("empty.yaml", ""), &v, &message), "holds no keys");
    assert_refused(halo_vehicle_load(scratch, &v, &message), "cannot read it");
}

TEST(aliases_cannot_multiply_without_limit) {
    halo_text text = {0};
    halo_text_add(&text, "a0: &a0 [1]\n");
    for (int level = 1; level < 10; level++) {
        halo_text_printf(&text, "a%d: &a%d [", level, level);
        for (int i = 0; i < 10; i++)
            halo_text_printf(&text, "*a%d, ", level - 1);
        halo_text_add(&text, "]\n");
    }
    halo_vehicle v;
    assert_refused(halo_vehicle_load(scratch_file("many.yaml", text.data), &v, &message), "more than 1000000 values");
    halo_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_out_is_derived),
        cmocka_unit_test(the_stock_vehicles_have_their_published_figures),
        cmocka_unit_test(a_written_vehicle_reads_back_exactly),
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(bad_vehicles_are_refused_by_file_line_and_key),
        cmocka_unit_test(aliases_cannot_multiply_without_limit),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
