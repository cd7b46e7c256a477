/* Trains a follower through the simulator, then evaluates it beside the classical controllers. */
#include "base/file.h"
#include "cuda/back_end.h"
#include "learn/adjoint/adjoint.h"
#include "learn/controller_file.h"
#include "study/train/train.h"
#include "study/unread.h"

static const double training_share = 0.7; /* of the run's time */

halo_status halo_check_adjoint(const halo_scenario *scenario, halo_message *message) {
    const char *groups[] = {"adjoint", "pid", "mpc"};
    return halo_refuse_unread(scenario, groups, HALO_COUNT(groups), "adjoint, beside pid and mpc", message);
}

halo_status halo_train_adjoint(halo_run *run, bool resume, halo_message *message) {
    const halo_scenario *scenario = run->scenario;
    halo_adjoint adjoint;
    halo_meter_begin(&run->meter, "Training", 0, training_share);
    halo_status status = halo_adjoint_init(&adjoint, scenario, message);
    halo_gpu *gpu = NULL;
    if (status == HALO_OK && run->options.device == HALO_DEVICE_CUDA &&
        (status = halo_cuda.open(&gpu, message)) == HALO_OK)
        adjoint.device = halo_cuda.adjoint(gpu, &adjoint);
    if (status == HALO_OK)
        status = halo_adjoint_train(&adjoint, run->options.out, resume, &run->results->curve, &run->meter, message);
    if (gpu)
        status = halo_cuda.close(gpu, status, message);
    halo_adjoint_free(&adjoint);
    if (status != HALO_OK || !halo_ranks_leads(run->options.ranks))
        return status;
    run->results->frames = (long long)halo_curve_frames(&run->results->curve);

    halo_path path;
    HALO_TRY(halo_path_join(run->options.out, HALO_CONTROLLER_FILE, &path, message));
    halo_meter_begin(&run->meter, "Evaluating", training_share, training_share);
    HALO_TRY(halo_train_evaluate(run, scenario, path.text, NULL, training_share + 0.02, message));
    HALO_TRY(halo_train_evaluate(run, scenario, "pid", NULL, training_share + 0.04, message));
    return halo_train_evaluate(run, scenario, "mpc", NULL, 1, message);
}
