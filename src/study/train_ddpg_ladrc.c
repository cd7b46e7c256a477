/* Trains ddpg-ladrc, then evaluates it beside the same law at the best fixed bandwidths, and the stock ladrc. */
#include "base/file.h"
#include "learn/bandwidth.h"
#include "study/controllers.h"
#include "study/train.h"

static const double search_share = 0.1, training_share = 0.97; /* of the run's time, at the end of each */

static halo_status evaluate(halo_run *run, const halo_scenario *scenario, const char *name, const char *label,
                            double done, halo_message *message) {
    halo_controller *controller;
    HALO_TRY(halo_controller_load(name, scenario, &controller, message));
    controller->callbacks.name = label;
    const halo_status status = halo_run_evaluate(run, scenario, controller, done, message);
    halo_controller_free(controller);
    return status;
}

halo_status halo_train_ddpg_ladrc(halo_run *run, bool resume, halo_message *message) {
    const halo_scenario *scenario = run->scenario;
    halo_fixed_bandwidths best;
    halo_meter_begin(&run->meter, "Searching fixed bandwidths", 0, search_share);
    HALO_TRY(halo_best_fixed_bandwidths(scenario, &best, &run->meter, message));
    halo_meter_begin(&run->meter, "Training", search_share, training_share);
    HALO_TRY(halo_ddpg_ladrc_train(scenario, best.cost, run->options.out, resume, &run->results->curve, &run->meter,
                                   message));
    run->results->frames = (long long)halo_curve_frames(&run->results->curve);

    halo_path path;
    halo_scenario fixed = *scenario;
    fixed.ladrc = best.settings;
    HALO_TRY(halo_path_join(run->options.out, HALO_CONTROLLER_FILE, &path, message));
    HALO_TRY(evaluate(run, scenario, path.text, HALO_KIND_DDPG_LADRC, 0.98, message));
    HALO_TRY(evaluate(run, &fixed, "ladrc", "best-fixed", 0.99, message));
    return evaluate(run, scenario, "ladrc", "ladrc", 1, message);
}
