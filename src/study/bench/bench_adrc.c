#include "study/bench/bench_adrc.h"

#include "base/status.h"
#include "learn/off_policy/learner.h"
#include "sim/controllers/adrc_controllers.h"
#include "sim/evaluate.h"

#include <omp.h>

halo_status halo_time_ddpg_ladrc_episode(const halo_scenario *scenario, const char *unused, halo_arena *memory,
                                         double *milliseconds, halo_message *message) {
    (void)unused;
    halo_ddpg_ladrc controller;
    halo_ddpg_ladrc_design(scenario, &scenario->ddpg_ladrc, &controller);
    halo_actor *actor = &controller.actor;
    actor->mlp = halo_actor_shape(&scenario->ddpg, HALO_DDPG_LADRC_INPUTS, HALO_ADRC_AXES);
    if (!(actor->parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&actor->mlp))))
        return halo_out_of_memory(message);
    halo_mlp_initialise(&actor->mlp, halo_random_seed(0), 0.1, actor->parameters);
    const halo_controller_callbacks callbacks = halo_ddpg_ladrc_callbacks(&controller);
    omp_set_num_threads(1);
    halo_evaluation evaluation;
    const double began = halo_clock();
    const halo_status status = halo_evaluate(scenario, &callbacks, HALO_STREAM_TUNING, NULL, &evaluation, message);
    *milliseconds = 1e3 * (halo_clock() - began) / scenario->episodes;
    halo_arena_free(&evaluation.memory);
    return status;
}
