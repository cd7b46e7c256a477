#include "study/bench/bench_lqr.h"

#include "base/status.h"
#include "sim/controllers/classical.h"
#include "sim/controllers/lqr_controllers.h"
#include "sim/evaluate.h"

#include <omp.h>

static halo_status build_untrained(const halo_scenario *scenario, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message) {
    halo_lqr_sac *controller = HALO_TAKE(memory, halo_lqr_sac, 1);
    if (!controller)
        return halo_out_of_memory(message);
    HALO_TRY(halo_lqr_sac_design(scenario, &scenario->lqr, controller, message));
    const int units = scenario->sac.units;
    halo_actor *actor = &controller->actor;
    actor->mlp =
        (halo_mlp){3, {halo_lqr_sac_observations(controller->count), units, units, controller->count}, HALO_RELU};
    if (!(actor->parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&actor->mlp))))
        return halo_out_of_memory(message);
    halo_mlp_initialise(&actor->mlp, halo_random_seed(0), 1, actor->parameters);
    return halo_lqr_sac_callbacks(controller, memory, callbacks, message);
}

halo_status halo_time_line_decisions(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                     double *microseconds, halo_message *message) {
    const halo_classical *stock = halo_classical_for(name, scenario);
    halo_controller_callbacks callbacks;
    HALO_TRY((stock ? stock->build : build_untrained)(scenario, memory, &callbacks, message));
    omp_set_num_threads(1);
    halo_evaluation evaluation;
    const double began = halo_clock();
    const halo_status status = halo_evaluate(scenario, &callbacks, HALO_STREAM_TUNING, NULL, &evaluation, message);
    *microseconds = 1e6 * (halo_clock() - began) / (scenario->episodes * scenario->line.samples);
    halo_arena_free(&evaluation.memory);
    return status;
}
