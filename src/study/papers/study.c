/* Carries out a study's plan. What is finished is kept under a hash of its inputs, so resuming redoes only what is
 * missing or has changed. */
#include "base/jobs.h"
#include "base/ranks.h"
#include "study/controllers.h"
#include "study/kept_run.h"
#include "study/papers/curves.h"
#include "study/papers/plan_parts.h"
#include "study/papers/study_output.h"
#include "study/papers/trainings.h"
#include "study/run.h"

#include <stdlib.h>
#include <string.h>

static const double training_share = 0.9; /* of the time of a study that trains */

/* Its jobs are the trainings, then each part of each run. */
typedef struct {
    const halo_plan *plan;
    const char *folder;
    halo_path kept;
    int first_jobs[HALO_PLAN_MAX_RUNS + 1]; /* of each run, and then their number */
} agenda;

static int part_size(const halo_plan_run *planned) { return halo_part_size(planned->scenario->episodes, false); }

/* Free `*controller` whatever the status. */
static halo_status open_run(const agenda *all, const halo_plan_run *planned, halo_controller **controller,
                            halo_kept_run *kept, halo_message *message) {
    halo_path file;
    *controller = NULL;
    if (planned->trained.training)
        HALO_TRY(halo_plan_path(all->folder, planned->trained, &file, message));
    HALO_TRY(halo_controller_load(planned->trained.training ? file.text : planned->controller, planned->scenario,
                                  controller, message));
    *kept = (halo_kept_run){planned->scenario, *controller, all->kept.text, planned->traced,
                            .part_size = part_size(planned)};
    return halo_kept_run_name(kept, message);
}

static halo_status do_job(void *context, int job, halo_meter *meter, halo_message *message) {
    const agenda *all = context;
    if (job < all->plan->training_count)
        return halo_training_finish(&all->plan->trainings[job], all->folder, meter, message);
    int index = 0;
    while (all->first_jobs[index + 1] <= job)
        index++;
    const halo_plan_run *planned = &all->plan->runs[index];
    halo_controller *controller;
    halo_kept_run kept;
    halo_status status = open_run(all, planned, &controller, &kept, message);
    if (status == HALO_OK)
        status = halo_kept_run_fly(&kept, job - all->first_jobs[index], job, meter, message);
    halo_controller_free(controller);
    if (status == HALO_FAILED) {
        const halo_message cause = *message;
        halo_message_set(message, "%s on %s (%.200s): %.600s", planned->entry.controller, planned->entry.scenario,
                         *planned->settings ? planned->settings : "as it is", cause.text);
    }
    return status;
}

static int job_of(const halo_plan *plan, halo_plan_product product) {
    return product.training ? (int)(product.training - plan->trainings) : -1;
}

/* A sweep may repeat a training, as one over seeds does. The repeat waits for the first, and finds its folder done. */
static int job_before(const halo_plan *plan, int training) {
    for (int i = 0; i < training; i++)
        if (strcmp(plan->trainings[i].folder, plan->trainings[training].folder) == 0)
            return i;
    return job_of(plan, plan->trainings[training].from);
}

static halo_status do_jobs(halo_run *run, halo_plan *plan, agenda *all, halo_message *message) {
    all->first_jobs[0] = plan->training_count;
    for (int i = 0; i < plan->run_count; i++)
        all->first_jobs[i + 1] =
            all->first_jobs[i] + halo_part_count(plan->runs[i].scenario->episodes, part_size(&plan->runs[i]));
    const int count = all->first_jobs[plan->run_count];
    halo_job *jobs = HALO_TAKE(&plan->file.forest.arena, halo_job, count);
    if (!jobs)
        return halo_out_of_memory(message);
    for (int i = 0; i < plan->training_count; i++) {
        HALO_TRY(halo_training_place(&plan->trainings[i], all->folder, message));
        jobs[i] = (halo_job){NULL, training_share / plan->training_count, job_before(plan, i), true};
        halo_text activity = {0};
        halo_text_printf(&activity, "Training %s", plan->trainings[i].name);
        HALO_TRY(halo_plan_keep_text(plan, &activity, &jobs[i].activity, message));
    }
    for (int i = 0; i < plan->run_count; i++)
        for (int job = all->first_jobs[i]; job < all->first_jobs[i + 1]; job++)
            jobs[job] = (halo_job){"Evaluating", (1 - training_share) / (count - plan->training_count),
                                   job_of(plan, plan->runs[i].trained), false};
    halo_meter_begin(&run->meter, "Evaluating", 0, 1);
    return halo_jobs_run(jobs, count, do_job, all, &run->meter, message);
}

/* The results always come from the kept files, so they are the same whoever flew them, and whenever. */
static halo_status read_run(halo_run *run, const agenda *all, halo_plan_run *planned, halo_message *message) {
    halo_evaluation *evaluation = &planned->entry.evaluation;
    halo_controller *controller;
    halo_kept_run kept;
    halo_status status = open_run(all, planned, &controller, &kept, message);
    halo_run_note_of(run, planned->entry.scenario, &planned->scenario->notes);
    if (status == HALO_OK) {
        if (controller->notes.count > 0)
            planned->notes = controller->notes;
        halo_arena_free(&evaluation->memory);
        status = halo_evaluation_init(evaluation, planned->scenario, &controller->callbacks, message);
    }
    if (status == HALO_OK)
        status = halo_kept_run_load(&kept, evaluation, message);
    halo_controller_free(controller);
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
    agenda all = {.plan = plan, .folder = run->options.out};
    HALO_TRY(halo_run_make_folder(run, HALO_KEPT_RUNS, &all.kept, message));
    HALO_TRY(do_jobs(run, plan, &all, message));
    if (!halo_ranks_leads(run->options.ranks))
        return HALO_OK;
    for (int i = 0; i < plan->training_count; i++)
        HALO_TRY(halo_training_read_effort(&plan->trainings[i], run->options.out, message));
    for (int i = 0; i < plan->run_count; i++)
        HALO_TRY(read_run(run, &all, &plan->runs[i], message));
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
        status = halo_run_open(&run, options, plan->choices.resume || options->resume ? HALO_KEPT_RUNS : NULL, message);
        if (status == HALO_OK)
            status = carry_out(&run, plan, message);
        status = halo_run_close(&run, halo_ranks_agree(options->ranks, status, message), results);
    }
    halo_plan_clear(plan);
    free(plan);
    return status;
}

halo_status halo_study(const char *name, const halo_scenario_changes *changes, bool resume,
                       const halo_run_options *options, halo_results **results, halo_message *message) {
    return halo_study_with(name, changes, &(halo_study_choices){.resume = resume}, options, results, message);
}
