/* Trains ddpg-ladrc, then evaluates it beside the same law at the best fixed bandwidths, and the stock ladrc. */
#include "base/file.h"
#include "learn/controller_file.h"
#include "learn/off_policy/bandwidth.h"
#include "study/train/train.h"

static const double search_share = 0.1, training_share = 0.97; /* of the run's time, at the end of each */

halo_status halo_train_ddpg_ladrc(halo_run *run, bool resume, halo_message *message) {
    const halo_scenario *scenario = run->scenario;
    halo_fixed_bandwidths best;
    halo_meter_begin(&run->meter, "Searching fixed bandwidths", 0, search_share);
    HALO_TRY(halo_best_fixed_bandwidths(scenario, &best, &run->meter, message));
    halo_meter_begin(&run->meter, "Training", search_share, training_share);
    HALO_TRY(
        halo_ddpg_ladrc_train(scenario, &best, run->options.out, resume, &run->results->curve, &run->meter, message));
    run->results->frames = (long long)halo_curve_frames(&run->results->curve);

    halo_path path;
    halo_scenario fixed = *scenario;
    fixed.ladrc = best.settings;
    HALO_TRY(halo_path_join(run->options.out, HALO_CONTROLLER_FILE, &path, message));
    HALO_TRY(halo_train_evaluate(run, scenario, path.text, HALO_KIND_DDPG_LADRC, 0.98, message));
    HALO_TRY(halo_train_evaluate(run, &fixed, "ladrc", "best-fixed", 0.99, message));
    return halo_train_evaluate(run, scenario, "ladrc", "ladrc", 1, message);
}
