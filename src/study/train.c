#include "study/train.h"

#include "base/status.h"

#include <stdio.h>
#include <string.h>

static const halo_method methods[] = {
    {"odarrl", "Clones an MPC, then learns a residual for currents and obstacles by PPO", halo_train_odarrl},
};

const halo_method *halo_method_at(int index) {
    return index >= 0 && index < HALO_COUNT(methods) ? &methods[index] : NULL;
}

halo_status halo_train(const halo_scenario *scenario, const char *method, bool resume, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    *results = NULL;
    const halo_method *chosen;
    for (int i = 0; (chosen = halo_method_at(i)) && method && strcmp(chosen->name, method) != 0; i++)
        continue;
    if (!chosen)
        return halo_refuse(message, "%s is not a method; `halocline list` names them, and the default is %s", method,
                           methods[0].name);
    if (!options || !options->out)
        return halo_refuse(message, "training needs a folder for its checkpoints and its controller");
    halo_run run;
    halo_status status = halo_run_begin(&run, scenario, options, resume, message);
    if (status == HALO_OK) {
        snprintf(run.results->method, sizeof run.results->method, "%s", chosen->name);
        status = chosen->train(&run, resume, message);
    }
    return halo_run_end(&run, status, results, message);
}
