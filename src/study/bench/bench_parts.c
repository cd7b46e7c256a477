#include "study/bench/bench_parts.h"

#include "base/status.h"

#include <omp.h>

halo_status halo_untrained_actor(halo_actor *actor, halo_mlp shape, double last_gain, halo_arena *memory,
                                 halo_message *message) {
    actor->mlp = shape;
    if (!(actor->parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&shape))))
        return halo_out_of_memory(message);
    halo_mlp_initialise(&shape, halo_random_seed(0), last_gain, actor->parameters);
    return HALO_OK;
}

halo_status halo_time_flights(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                              halo_evaluation *evaluation, double *seconds, halo_message *message) {
    omp_set_num_threads(1);
    const double began = halo_clock();
    const halo_status status = halo_evaluate(scenario, controller, HALO_STREAM_TUNING, NULL, evaluation, message);
    *seconds = halo_clock() - began;
    return status;
}
