/* Trains lqr-sac's actor, then evaluates it beside the classical LQRs. */
#include "base/file.h"
#include "learn/off_policy/reallocation.h"
#include "study/controllers.h"
#include "study/train/train.h"

static const double training_share = 0.99; /* of the run's time */

halo_status halo_train_lqr_sac(halo_run *run, bool resume, halo_message *message) {
    halo_curve *curve = &run->results->curve;
    halo_meter_begin(&run->meter, "Training", 0, training_share);
    HALO_TRY(halo_reallocation_train(run->scenario, run->options.out, resume, curve, &run->meter, message));
    run->results->frames = (long long)halo_curve_frames(curve);

    halo_path path;
    HALO_TRY(halo_path_join(run->options.out, HALO_CONTROLLER_FILE, &path, message));
    const char *const names[] = {path.text, "lqr", "lqr-mit", "lqi", "lqr-estimate"};
    halo_meter_begin(&run->meter, "Evaluating", training_share, training_share);
    for (int i = 0; i < HALO_COUNT(names); i++) {
        halo_controller *controller;
        HALO_TRY(halo_controller_load(names[i], run->scenario, &controller, message));
        const double done = training_share + (1 - training_share) * (i + 1) / HALO_COUNT(names);
        const halo_status status = halo_run_evaluate(run, run->scenario, controller, done, message);
        halo_controller_free(controller);
        HALO_TRY(status);
    }
    return HALO_OK;
}
