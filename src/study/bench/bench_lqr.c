#include "study/bench/bench_lqr.h"

#include "base/status.h"
#include "sim/controllers/classical.h"
#include "sim/controllers/lqr_controllers.h"
#include "study/bench/bench_parts.h"

static halo_status build_untrained(const halo_scenario *scenario, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message) {
    halo_lqr_sac *controller = HALO_TAKE(memory, halo_lqr_sac, 1);
    if (!controller)
        return halo_out_of_memory(message);
    HALO_TRY(halo_lqr_sac_design(scenario, &scenario->lqr, controller, message));
    const int units = scenario->sac.units;
    const halo_mlp shape = {
        3, {halo_lqr_sac_observations(controller->count), units, units, controller->count}, .activation = HALO_RELU};
    HALO_TRY(halo_untrained_actor(&controller->actor, shape, 1, memory, message));
    return halo_lqr_sac_callbacks(controller, memory, callbacks, message);
}

halo_status halo_time_line_decisions(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                     double *microseconds, halo_message *message) {
    const halo_classical *stock = halo_classical_for(name, scenario);
    halo_controller_callbacks callbacks;
    HALO_TRY((stock ? stock->build : build_untrained)(scenario, memory, &callbacks, message));
    halo_evaluation evaluation;
    double seconds;
    const halo_status status = halo_time_flights(scenario, &callbacks, &evaluation, &seconds, message);
    *microseconds = 1e6 * seconds / (scenario->episodes * scenario->line.samples);
    halo_arena_free(&evaluation.memory);
    return status;
}
