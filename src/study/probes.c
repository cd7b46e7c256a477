#include "study/probes.h"

#include "base/status.h"
#include "sim/planner/planner_pace.h"
#include "sim/track.h"

#include <string.h>

enum { FEWEST_SWEPT = 10, MOST_SWEPT = 24 };

static int severity(halo_ending ending) { return ending == HALO_END_COLLISION ? 2 : ending != HALO_END_GOAL; }

/* A collision comes first, then any other failure, then the largest mean error. */
static int worst_episode(const halo_evaluation *evaluation) {
    int worst = 0;
    for (int i = 1; i < evaluation->episodes; i++) {
        const int graver = severity(evaluation->endings[i]) - severity(evaluation->endings[worst]);
        if (graver ? graver > 0
                   : halo_score(evaluation, i)[HALO_METRIC_MEAN_ERROR] >
                         halo_score(evaluation, worst)[HALO_METRIC_MEAN_ERROR])
            worst = i;
    }
    return worst;
}

/* From the scenario's strongest current to well beyond what the vehicle can hold against. It adds at most half to the
 * episodes flown. A controller that goes non-finite there has no sweep, but keeps its results. */
static halo_status sweep(halo_results *results, const halo_scenario *scenario,
                         const halo_controller_callbacks *controller, halo_meter *meter, halo_message *message) {
    halo_pace pace;
    halo_pace_init(&pace, scenario);
    halo_scenario stormy = *scenario;
    stormy.episodes = scenario->episodes / 2 < MOST_SWEPT ? scenario->episodes / 2 : MOST_SWEPT;
    double *speed = stormy.current.speed;
    speed[0] = speed[1];
    speed[1] = 1.3 * halo_pace_weakest(&pace, true);
    if (stormy.episodes < FEWEST_SWEPT || speed[0] == 0 || speed[0] >= speed[1])
        return HALO_OK;
    const halo_status status =
        halo_evaluate(&stormy, controller, HALO_STREAM_EVALUATION, meter, &results->sweep, message);
    if (status != HALO_OK)
        results->sweep.episodes = 0;
    return status == HALO_INTERRUPTED ? status : HALO_OK;
}

halo_status halo_probe(halo_results *results, const halo_scenario *scenario,
                       const halo_controller_callbacks *controller, halo_meter *meter, halo_message *message) {
    const int index = results->entry_count - 1;
    if (index == 0) {
        results->worst_episode = worst_episode(&results->entries[0].evaluation);
        HALO_TRY(sweep(results, scenario, controller, meter, message));
    }
    if (results->worst_episode == 0)
        return HALO_OK;
    halo_entry *again = &results->worst[index];
    memcpy(again->controller, results->entries[index].controller, sizeof again->controller);
    return halo_evaluate_some(scenario, controller, results->worst_episode, 1, meter, &again->evaluation, message);
}
