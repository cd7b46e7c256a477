#define _DEFAULT_SOURCE /* NOLINT: for flock */
#include "study/run.h"

#include "base/ranks.h"
#include "learn/odarrl/curriculum.h"
#include "study/controllers.h"
#include "study/kept_run.h"
#include "study/probes.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

bool halo_folder_holds(const char *folder, const char *name) {
    halo_path path;
    halo_message unused;
    return halo_path_join(folder, name, &path, &unused) == HALO_OK && halo_file_exists(path.text);
}

static halo_status refuse_another_run(const char *folder, halo_message *message) {
    static const char *const names[] = {HALO_CHECKPOINT_FILE, HALO_KEPT_RUNS,   HALO_KEPT_PARTS, HALO_CONTROLLER_FILE,
                                        HALO_STAGE1_FILE,     HALO_STAGE2_FILE, "progress.csv",  "report.html",
                                        "metrics.json",       "scenario.yaml",  "study.yaml",    "episodes.csv",
                                        "trajectory.csv",     "vehicle.yaml"};
    for (int i = 0; i < HALO_COUNT(names); i++) {
        if (halo_folder_holds(folder, names[i]))
            return halo_refuse(message, "%s already holds %s; choose another folder%s", folder, names[i],
                               i < 3 ? ", or carry that run on with --resume" : "");
    }
    return HALO_OK;
}

/* The lock goes with the process, so a killed run leaves none behind. */
static halo_status claim_folder(halo_run *run, const char *resume, halo_message *message) {
    const char *folder = run->options.out;
    if (resume && !halo_folder_holds(folder, resume))
        return halo_refuse(message, "%s has no %s to resume from", folder, resume);
    HALO_TRY(halo_folder_make(folder, message));
    run->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (run->folder < 0)
        return halo_refuse(message, "%s: %s", folder, strerror(errno));
    if (flock(run->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return halo_refuse(message, "%s is in use by a run that is still going; choose another folder", folder);
    return resume ? HALO_OK : refuse_another_run(folder, message);
}

halo_status halo_run_open(halo_run *run, const halo_run_options *options, const char *resume, halo_message *message) {
    *run = (halo_run){.options = options ? *options : (halo_run_options){0},
                      .meter = {.options = &run->options},
                      .results = calloc(1, sizeof *run->results),
                      .began = halo_clock(),
                      .callers_threads = omp_get_max_threads(),
                      .folder = -1};
    if (!run->results)
        return halo_out_of_memory(message);
    if (run->options.threads < 0 || run->options.threads > MAX_THREADS)
        return halo_refuse(message, "threads is %d; give 1 to %d", run->options.threads, MAX_THREADS);
    if (run->options.threads > 0)
        omp_set_num_threads(run->options.threads);
    else if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(halo_ranks_threads(run->options.ranks, run->callers_threads));
    run->results->threads = omp_get_max_threads();
    halo_ranks *ranks = run->options.ranks;
    if (!run->options.out)
        return ranks ? halo_refuse(message, "ranks need a folder to share") : HALO_OK;
    if (halo_ranks_leads(ranks))
        HALO_TRY(claim_folder(run, resume, message));
    HALO_TRY(halo_ranks_agree(ranks, HALO_OK, message));
    if (!halo_folder_holds(run->options.out, "."))
        return halo_refuse(message, "%s is not on this machine; give --out a folder that all machines share",
                           run->options.out);
    return halo_ranks_agree(ranks, HALO_OK, message);
}

halo_status halo_run_make_folder(const halo_run *run, const char *name, halo_path *path, halo_message *message) {
    HALO_TRY(halo_path_join(run->options.out, name, path, message));
    return halo_ranks_leads(run->options.ranks) ? halo_folder_make(path->text, message) : HALO_OK;
}

halo_status halo_run_begin(halo_run *run, const halo_scenario *scenario, const halo_run_options *options, bool resume,
                           halo_message *message) {
    HALO_TRY(halo_run_open(run, options, resume ? HALO_CHECKPOINT_FILE : NULL, message));
    run->scenario = scenario;
    halo_run_note(run, &scenario->notes);
    return HALO_OK;
}

void halo_run_note(halo_run *run, const halo_notes *notes) { halo_run_note_of(run, NULL, notes); }

void halo_run_note_of(halo_run *run, const char *subject, const halo_notes *notes) {
    halo_notes *kept = &run->results->notes;
    for (int i = 0; i < notes->count && halo_ranks_leads(run->options.ranks); i++) {
        const int before = kept->count;
        halo_note(kept, "%s%s%s", subject ? subject : "", subject ? ": " : "", notes->text[i]);
        if (kept->count > before && run->options.note)
            run->options.note(kept->text[before], run->options.user);
    }
}

static halo_evaluation *add_entry(halo_run *run, const halo_scenario *scenario, const halo_controller *controller,
                                  double done) {
    halo_entry *entry = &run->results->entries[run->results->entry_count++];
    snprintf(entry->controller, sizeof entry->controller, "%s", controller->callbacks.name);
    snprintf(entry->scenario, sizeof entry->scenario, "%s", scenario->name);
    halo_meter_begin(&run->meter, "Evaluating", run->meter.to, done);
    return &entry->evaluation;
}

static halo_status probe(halo_run *run, const halo_scenario *scenario, const halo_controller *controller,
                         halo_message *message) {
    if (!run->options.out || scenario->task != HALO_TASK_TRACK)
        return HALO_OK;
    halo_meter_begin(&run->meter, "Evaluating", run->meter.to, run->meter.to);
    return halo_probe(run->results, scenario, &controller->callbacks, &run->meter, message);
}

halo_status halo_run_evaluate(halo_run *run, const halo_scenario *scenario, const halo_controller *controller,
                              double done, halo_message *message) {
    halo_evaluation *evaluation = add_entry(run, scenario, controller, done);
    HALO_TRY(halo_evaluate(scenario, &controller->callbacks, HALO_STREAM_EVALUATION, &run->meter, evaluation, message));
    return probe(run, scenario, controller, message);
}

halo_status halo_run_evaluate_in_parts(halo_run *run, const halo_controller *controller, double done,
                                       halo_message *message) {
    halo_evaluation *evaluation = add_entry(run, run->scenario, controller, done);
    halo_path folder;
    HALO_TRY(halo_run_make_folder(run, HALO_KEPT_PARTS, &folder, message));
    halo_kept_run kept = {run->scenario, controller, folder.text,
                          .part_size = halo_part_size(run->scenario->episodes, true)};
    HALO_TRY(halo_kept_run_name(&kept, message));
    HALO_TRY(halo_kept_run_fly_all(&kept, &run->meter, message));
    if (!halo_ranks_leads(run->options.ranks))
        return HALO_OK;
    HALO_TRY(halo_kept_run_assemble(&kept, evaluation, message));
    return probe(run, run->scenario, controller, message);
}

halo_status halo_run_end(halo_run *run, halo_status status, halo_results **results, halo_message *message) {
    if (status == HALO_OK && halo_ranks_leads(run->options.ranks)) {
        run->results->seconds = halo_clock() - run->began;
        status = halo_results_publish(run->results, run->scenario, run->options.out, message);
    }
    return halo_run_close(run, halo_ranks_agree(run->options.ranks, status, message), results);
}

halo_status halo_run_close(halo_run *run, halo_status status, halo_results **results) {
    if (run->folder >= 0)
        close(run->folder);
    omp_set_num_threads(run->callers_threads);
    *results = status == HALO_OK && halo_ranks_leads(run->options.ranks) ? run->results : NULL;
    if (!*results)
        halo_results_free(run->results);
    return status;
}
