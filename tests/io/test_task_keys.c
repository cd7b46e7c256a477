/* The keys of tasks and of the plant, and their expressions. */
#include "io/files.h"
#include "io/scenario_file.h"

static halo_status load(const char *yaml, halo_scenario **scenario) {
    return halo_scenario_load(scratch_file("job.yaml", yaml), NULL, scenario, &message);
}

static void assert_all_refused(const char *const (*cases)[2], int count) {
    for (int i = 0; i < count; i++) {
        halo_scenario *scenario;
        assert_refused(load(cases[i][0], &scenario), cases[i][1]);
    }
}

#define HELIX "base: adrc-helix\n"
#define PIECE HELIX "reference:\n  - "

TEST(a_bad_expression_is_refused_with_its_line_and_column) {
    static const char *const cases[][2] = {
        {PIECE "x: 2 * sinn(t)\n", "job.yaml:3:12: reference.1.x is not a valid expression: \"sinn\""},
        {PIECE "x: \"2 * sinn(t)\"\n", "job.yaml:3:13: reference.1.x"},
        {PIECE "x: &a 2 * sinn(t)\n", "job.yaml:3:15: reference.1.x"},
        {PIECE "x:\n      1 + * t\n", "job.yaml:4:11: reference.1.x"},
        {PIECE "x: 1 +\n      oops\n", "job.yaml:3: reference.1.x (at character 5)"},
        {PIECE "x: sin(t\n", "job.yaml:3:13: reference.1.x is not a valid expression: a value or a bracket is missing"},
        {PIECE "x: 2 t\n", "job.yaml:3:10: "},
        {PIECE "x: t)\n", "job.yaml:3:9: "},
        {PIECE "x: 1,5 * t\n", "job.yaml:3:9: reference.1.x is not a valid expression: a comma"},
        {PIECE "x: t = 3\n", "job.yaml:3:10: "},
        {PIECE "x: 2 * \xcf\x80\n", "job.yaml:3:12: "},
        {PIECE "x: y\n", "job.yaml:3:8: reference.1.x is not a valid expression: \"y\""},
        {PIECE "x: ''\n", "reference.1.x is not a valid expression"},
        {PIECE "y: sqrt(5 - t)\n", "job.yaml:3: reference.1.y has no usable value at t = 5.01 s"},
        {"base: track\ndisturbances: [{x: 1}, {from: t}]\n", "job.yaml:2:31: disturbances.2.from"},
    };
    assert_all_refused(cases, HALO_COUNT(cases));
}

TEST(keys_that_cannot_hold_together_are_refused) {
    static const char *const cases[][2] = {
        {"base: track\nfault: {thruster: [1, 9]}\n",
         "job.yaml:2: fault.thruster names thruster 9, which does not exist"},
        {"base: track\nfault: {thruster: 1.5}\n", "names thruster 1.5, which does not exist"},
        {"base: track\nfault: {time: 3}\n", "fault.time can have no effect, since fault.thruster names no thruster"},
        {"base: track\nsensors: {depth: {dropout_time: 3}}\n", "sensors.depth.dropout_time can have no effect"},
        {"base: track\nduration: 3\n", "job.yaml:2: duration has no meaning in the task track"},
        {HELIX "route:\n  length: 3\n", "job.yaml:3: route.length has no meaning in the task timed"},
        {"task: timed\nvehicle: cleaning-rov\nduration: 3\n", "lacks reference"},
        {HELIX "duration: 50\n", "score.from is 60 s, which leaves nothing to score"},
        {HELIX "duration: 99999\n", "job.yaml:2: duration is 99999 s; give from one to 1000000 steps"},
        {HELIX "reference: [{x: 1}, {x: 2}]\n", "reference.1 lacks until"},
        {HELIX "reference: [{until: 5}, {until: 4}, {}]\n", "reference.2.until is 4 s"},
        {HELIX "reference: [{until: 5}]\n", "but the duration is 100 s"},
        {HELIX "parameters: [{name: t, value: 1}]\n", "parameters.1.name is \"t\""},
        {HELIX "parameters: [{name: pi, value: 1}]\n", "parameters.1.name is \"pi\""},
        {HELIX "parameters: [{name: sin, value: 1}]\n", "parameters.1.name is \"sin\""},
        {HELIX "parameters: [{name: a, value: 1}, {name: a, value: 1}]\n", "parameters.2.name is \"a\""},
    };
    assert_all_refused(cases, HALO_COUNT(cases));
}

TEST(a_task_writes_only_its_own_keys_and_they_read_back) {
    halo_scenario *noisy, *again, *changed;
    halo_text yaml = {0};
    halo_difference difference;
    assert_ok(halo_scenario_load("adrc-noisy", NULL, &noisy, &message));
    halo_scenario_write(noisy, &yaml);
    assert_null(strstr(yaml.data, "\nroute:"));
    assert_ok(halo_scenario_parse("written", yaml.data, &again, &message));
    assert_false(halo_scenario_difference(noisy, again, 0, &difference));
    assert_ok(load("base: adrc-noisy\nreference: {2: {y: 1.5}}\n", &changed));
    assert_true(halo_scenario_difference(noisy, changed, 0, &difference));
    assert_string_equal(difference.key, "reference.2.y");
    halo_text_free(&yaml);
    halo_scenario_free(noisy);
    halo_scenario_free(again);
    halo_scenario_free(changed);
}

TEST(a_stock_base_of_another_task_lends_what_fits) {
    halo_scenario *scenario;
    assert_ok(load("base: track\ntask: timed\nduration: 5\nreference: [{x: t / 10}]\n", &scenario));
    assert_near(scenario->current.speed[1], 0.4, 0);
    halo_controller *controller;
    assert_refused(halo_controller_load("mpc", scenario, &controller, &message), "mpc does not fit the task timed");
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_expression_is_refused_with_its_line_and_column),
        cmocka_unit_test(keys_that_cannot_hold_together_are_refused),
        cmocka_unit_test(a_task_writes_only_its_own_keys_and_they_read_back),
        cmocka_unit_test(a_stock_base_of_another_task_lends_what_fits),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
