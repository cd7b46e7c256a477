#include "study/bench/bench_adrc.h"

#include "base/status.h"
#include "learn/off_policy/learner.h"
#include "sim/controllers/adrc_controllers.h"
#include "study/bench/bench_parts.h"

halo_status halo_time_ddpg_ladrc_episode(const halo_scenario *scenario, const char *unused, halo_arena *memory,
                                         double *milliseconds, halo_message *message) {
    (void)unused;
    halo_ddpg_ladrc controller;
    halo_ddpg_ladrc_design(scenario, &scenario->ddpg_ladrc, &controller);
    const halo_mlp shape = halo_actor_shape(&scenario->ddpg, HALO_DDPG_LADRC_INPUTS, HALO_ADRC_AXES);
    HALO_TRY(halo_untrained_actor(&controller.actor, shape, 0.1, memory, message));
    const halo_controller_callbacks callbacks = halo_ddpg_ladrc_callbacks(&controller);
    halo_evaluation evaluation;
    double seconds;
    const halo_status status = halo_time_flights(scenario, &callbacks, &evaluation, &seconds, message);
    *milliseconds = 1e3 * seconds / scenario->episodes;
    halo_arena_free(&evaluation.memory);
    return status;
}
