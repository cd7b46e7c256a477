#include "learn/tune/tune.h"

#include "io/files.h"

#include <omp.h>

static bool go_on(const halo_progress *progress, void *reports) {
    (void)progress;
    return (*(int *)reports)-- > 0;
}

/* The least cost found, or NaN if it was stopped. */
static double tune_for(const halo_scenario *scenario, int reports, bool resume) {
    halo_tuning *tuning = calloc(1, sizeof *tuning);
    halo_meter meter = {&(halo_run_options){.progress = go_on, .user = &reports}, .to = 1};
    halo_curve curve = {0};
    const halo_status status = halo_tune(tuning, scenario, scratch, resume, &curve, &meter, &message);
    const double cost = status == HALO_OK ? tuning->least_cost : NAN;
    free(curve.rows);
    free(tuning);
    assert_true(status == HALO_OK || status == HALO_INTERRUPTED);
    return cost;
}

TEST(a_search_stopped_before_its_first_generation_resumes) {
    const char *settings[] = {"episodes=1", "route.length=3", "tune.generations=2"};
    halo_scenario *scenario;
    assert_ok(halo_scenario_load("track", &(halo_scenario_changes){.settings = settings, .setting_count = 3}, &scenario,
                                 &message));
    assert_true(isnan(tune_for(scenario, 0, false)));
    const double resumed = tune_for(scenario, 1000, true);
    assert_below(resumed, 0.99);
    assert_near(tune_for(scenario, 1000, false), resumed, 0);
    halo_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_search_stopped_before_its_first_generation_resumes)};
    omp_set_num_threads(1);
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
