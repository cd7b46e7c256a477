#include "halocline/halocline.h"
#include "io/files.h"
#include "io/glider_file.h"
#include "io/keys_compare.h"

static const char *changed(const char *line) {
    char text[200];
    snprintf(text, sizeof text, "base: glider\n%s\n", line);
    return scratch_file("mine.yaml", text);
}

TEST(a_written_glider_reads_back_exactly) {
    halo_glider first, second;
    assert_ok(halo_glider_load(changed("equations: full"), &first, &message));
    for (int i = 0; i < HALO_GLIDER_COEFFICIENT_COUNT; i++)
        first.at[i] = first.at[i] * (1 + 1. / 97) + 1e-9 / 3;
    halo_text yaml = {0};
    halo_glider_write(&first, &yaml);
    assert_ok(halo_glider_load(scratch_file("copy.yaml", yaml.data), &second, &message));
    halo_text_free(&yaml);
    assert_memory_equal(first.at, second.at, sizeof first.at);
    for (const halo_key *key = halo_glider_keys; key->name; key++)
        assert_true(halo_key_is_same(key, &first, &second));
}

TEST(impossible_gliders_are_refused_at_their_line) {
    static const char *const cases[][2] = {
        {"pump_volume: 250", "mine.yaml:2: pump_volume is 250"},
        {"pump_volume: 0.25", "mine.yaml:2: pump_volume is 0.25 m^3, more than the glider displaces"},
        {"moving_mass: 70", "mine.yaml:2: moving_mass is 70 kg; give less than"},
        {"moving_mass_travel: 0.03", "mine.yaml:2: moving_mass_travel is one position"},
        {"surge_added_mass: -67", "mine.yaml:2: surge_added_mass is -67 kg, which leaves no inertia"},
        {"pitch_damping: 5", "mine.yaml:2: pitch_damping is 5"},
        {"lift_slop: 5", "lift_slope"},
    };
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(halo_glider_load(changed(cases[i][0]), &(halo_glider){0}, &message), cases[i][1]);
}

TEST(each_task_refuses_the_other_kind_of_vehicle) {
    halo_scenario *scenario = NULL;
    assert_refused(halo_scenario_load("track", &(halo_scenario_changes){.vehicle = "glider"}, &scenario, &message),
                   "is a glider");
    assert_refused(
        halo_scenario_load("glider-field", &(halo_scenario_changes){.vehicle = "bluerov2-heavy"}, &scenario, &message),
        "is not a glider");
    const halo_scenario_changes heavy = {.vehicle = changed("excess_mass: 2")};
    assert_refused(halo_scenario_load("glider-field", &heavy, &scenario, &message), "cannot climb");
}

/* The stock glider floats until its pump has taken in 0.2385 kg, which at 0.03 x 1.43 kg/s takes 5.56 s. */
TEST(a_replayed_glider_waits_at_the_surface_for_its_pump) {
    char *csv = NULL;
    const char *commands = scratch_file("dive.csv", "t,u1,u2\n0,0.4,0\n5.5,0.4,0\n30,0,0\n");
    assert_ok(halo_replay("glider", commands, NULL, &csv, &message));
    double depths[3];
    char *field = csv;
    for (int row = 0; row < 3; row++) {
        field = strchr(field, '\n');
        for (int column = 0; column < 4; column++)
            depths[row] = strtod(field + 1, &field);
    }
    free(csv);
    assert_near(depths[1], 0, 1e-4);
    assert_above(depths[2], 1);
    assert_refused(halo_replay("glider", commands, &(halo_replay_options){.current = {1}}, &csv, &message), "current");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_glider_reads_back_exactly),
        cmocka_unit_test(impossible_gliders_are_refused_at_their_line),
        cmocka_unit_test(each_task_refuses_the_other_kind_of_vehicle),
        cmocka_unit_test(a_replayed_glider_waits_at_the_surface_for_its_pump),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
