#define _DEFAULT_SOURCE /* NOLINT: for flock */
#include "study/run.h"

#include "base/file.h"
#include "learn/odarrl/curriculum.h"
#include "study/controllers.h"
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
    static const char *const names[] = {HALO_CHECKPOINT_FILE, HALO_KEPT_RUNS, HALO_CONTROLLER_FILE, HALO_STAGE1_FILE,
                                        HALO_STAGE2_FILE,     "progress.csv", "report.html",        "metrics.json",
                                        "scenario.yaml",      "study.yaml",   "episodes.csv",       "trajectory.csv",
                                        "vehicle.yaml"};
    for (int i = 0; i < HALO_COUNT(names); i++) {
        if (halo_folder_holds(folder, names[i]))
            return halo_refuse(message, "%s already holds %s; choose another folder%s", folder, names[i],
                               i < 2 ? ", or carry that run on with --resume" : "");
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
    run->results->threads = omp_get_max_threads();
    return run->options.out ? claim_folder(run, resume, message) : HALO_OK;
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
    for (int i = 0; i < notes->count; i++) {
        const int before = kept->count;
        halo_note(kept, "%s%s%s", subject ? subject : "", subject ? ": " : "", notes->text[i]);
        if (kept->count > before && run->options.note)
            run->options.note(kept->text[before], run->options.user);
    }
}

halo_status halo_run_evaluate(halo_run *run, const halo_scenario *scenario, const halo_controller *controller,
                              double done, halo_message *message) {
    halo_entry *entry = &run->results->entries[run->results->entry_count++];
    snprintf(entry->controller, sizeof entry->controller, "%s", controller->callbacks.name);
    snprintf(entry->scenario, sizeof entry->scenario, "%s", scenario->name);
    halo_meter_begin(&run->meter, "Evaluating", run->meter.to, done);
    HALO_TRY(halo_evaluate(scenario, &controller->callbacks, HALO_STREAM_EVALUATION, &run->meter, &entry->evaluation,
                           message));
    if (!run->options.out || scenario->task != HALO_TASK_TRACK)
        return HALO_OK;
    halo_meter_begin(&run->meter, "Evaluating", done, done);
    return halo_probe(run->results, scenario, &controller->callbacks, &run->meter, message);
}

halo_status halo_run_end(halo_run *run, halo_status status, halo_results **results, halo_message *message) {
    if (status == HALO_OK) {
        run->results->seconds = halo_clock() - run->began;
        status = halo_results_publish(run->results, run->scenario, run->options.out, message);
    }
    return halo_run_close(run, status, results);
}

halo_status halo_run_close(halo_run *run, halo_status status, halo_results **results) {
    if (run->folder >= 0)
        close(run->folder);
    omp_set_num_threads(run->callers_threads);
    if (status != HALO_OK)
        halo_results_free(run->results);
    *results = status == HALO_OK ? run->results : NULL;
    return status;
}
