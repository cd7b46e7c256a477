/* The paper's reward, worked by hand from its equations and Tables 2 and 3. */
#include "scenarios.h"

#include "sim/reward.h"

static halo_scenario *paper;

static int load(void **state) {
    (void)state;
    paper = SCENARIO("track-obstacles", "train.recipe=paper");
    return 0;
}

static int unload(void **state) {
    (void)state;
    halo_scenario_free(paper);
    return 0;
}

/* A route north, 20 samples to the metre, past an obstacle at 10 m that is touched at 1 m. */
static double step_to(halo_reward_mode *mode, double north, double east, bool in_the_way) {
    const halo_step_facts facts = {.position = {north, east, 0},
                                   .sample = (int)(20 * north),
                                   .progress = 0.01,
                                   .horizontal_error = east,
                                   .vertical_error = 0.5,
                                   .yaw_error = 0.25};
    consider_obstacle(mode, &facts, 5, (vec3){10, 0, 0}, 1, 200, 235, in_the_way);
    return three_mode_reward(&paper->reward, mode, &facts, facts.progress);
}

static double tracking(double east) { return 15 * 0.01 - 2 * east - 0.8 * 0.25 - 0.1 * 0.5; }
static double avoiding(double east) { return 95 * 0.01 - 2 * 0.15 * east - 0.8 * 0.1 * 0.25 - 0.1 * 0.5; }

TEST(the_modes_follow_in_order) {
    halo_reward_mode mode = {0};
    assert_near(step_to(&mode, 4, 0.1, true), tracking(0.1), 1e-12);
    assert_near(step_to(&mode, 6, 0.1, true), avoiding(0.1), 1e-12);
    /* Half the safe clearance: the entry is paid for once, the shortfall each time. */
    assert_near(step_to(&mode, 10, 1.4, true), avoiding(1.4) - 6 * 0.25 - 4, 1e-12);
    assert_near(step_to(&mode, 10, 1.4, true), avoiding(1.4) - 6 * 0.25, 1e-12);
    /* Beside the obstacle is not past it, however far. */
    assert_near(step_to(&mode, 10, 2, true), avoiding(2) + 6 * 0.6, 1e-12);
    step_to(&mode, 12, 2, true);
    assert_true(mode.recovering && !mode.avoiding);
    for (int k = 1; k < 50; k++)
        step_to(&mode, 13, 2, true);
    assert_near(step_to(&mode, 13, 2, true), 15 * 0.01 - 2 * 0.575 * 2 - 0.8 * 0.55 * 0.25 - 0.1 * 0.5, 1e-12);
    for (int k = 51; k < 100; k++)
        step_to(&mode, 13, 2, true);
    assert_near(step_to(&mode, 13, 2, true), tracking(2), 1e-12);
    assert_false(mode.recovering);
}

TEST(recovery_ends_early_near_the_route) {
    halo_reward_mode mode = {0};
    step_to(&mode, 9, 2, true);
    step_to(&mode, 12, 2, true);
    assert_near(step_to(&mode, 13, 0.3, true), tracking(0.3), 1e-12);
}

TEST(an_obstacle_aside_or_behind_is_not_avoided) {
    halo_reward_mode mode = {0};
    assert_near(step_to(&mode, 8, 0.1, false), tracking(0.1), 1e-12);
    assert_near(step_to(&mode, 12, 0.1, true), tracking(0.1), 1e-12);
}

TEST(only_the_quick_recipe_stops_paying_at_the_planned_speed) {
    halo_scenario *quick = SCENARIO("track");
    const double planned = 0.85 * 0.016;
    const halo_step_facts fast = {.progress = 1.25 * planned, .planned_progress = planned};
    const halo_step_facts slow_stretch = {.progress = 0.2 * planned, .planned_progress = 0.2 * planned};
    assert_near(paid_progress(paper, &fast), 1.25 * planned, 1e-15);
    assert_near(paid_progress(quick, &fast), 0.75 * planned, 1e-15);
    assert_near(paid_progress(quick, &slow_stretch), planned, 1e-15);
    halo_scenario_free(quick);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_modes_follow_in_order),
        cmocka_unit_test(recovery_ends_early_near_the_route),
        cmocka_unit_test(an_obstacle_aside_or_behind_is_not_avoided),
        cmocka_unit_test(only_the_quick_recipe_stops_paying_at_the_planned_speed),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
