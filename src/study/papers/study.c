/* Carries out a study's plan. What is finished is kept under a hash of its inputs, so resuming redoes only what is
 * missing or has changed. */
#include "io/scenario_file.h"
#include "learn/checkpoint.h"
#include "study/controllers.h"
#include "study/papers/curves.h"
#include "study/papers/kept_run.h"
#include "study/papers/study_output.h"
#include "study/run.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double training_share = 0.9; /* of the time of a study that trains */

static halo_status hash_inputs(const halo_scenario *scenario, const char *name, uint64_t *hash, halo_message *message) {
    halo_text yaml = {0};
    halo_scenario_write(scenario, &yaml);
    *hash = halo_hash_text(halo_hash_text(halo_hash_text(0, halo_version()), yaml.data), name);
    const bool failed = yaml.failed;
    halo_text_free(&yaml);
    return failed ? halo_out_of_memory(message) : HALO_OK;
}

static bool pass_on_progress(const halo_progress *progress, void *meter) {
    halo_message unused;
    return halo_meter_report(meter, progress->done, &unused) == HALO_OK;
}

static halo_status read_effort(const char *folder, halo_plan_training *training, halo_message *message) {
    halo_path path;
    HALO_TRY(halo_path_join(folder, "metrics.json", &path, message));
    json_t *root = json_load_file(path.text, 0, NULL);
    if (!root)
        return halo_refuse(message, "%s is damaged; delete its folder, and it will be trained again", path.text);
    training->frames = json_integer_value(json_object_get(root, "frames"));
    training->seconds = json_number_value(json_object_get(root, "seconds"));
    json_decref(root);
    return HALO_OK;
}

static halo_status train(halo_run *run, halo_plan_training *training, halo_message *message) {
    uint64_t hash;
    HALO_TRY(hash_inputs(training->scenario, training->method, &hash, message));
    if (training->from.training) {
        hash = halo_hash_text(halo_hash(hash, &training->from.training->hash, sizeof hash), training->from.file);
        halo_path from;
        HALO_TRY(halo_plan_path(run->options.out, training->from, &from, message));
        if (strlen(from.text) >= sizeof training->scenario->train.from)
            return halo_refuse(message, "%.400s is too long a path; choose another folder", run->options.out);
        memcpy(training->scenario->train.from, from.text, strlen(from.text) + 1);
    }
    training->hash = hash;
    snprintf(training->folder, sizeof training->folder, "trained/%s-%08" PRIx32, training->name,
             (uint32_t)(hash >> 32));
    halo_path folder;
    HALO_TRY(halo_path_join(run->options.out, training->folder, &folder, message));
    if (!halo_folder_holds(folder.text, "metrics.json")) {
        const halo_run_options options = {run->options.threads, folder.text, pass_on_progress, .user = &run->meter};
        halo_results *results;
        HALO_TRY(halo_train(training->scenario, training->method, halo_folder_holds(folder.text, HALO_CHECKPOINT_FILE),
                            &options, &results, message));
        halo_results_free(results);
    }
    return read_effort(folder.text, training, message);
}

static halo_status name_kept_run(const char *folder, const halo_plan_run *planned, const halo_controller *controller,
                                 halo_path *path, halo_message *message) {
    uint64_t hash;
    HALO_TRY(hash_inputs(planned->scenario, controller->callbacks.name, &hash, message));
    if (*controller->file.path.text) {
        halo_text bytes;
        HALO_TRY(halo_file_read(controller->file.path.text, UINT32_MAX / 2, &bytes, message));
        hash = halo_hash(hash, bytes.data, bytes.size);
        halo_text_free(&bytes);
    }
    char name[64];
    snprintf(name, sizeof name, HALO_KEPT_RUNS "/%016" PRIx64 "%s", hash, planned->traced ? ".traced" : ".scores");
    return halo_path_join(folder, name, path, message);
}

/* The results always come from the kept file, so a resumed study gives the same as an unbroken one. */
static halo_status fly_with(halo_run *run, halo_plan_run *planned, const halo_controller *controller,
                            halo_message *message) {
    halo_evaluation *evaluation = &planned->entry.evaluation;
    halo_path path;
    HALO_TRY(name_kept_run(run->options.out, planned, controller, &path, message));
    if (!halo_file_exists(path.text)) {
        halo_arena_free(&evaluation->memory);
        HALO_TRY(halo_evaluate(planned->scenario, &controller->callbacks, HALO_STREAM_EVALUATION, &run->meter,
                               evaluation, message));
        HALO_TRY(halo_kept_run_save(path.text, evaluation, planned->traced, message));
    }
    halo_run_note_of(run, planned->entry.scenario, &planned->scenario->notes);
    if (controller->notes.count > 0)
        planned->notes = controller->notes;
    halo_arena_free(&evaluation->memory);
    HALO_TRY(halo_evaluation_init(evaluation, planned->scenario, &controller->callbacks, message));
    return halo_kept_run_load(path.text, evaluation, message);
}

static halo_status fly(halo_run *run, halo_plan_run *planned, halo_message *message) {
    halo_path file;
    if (planned->trained.training)
        HALO_TRY(halo_plan_path(run->options.out, planned->trained, &file, message));
    halo_controller *controller;
    HALO_TRY(halo_controller_load(planned->trained.training ? file.text : planned->controller, planned->scenario,
                                  &controller, message));
    const halo_status status = fly_with(run, planned, controller, message);
    halo_controller_free(controller);
    if (status == HALO_FAILED) {
        const halo_message cause = *message;
        halo_message_set(message, "%s on %s (%.200s): %.600s", planned->entry.controller, planned->entry.scenario,
                         *planned->settings ? planned->settings : "as it is", cause.text);
    }
    return status;
}

/* A sweep would repeat nearly the same note for each value, so each controller gets one. */
static void note_untrained_runs(halo_run *run, const halo_plan *plan) {
    const halo_plan_run *end = plan->runs + plan->run_count;
    for (const halo_plan_run *one = plan->runs; one < end; one++) {
        int outside = 0, count = 0;
        for (const halo_plan_run *other = plan->runs; one->notes.count > 0 && other < end; other++) {
            const bool same = strcmp(other->controller, one->controller) == 0;
            count += same;
            outside += same && other->notes.count > 0;
        }
        if (outside == 0)
            continue;
        halo_notes note = {0};
        halo_note(&note, "%d of its %d runs lie outside its training. Each run's notes in metrics.json say how.",
                  outside, count);
        halo_run_note_of(run, one->entry.controller, &note);
    }
}

static halo_status carry_out(halo_run *run, halo_plan *plan, halo_message *message) {
    halo_path kept;
    HALO_TRY(halo_path_join(run->options.out, HALO_KEPT_RUNS, &kept, message));
    HALO_TRY(halo_folder_make(kept.text, message));
    const double trained = plan->training_count ? training_share : 0;
    for (int i = 0; i < plan->training_count; i++) {
        char activity[80];
        snprintf(activity, sizeof activity, "Training %s", plan->trainings[i].name);
        halo_meter_begin(&run->meter, activity, run->meter.to, trained * (i + 1) / plan->training_count);
        HALO_TRY(train(run, &plan->trainings[i], message));
    }
    for (int i = 0; i < plan->run_count; i++) {
        halo_meter_begin(&run->meter, "Evaluating", run->meter.to, trained + (1 - trained) * (i + 1) / plan->run_count);
        HALO_TRY(fly(run, &plan->runs[i], message));
    }
    HALO_TRY(halo_plan_check_signals(plan, message));
    for (halo_plan_figure *figure = plan->figures; figure < plan->figures + plan->figure_count; figure++)
        for (halo_plan_line *line = figure->lines; line < figure->lines + figure->line_count; line++)
            if (line->training)
                HALO_TRY(halo_plan_read_curve(plan, line, run->options.out, message));
    note_untrained_runs(run, plan);
    run->results->seconds = halo_clock() - run->began;
    return halo_study_publish(plan, run->results, run->options.out, message);
}

halo_status halo_study_with(const char *name, const halo_scenario_changes *changes, const halo_study_choices *choices,
                            const halo_run_options *options, halo_results **results, halo_message *message) {
    *results = NULL;
    if (!options || !options->out)
        return halo_refuse(message, "a study needs a folder for its controllers and its runs");
    halo_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return halo_out_of_memory(message);
    halo_status status = halo_plan_make(plan, name, changes, choices, message);
    if (status == HALO_OK) {
        halo_run run;
        status = halo_run_open(&run, options, plan->choices.resume ? HALO_KEPT_RUNS : NULL, message);
        if (status == HALO_OK)
            status = carry_out(&run, plan, message);
        status = halo_run_close(&run, status, results);
    }
    halo_plan_clear(plan);
    free(plan);
    return status;
}

halo_status halo_study(const char *name, const halo_scenario_changes *changes, bool resume,
                       const halo_run_options *options, halo_results **results, halo_message *message) {
    return halo_study_with(name, changes, &(halo_study_choices){.resume = resume}, options, results, message);
}
