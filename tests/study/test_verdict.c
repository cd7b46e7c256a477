#include "check.h"
#include "sim/track.h"
#include "study/report/summary.h"

#include <stdio.h>

enum { EPISODES = 20 };

static const halo_scenario scenario = {.cruise = 1, .limits = {.off_route = 3, .yaw_error_deg = 90}};
static halo_results results;
static double scores[HALO_MAX_ENTRIES][EPISODES * HALO_TRACK_METRICS];
static halo_ending endings[HALO_MAX_ENTRIES][EPISODES];
static halo_verdict verdict;

static int forget_entries(void **state) {
    (void)state;
    results = (halo_results){0};
    return 0;
}

static void end_as(halo_evaluation *evaluation, int episode, halo_ending ending) {
    evaluation->endings[episode] = ending;
    halo_score(evaluation, episode)[HALO_METRIC_GOAL] = ending == HALO_END_GOAL;
}

/* Episodes differ among themselves by far more than the controllers do. */
static halo_evaluation *add_entry(const char *controller, const char *conditions, double error, double speed) {
    const int index = results.entry_count;
    halo_entry *entry = &results.entries[results.entry_count++];
    snprintf(entry->controller, sizeof entry->controller, "%s", controller);
    snprintf(entry->scenario, sizeof entry->scenario, "%s", conditions);
    entry->earlier_stage = strcmp(conditions, "track") != 0;
    halo_evaluation *own = &entry->evaluation;
    *own = (halo_evaluation){.task = &halo_track_task,
                             .episodes = EPISODES,
                             .metric_count = HALO_TRACK_METRICS,
                             .metrics = halo_track_task.metrics,
                             .scores = scores[index],
                             .endings = endings[index]};
    for (int i = 0; i < EPISODES; i++) {
        end_as(own, i, HALO_END_GOAL);
        halo_score(own, i)[HALO_METRIC_MEAN_ERROR] = error + (i % 2 ? 0.09 : -0.09);
        halo_score(own, i)[HALO_METRIC_SPEED] = speed;
    }
    return own;
}

static void assert_finding(int index, const char *words, bool caution) {
    halo_verdict_reach(&results, &scenario, &verdict);
    assert_true(index < verdict.count);
    assert_contains(verdict.findings[index].text, words);
    assert_int_equal(verdict.findings[index].caution, caution);
}

TEST(a_clean_run_has_only_a_headline) {
    add_entry("mine", "track", 0.1, 0.95);
    assert_finding(0, "mine reached the goal in 20 of 20 episodes, with a mean error of 0.100 m at 0.95 m/s.", false);
    assert_int_equal(verdict.count, 1);
}

TEST(failures_and_slowness_are_named) {
    halo_evaluation *own = add_entry("mine", "track", 0.1, 0.8);
    end_as(own, 0, HALO_END_COLLISION);
    end_as(own, 5, HALO_END_COLLISION);
    end_as(own, 7, HALO_END_OFF_ROUTE);
    assert_finding(0, "17 of 20", true);
    assert_finding(1, "3 episodes failed: 1 strayed 3 m from the route, 2 hit an obstacle.", true);
    assert_finding(2, "20% slower than the planned 1.00 m/s", true);
}

TEST(rivals_are_judged_on_paired_episodes) {
    add_entry("mine", "track", 0.1, 1);
    add_entry("closer", "track", 0.095, 1);
    add_entry("further", "track", 0.105, 1);
    halo_score(add_entry("lucky", "track", 0.1, 1), 1)[HALO_METRIC_MEAN_ERROR] = 0;
    halo_evaluation *reckless = add_entry("reckless", "track", 0.095, 1);
    for (int i = 0; i < EPISODES / 2; i++)
        end_as(reckless, i, HALO_END_COLLISION);
    add_entry("elsewhere", "calm", 0.091, 1);
    assert_finding(1, "closer did better", true);
    assert_finding(2, "further did worse", false);
    assert_finding(3, "lucky showed no clear difference", false);
    assert_finding(4, "reckless failed more often, though it kept closer until then: it reached the goal in 10 of 20",
                   false);
    assert_int_equal(verdict.count, 5);
}

TEST(a_rival_with_fewer_goals_is_never_called_better) {
    add_entry("mine", "track", 0.1, 1);
    end_as(add_entry("bold", "track", 0.095, 1), 0, HALO_END_COLLISION);
    halo_verdict_reach(&results, &scenario, &verdict);
    assert_contains(verdict.findings[1].text, "bold kept closer, but reached fewer goals");
}

TEST(the_residual_is_judged_against_its_base) {
    add_entry("mine", "track", 0.2, 1);
    add_entry("base", "currents", 0.8, 1);
    add_entry("better base", "currents", 0.1, 1);
    results.base_entry = 1;
    assert_finding(1, "cut its base policy's mean error by 75%, from 0.800 m to 0.200 m.", false);
    results.base_entry = 2;
    assert_finding(1, "raised its base policy's mean error by 100%", true);
}

static int count_bold(int column) {
    static halo_summary summary;
    memset(&summary, 0, sizeof summary);
    halo_summarise(&results, &scenario, &summary);
    int count = 0;
    for (int row = 1; row < summary.rivals.rows; row++)
        count += summary.rivals.cells[row][column].best;
    return count;
}

TEST(a_controller_that_mostly_fails_wins_nothing) {
    results.compared = true;
    halo_evaluation *far = add_entry("far", "track", 0.2, 1), *close = add_entry("close", "track", 0.1, 1);
    assert_int_equal(count_bold(2), 1);
    assert_finding(0, "close did best", false);
    for (int i = 0; i < EPISODES - 2; i++) {
        end_as(far, i, HALO_END_COLLISION);
        end_as(close, i, HALO_END_COLLISION);
    }
    assert_int_equal(count_bold(2), 0);
    assert_finding(0, "No controller clearly did best.", false);
    assert_finding(3, "close kept closer, but failed most episodes", false);
}

TEST(a_stage_of_the_same_name_is_no_rival) {
    add_entry("mine", "track", 0.1, 1);
    add_entry("clone", "track", 0.095, 1);
    results.entries[1].earlier_stage = true;
    assert_finding(0, "mine reached", false);
    assert_int_equal(verdict.count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_clean_run_has_only_a_headline, forget_entries),
        cmocka_unit_test_setup(failures_and_slowness_are_named, forget_entries),
        cmocka_unit_test_setup(rivals_are_judged_on_paired_episodes, forget_entries),
        cmocka_unit_test_setup(a_rival_with_fewer_goals_is_never_called_better, forget_entries),
        cmocka_unit_test_setup(the_residual_is_judged_against_its_base, forget_entries),
        cmocka_unit_test_setup(a_controller_that_mostly_fails_wins_nothing, forget_entries),
        cmocka_unit_test_setup(a_stage_of_the_same_name_is_no_rival, forget_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
