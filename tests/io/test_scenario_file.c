#include "io/files.h"
#include "io/scenario_file.h"
#include "io/stock.h"

#define SET(...)                                                         \
    (&(halo_scenario_changes){.settings = (const char *[]){__VA_ARGS__}, \
                              .setting_count = HALO_COUNT(((const char *[]){__VA_ARGS__}))})

/* The scenario that was loaded last; loading again frees it. */
static halo_scenario *s;

static halo_status load(const char *name, const halo_scenario_changes *changes) {
    halo_scenario_free(s);
    return halo_scenario_load(name, changes, &s, &message);
}

static halo_status load_text(const char *yaml, const halo_scenario_changes *changes) {
    return load(scratch_file("dive.yaml", yaml), changes);
}

static void assert_same_and_free(halo_scenario *other) {
    halo_difference difference;
    if (halo_scenario_difference(s, other, 0, &difference))
        fail_msg("%s is %s and %s", difference.key, difference.first, difference.second);
    assert_string_equal(s->name, other->name);
    assert_string_equal(s->description, other->description);
    halo_scenario_free(other);
}

TEST(the_stock_scenarios_are_the_papers_stages) {
    assert_ok(load("track-calm", NULL));
    assert_string_equal(s->vehicle.name, "bluerov2-heavy-marinegym");
    assert_true(s->step == 0.016 && s->speed == 0.85 && s->water_density == 997 && s->current.speed[1] == 0);
    assert_true(s->route.length == 35 && s->route.leg == 7 && s->limits.time == 80 && s->mass_scale[1] == 1.1);
    assert_true(s->episodes == 50 && s->seed == 0 && halo_scenario_thrusters(s) == 8);
    assert_ok(load("track-varying", NULL));
    assert_true(s->current.speed[0] == 0.3 && s->current.speed[1] == 0.3 && s->current.swing == 0.1);
    assert_ok(load("track-obstacles", NULL));
    assert_string_equal(s->name, "track-obstacles");
    assert_true(s->current.speed[0] == 0.2 && s->current.speed[1] == 0.4 && s->current.dip_deg[0] == -15);
    assert_true(s->obstacles.at_count == 2 && s->obstacles.at[1] == 0.68 && s->obstacles.radius == 0.45);
}

TEST(each_layer_changes_only_what_it_names) {
    scratch_file("heavier.yaml", "base: bluerov2-heavy\nmass: 14\n");
    scratch_file("below.yaml", "base: track\nvehicle: heavier.yaml\nseed: 4\nspeed: 0.3\n");
    assert_ok(load_text("base: below.yaml\nseed: 5\nvehicle: {radius: 0.5}\ncurrent:\n",
                        SET("Seed=6", "vehicle.thrusters.2.lag=0.1", "current.speed.2=0.25")));
    assert_string_equal(s->name, "dive");
    assert_string_equal(s->description, "");
    assert_string_equal(s->vehicle.name, "heavier");
    assert_true(s->seed == 6 && s->speed == 0.3 && s->current.speed[0] == 0.2 && s->current.speed[1] == 0.25);
    assert_true(s->vehicle.mass == 14 && s->vehicle.radius == 0.5 && s->water_density == 1000);
    assert_true(s->vehicle.thrusters[0].lag == 0.076 && s->vehicle.thrusters[1].lag == 0.1);
    assert_int_equal(s->setting_count, 3);
    assert_string_equal(s->settings[0], "seed");
}

TEST(another_vehicle_inherits_nothing_and_takes_the_settings) {
    assert_ok(load("track", SET("vehicle.mass=15", "vehicle=cases/lopsided.yaml")));
    assert_true(s->vehicle.mass == 15 && s->vehicle.volume == 0.015 && s->water_density == 1025);
    assert_ok(load("track", &(halo_scenario_changes){.vehicle = "cases/six-thruster.yaml"}));
    assert_int_equal(halo_scenario_thrusters(s), 6);
}

TEST(a_recipe_lies_beneath_the_keys_beside_it) {
    assert_ok(load("track", NULL));
    const halo_train_settings quick = s->train;
    assert_ok(load("track", SET("train.rollout=7", "train.recipe=paper")));
    assert_true(s->train.rollout == 7 && s->train.clip == 0.15 && s->reward.progress == 15);
    const char *paper = "base: track\ntrain: {rollout: 7, recipe: paper}";
    assert_ok(load_text(paper, NULL));
    assert_true(s->train.rollout == 7 && s->train.learning_rate == 1.5e-4 && s->train.recipe == HALO_RECIPE_PAPER);
    assert_ok(load_text(paper, SET("train.recipe=quick")));
    assert_true(s->train.rollout == quick.rollout && s->train.learning_rate == quick.learning_rate);
}

TEST(a_users_route_lifts_the_stock_time_limit) {
    scratch_file("line.csv", "north,east,depth\n0,0,2\n200,0,2\n");
    assert_ok(load_text("base: track\nroute: {file: line.csv}", NULL));
    assert_true(s->route.point_count == 2 && s->limits.time == 0 && s->notes.count == 0);
    assert_near(s->drawn.length, 200, 0.1);
    assert_ok(load_text("base: track\nroute: {file: line.csv}\nlimits: {time: 80}", NULL));
    assert_near(s->limits.time, 80, 0);
    assert_contains(s->notes.text[0], "limits.time ends each episode early");
    assert_ok(load("track", SET("route.length=200")));
    assert_near(s->limits.time, 0, 0);
}

TEST(one_episode_is_enough_when_nothing_is_random) {
    const char *fixed = "vehicle: bluerov2-heavy\nroute: {points: [[0, 0, 1], {north: 9, east: 0, down: 1, dwell: 2}]}";
    assert_ok(load_text(fixed, NULL));
    assert_true(s->episodes == 1 && s->route.points[1].dwell == 2 && isnan(s->route.points[0].heading_deg));
    assert_ok(load_text(fixed, SET("current.speed=0.1")));
    assert_int_equal(s->episodes, 50);
    assert_ok(load_text(fixed, SET("current.speed=0.1", "current.bearing_deg=90")));
    assert_int_equal(s->episodes, 1);
}

TEST(a_resolved_scenario_reads_back_exactly) {
    scratch_file("turn.csv", "north,east,down,heading\n0,0,2,\n10,0.30000000000000004,2,1\n10,9,3,\n");
    assert_ok(load_text("base: track-obstacles\nroute: {file: turn.csv}\ntrain: {recipe: paper}\n"
                        "obstacles: {planes: [{point: [0, 0, 30], normal: [1, 2, -30]}]}",
                        SET("vehicle=cases/lopsided.yaml", "current.speed=0", "vehicle.locked=[roll]")));
    halo_text yaml = {0};
    halo_scenario_write(s, &yaml);
    halo_scenario *copy = NULL;
    assert_ok(halo_scenario_parse("resolved", yaml.data, &copy, &message));
    halo_text_free(&yaml);
    assert_true(copy->route.points[1].east == 0.1 + 0.2 && copy->vehicle.locked[3] && copy->train.rollout == 1024);
    assert_same_and_free(copy);
    assert_refused(halo_scenario_parse("text", "vehicle: cases/lopsided.yaml", &copy, &message), "must stand alone");
}

TEST(keys_that_cannot_act_are_not_stored_or_compared) {
    assert_ok(load("track", NULL));
    s->current.speed[0] = s->current.speed[1] = 0;
    halo_text yaml = {0};
    halo_scenario_write(s, &yaml);
    assert_null(strstr(yaml.data, "dip_deg"));
    halo_scenario *copy = NULL;
    assert_ok(halo_scenario_load(scratch_file("resolved.yaml", yaml.data), NULL, &copy, &message));
    halo_text_free(&yaml);
    assert_same_and_free(copy);
    assert_ok(halo_scenario_parse("stored", "base: track-calm\ncurrent: {dip_deg: 5}", &copy, &message));
    assert_near(copy->current.dip_deg[0], 0, 0);
    halo_scenario_free(copy);
}

TEST(what_show_prints_loads_as_the_stock_scenario) {
    halo_stock_item item;
    int scenarios = 0;
    for (int i = 0; i < halo_stock_file_count(); i++) {
        assert_true(halo_stock_file_at(i, &item) && *item.description);
        if (strcmp(item.kind, "scenario") != 0)
            continue;
        char *yaml = NULL;
        assert_ok(halo_stock_show(item.name, &yaml, &message));
        assert_contains(yaml, "\n    # dropout_rate: ");
        halo_scenario *shown = NULL;
        assert_ok(halo_scenario_parse("shown", yaml, &shown, &message));
        free(yaml);
        assert_ok(load(item.name, NULL));
        assert_same_and_free(shown);
        scenarios++;
    }
    assert_above(scenarios, 4);
    assert_refused(halo_stock_show("trak", &(char *){NULL}, &message), "did you mean track?");
}

TEST(differences_are_named_with_both_values) {
    halo_scenario *first = NULL;
    assert_ok(halo_scenario_load("track", NULL, &first, &message));
    assert_ok(load("track", SET("current.speed=0.1", "vehicle.thrusters.3.lag=0.2", "name=other")));
    halo_difference d;
    assert_true(halo_scenario_difference(first, s, 0, &d));
    assert_string_equal(d.key, "vehicle.thrusters.3.lag");
    assert_true(halo_scenario_difference(first, s, 1, &d));
    assert_string_equal(d.key, "current.speed");
    assert_string_equal(d.first, "[0.2, 0.4]");
    assert_string_equal(d.second, "0.1");
    assert_false(halo_scenario_difference(first, s, 2, &d));
    halo_scenario_free(first);
}

TEST(bad_settings_are_refused) {
    static const char *const cases[][2] = {
        {"curent.speed=1", "--set curent.speed=1: curent is not a known key; did you mean current?"},
        {"gamma=0.9", "train.gamma?"},
        {"seed", "give key=value"},
        {"seed=", "the value is missing"},
        {"current..speed=1", "not a key's path"},
        {"seed=1.5", "give a whole number"},
        {"episodes=0", "episodes is 0"},
        {"current.speed=[0.4, 0.2]", "give the lower end first"},
        {"current.speed=0.2,0.4", "[low, high]"},
        {"current.speed=[0.2", "--set current.speed=[0.2: "},
        {"train.recipe=slow", "give one of quick, paper"},
        {"vehicle.thrusters.9.lag=0", "numbered 1 to 8"},
        {"vehicle.thrusters.0.lag=0", "numbered 1 to 8"},
        {"base=track-calm", "only be given in a file"},
        {"route.file=absent.csv", "no such file"},
        {"route.points=[[0, 0, 0]]", "has one point"},
        {"route.points=[[0, 0, 0], [0, 0, 0]]", "route.points cannot be flown"},
        {"obstacles.radius=1", "obstacles.radius can have no effect"},
        {"current.period=5", "current.period can have no effect, since current.swing is 0"},
        {"route.corner_tolerance=1", "route.corner_tolerance can have no effect"},
    };
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(load("track", SET(cases[i][0])), cases[i][1]);
    assert_null(s);
}

TEST(bad_files_are_refused_by_file_line_and_key) {
    static const char *const cases[][2] = {
        {"seed: 1", "dive.yaml:1: the file lacks vehicle"},
        {"base: track\ncurrent.speed: 1", "dive.yaml:2: current.speed is not a key"},
        {"seed: 1\nbase: trak", "dive.yaml:2: base is not found"},
        {"base: dive.yaml", "more than 8 bases"},
        {"base: track\nroute:\n  leg: 3\n  points: [[0, 0, 0], [9, 0, 0]]",
         "dive.yaml:3: route.leg can have no effect"},
        {"base: track\nroute: {file: a.csv, points: [[0, 0, 0]]}", "dive.yaml:2: route.file is given beside"},
        {"base: track\nobstacles:\n  planes: [{point: [0, 0, 9], normal: [0, 0, 0]}]",
         "dive.yaml:3: obstacles.planes.1"},
    };
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(load_text(cases[i][0], NULL), cases[i][1]);
    scratch_file("light.yaml", "base: bluerov2-heavy\n\nmass: 0\n");
    assert_refused(load_text("vehicle: light.yaml", NULL), "light.yaml:3: mass is 0 kg");
    assert_refused(load("cases/lopsided.yaml", NULL), "is a vehicle");
    assert_refused(load("bluerov2-heavy", NULL), "is a vehicle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stock_scenarios_are_the_papers_stages),
        cmocka_unit_test(each_layer_changes_only_what_it_names),
        cmocka_unit_test(another_vehicle_inherits_nothing_and_takes_the_settings),
        cmocka_unit_test(a_recipe_lies_beneath_the_keys_beside_it),
        cmocka_unit_test(a_users_route_lifts_the_stock_time_limit),
        cmocka_unit_test(one_episode_is_enough_when_nothing_is_random),
        cmocka_unit_test(a_resolved_scenario_reads_back_exactly),
        cmocka_unit_test(keys_that_cannot_act_are_not_stored_or_compared),
        cmocka_unit_test(what_show_prints_loads_as_the_stock_scenario),
        cmocka_unit_test(differences_are_named_with_both_values),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(bad_files_are_refused_by_file_line_and_key),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
