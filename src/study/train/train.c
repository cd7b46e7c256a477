#include "study/train/train.h"

#include "base/status.h"
#include "cuda/back_end.h"
#include "io/units.h"
#include "learn/off_policy/reallocation.h"
#include "study/controllers.h"
#include "study/unread.h"

#include <stdio.h>
#include <string.h>

static const halo_method methods[] = {
    {"adjoint",
     "Trains one controller for currents, noise, faults and obstacles, through the simulator's gradients",
     halo_train_adjoint,
     HALO_FOR(TRACK),
     halo_check_adjoint,
     {NULL}},
    {"odarrl",
     "Clones an MPC, then learns a residual for currents and obstacles by PPO",
     halo_train_odarrl,
     HALO_FOR(TRACK),
     NULL,
     {"odarrl", "train", "reward", "pid", "mpc", "mpc_nominal"}},
    {"ppo",
     "A baseline for odarrl: trains the whole policy by PPO, starting from the clone",
     halo_train_odarrl,
     HALO_FOR(TRACK),
     NULL,
     {"ppo", "train", "reward", "pid", "mpc", "mpc_nominal"}},
    {"a2c",
     "The same by A2C",
     halo_train_odarrl,
     HALO_FOR(TRACK),
     NULL,
     {"a2c", "train", "reward", "pid", "mpc", "mpc_nominal"}},
    {"sac",
     "The same by SAC",
     halo_train_odarrl,
     HALO_FOR(TRACK),
     halo_check_sac,
     {"sac", "train", "reward", "pid", "mpc", "mpc_nominal"}},
    {"vnrs-sac",
     "The same by SAC with the MPC's flights to start on and to shape its reward",
     halo_train_odarrl,
     HALO_FOR(TRACK),
     halo_check_sac,
     {"sac", "vnrs", "train", "reward", "pid", "mpc", "mpc_nominal"}},
    {"lqr-sac",
     "Learns by SAC to move an LQR's thrust away from a failed thruster",
     halo_train_lqr_sac,
     HALO_FOR(LINE),
     halo_reallocation_check,
     {"sac", "pid", "lqr", "lqr-mit", "lqi", "lqr-estimate"}},
    {"ddpg-ladrc",
     "Learns by DDPG to set the bandwidths of LADRC's observers in flight",
     halo_train_ddpg_ladrc,
     HALO_FOR(TRACK) | HALO_FOR(TIMED),
     NULL,
     {"ddpg", "ddpg_ladrc", "ladrc", "pid"}},
    {"tune",
     "Searches a classical controller's gains by CMA-ES",
     halo_train_tune,
     HALO_EVERY_TASK,
     halo_check_tune,
     {NULL}},
};

static const char spanning[] = " adjoint odarrl ppo a2c "; /* the methods that average their gradients over ranks */
static const char on_gpus[] = " adjoint odarrl ppo a2c ";

const halo_method *halo_method_at(int index) {
    return index >= 0 && index < HALO_COUNT(methods) ? &methods[index] : NULL;
}

static halo_status check(const halo_method *method, const halo_scenario *scenario, halo_message *message) {
    if (method->train != halo_train_tune && halo_sets_group(scenario, "tune"))
        return halo_refuse(message, "--controller and the tune keys are read only by --method tune, not by %s",
                           method->name);
    if (method->train != halo_train_adjoint && halo_sets_group(scenario, "adjoint"))
        return halo_refuse(message, "the adjoint keys are read only by --method adjoint, not by %s", method->name);
    if (*method->reads)
        HALO_TRY(halo_refuse_unread(scenario, method->reads, HALO_COUNT(method->reads), method->name, message));
    return method->check ? method->check(scenario, message) : HALO_OK;
}

halo_status halo_method_for(const halo_scenario *scenario, const char *name, const halo_method **method,
                            halo_message *message) {
    if (!name && (*scenario->tune.controller || halo_sets_group(scenario, "tune")))
        name = "tune";
    if (!name && (halo_sets_group(scenario, "train") || halo_sets_group(scenario, "reward")))
        name = "odarrl";
    bool known = false;
    for (int i = 0; (*method = halo_method_at(i)); i++) {
        const bool named = !name || strcmp((*method)->name, name) == 0;
        if (named && (*method)->tasks >> scenario->task & 1)
            return check(*method, scenario, message);
        known |= named;
    }
    if (known)
        return halo_refuse(message, "%s does not fit the task %s; leave --method out for its default", name,
                           halo_task_names[scenario->task]);
    return halo_refuse(message, "%s is not a method; `halocline list` names them", name);
}

halo_status halo_train_evaluate(halo_run *run, const halo_scenario *scenario, const char *name, const char *label,
                                double done, halo_message *message) {
    halo_controller *controller;
    HALO_TRY(halo_controller_load(name, scenario, &controller, message));
    if (label)
        controller->callbacks.name = label;
    const halo_status status = halo_run_evaluate(run, scenario, controller, done, message);
    halo_controller_free(controller);
    return status;
}

static halo_status check_cuda(const halo_method *method, const halo_scenario *scenario, const halo_run_options *options,
                              halo_message *message) {
    if (!halo_is_listed(on_gpus, method->name))
        return halo_refuse(message, "--device cuda trains adjoint, odarrl, ppo and a2c; for %s use --device cpu",
                           method->name);
    if (options->ranks)
        return halo_refuse(message, "--device cuda trains on one GPU; run it without mpirun");
    return halo_cuda.check(scenario, message);
}

halo_status halo_train(const halo_scenario *scenario, const char *method, bool resume, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    *results = NULL;
    const halo_method *chosen;
    HALO_TRY(halo_method_for(scenario, method, &chosen, message));
    if (!options || !options->out)
        return halo_refuse(message, "training needs a folder for its checkpoints and its controller");
    if (options->ranks && !halo_is_listed(spanning, chosen->name))
        return halo_refuse(message, "%s does not span ranks; run it without mpirun, or train several seeds in a study",
                           chosen->name);
    if (options->device == HALO_DEVICE_CUDA)
        HALO_TRY(check_cuda(chosen, scenario, options, message));
    resume |= options->resume;
    halo_run run;
    halo_status status = halo_run_begin(&run, scenario, options, resume, message);
    if (status == HALO_OK) {
        snprintf(run.results->method, sizeof run.results->method, "%s", chosen->name);
        status = chosen->train(&run, resume, message);
    }
    return halo_run_end(&run, status, results, message);
}
