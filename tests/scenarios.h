/* Stock scenarios with changes, for tests. */
#ifndef HALO_TESTS_SCENARIOS_H
#define HALO_TESTS_SCENARIOS_H

#include "check.h"

#include "sim/scenario.h"

#define assert_ok(call)                   \
    do {                                  \
        halo_message message = {0};       \
        if ((call) != HALO_OK)            \
            fail_msg("%s", message.text); \
    } while (0)

/* SCENARIO("track", "episodes=2", "seed=1") */
#define SCENARIO(...) scenario_with((const char *[]){__VA_ARGS__, NULL})

static inline halo_scenario *scenario_with(const char *const *words) {
    halo_scenario_changes changes = {.settings = words + 1};
    while (changes.settings[changes.setting_count])
        changes.setting_count++;
    halo_scenario *scenario = NULL;
    assert_ok(halo_scenario_load(words[0], &changes, &scenario, &message));
    return scenario;
}

#endif
