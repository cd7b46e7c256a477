/* Runs the curriculum of ODARRL or a baseline, then evaluates what each stage left beside the classical controllers. */
#include "base/file.h"
#include "cuda/back_end.h"
#include "learn/odarrl/curriculum.h"
#include "study/controllers.h"
#include "study/train/train.h"

#include <string.h>

static const double training_share = 0.94; /* of the run's time */

/* A stock controller, or else a file in the run's folder, on a stage's scenario. */
typedef struct {
    const char *stock, *file, *label;
    int stage;
} trial;

static halo_status evaluate_trial(halo_run *run, const trial *t, double done, halo_message *message) {
    halo_scenario scenario;
    halo_stage_scenario(run->scenario, t->stage, &scenario);
    scenario.supervisor.enabled &= run->results->entry_count == 0; /* an earlier stage is judged unaided */
    halo_path path;
    HALO_TRY(halo_path_join(run->options.out, t->file ? t->file : "", &path, message));
    halo_controller *controller;
    HALO_TRY(halo_controller_load(t->stock ? t->stock : path.text, &scenario, &controller, message));
    if (t->label)
        controller->callbacks.name = t->label;
    if (run->results->entry_count == 0)
        halo_run_note(run, &controller->notes);
    const halo_status status = halo_run_evaluate(run, &scenario, controller, done, message);
    run->results->entries[run->results->entry_count - 1].earlier_stage =
        t->stage < (halo_scenario_has_obstacles(run->scenario) ? HALO_STAGE_OBSTACLES : HALO_STAGE_CURRENTS);
    halo_controller_free(controller);
    return status;
}

static halo_status evaluate_stages(halo_run *run, halo_message *message) {
    const char *clone = halo_stage_file(run->scenario, HALO_STAGE_CLONE);
    trial trials[HALO_MAX_ENTRIES] = {
        {.file = HALO_CONTROLLER_FILE, .stage = HALO_STAGE_OBSTACLES},
        {.stock = "pid", .stage = HALO_STAGE_OBSTACLES},
        {.stock = "mpc", .stage = HALO_STAGE_OBSTACLES},
        {.file = clone, .stage = HALO_STAGE_CLONE},
        {.stock = "mpc-nominal", .stage = HALO_STAGE_CLONE},
    };
    const bool cloned = halo_stage_runs(run->scenario, HALO_STAGE_CLONE);
    const bool residual = strcmp(run->results->method, HALO_KIND_ODARRL) == 0;
    int count = cloned ? 5 : 3;
    if (cloned && halo_stage_runs(run->scenario, HALO_STAGE_CURRENTS)) {
        /* Without obstacles, Stage II's policy is the run's own, and has been flown already. */
        if (halo_scenario_has_obstacles(run->scenario)) {
            run->results->residual_entry = count;
            trials[count++] = (trial){NULL, halo_stage_file(run->scenario, HALO_STAGE_CURRENTS),
                                      residual ? "darrl" : NULL, HALO_STAGE_CURRENTS};
        }
        run->results->base_entry = count;
        trials[count++] = (trial){.file = clone, .stage = HALO_STAGE_CURRENTS};
    }
    halo_meter_begin(&run->meter, "Evaluating", training_share, training_share);
    for (int i = 0; i < count; i++)
        HALO_TRY(evaluate_trial(run, &trials[i], training_share + (1 - training_share) * (i + 1) / count, message));
    return HALO_OK;
}

static halo_status train(halo_run *run, const halo_scenario *scenario, halo_training *training, bool resume,
                         halo_message *message) {
    const char *folder = run->options.out;
    training->method = run->results->method;
    if (resume)
        HALO_TRY(halo_training_resume(folder, training, scenario, message));
    halo_notes notes = {0};
    if (training->ignores_sensors)
        halo_note(&notes, "This run began on the exact state, and goes on so; its sensors act only in the evaluation.");
    halo_run_note(run, &notes);
    return halo_curriculum_run(training, scenario, folder, &run->meter, training_share, message);
}

halo_status halo_check_sac(const halo_scenario *scenario, halo_message *message) {
    for (int stage = HALO_STAGE_CURRENTS; stage < HALO_STAGES_DONE; stage++) {
        const int frames = halo_stage_frames(&scenario->train, stage);
        if (halo_stage_runs(scenario, stage) && frames <= scenario->sac.warm_up)
            return halo_refuse(
                message, "sac.warm_up is %d and train.%s_frames %d, so nothing would be learned; give more frames",
                scenario->sac.warm_up, stage == HALO_STAGE_CURRENTS ? "current" : "obstacle", frames);
    }
    return HALO_OK;
}

halo_status halo_train_odarrl(halo_run *run, bool resume, halo_message *message) {
    halo_scenario scenario;
    halo_method_scenario(run->scenario, run->results->method, &scenario);
    halo_arena memory = {0};
    halo_training training;
    halo_status status = halo_training_init(&training, &scenario, &memory, message);
    halo_gpu *gpu = NULL;
    if (status == HALO_OK && run->options.device == HALO_DEVICE_CUDA &&
        (status = halo_cuda.open(&gpu, message)) == HALO_OK)
        training.device = halo_cuda.ppo(gpu);
    if (status == HALO_OK)
        status = train(run, &scenario, &training, resume, message);
    if (gpu)
        status = halo_cuda.close(gpu, status, message);
    run->results->curve = training.curve;
    run->results->frames = (long long)halo_curve_frames(&training.curve);
    halo_ppo_free(&training.ppo);
    halo_arena_free(&memory);
    return status == HALO_OK && halo_ranks_leads(run->options.ranks) ? evaluate_stages(run, message) : status;
}
