/* What simulating and training share: a folder, threads, progress, notes and results. */
#ifndef HALO_STUDY_RUN_H
#define HALO_STUDY_RUN_H

#include "base/file.h"
#include "study/results.h"

#define HALO_KEPT_RUNS "checkpoints"       /* the folder of a study's finished runs */
#define HALO_KEPT_PARTS "checkpoint-parts" /* that of a large evaluation's finished episodes */

typedef struct {
    const halo_scenario *scenario;
    halo_run_options options;
    halo_meter meter;
    halo_results *results;
    double began;
    int callers_threads;
    int folder; /* a locked descriptor of options.out, or -1 */
} halo_run;

/* With `resume`, the folder must hold a checkpoint; without, it must hold no run. End the run whatever the status. */
halo_status halo_run_begin(halo_run *run, const halo_scenario *scenario, const halo_run_options *options, bool resume,
                           halo_message *message);
/* Adds to the results' notes, and tells the user. */
void halo_run_note(halo_run *run, const halo_notes *notes);
/* The same, naming whom they concern unless `subject` is NULL. */
void halo_run_note_of(halo_run *run, const char *subject, const halo_notes *notes);
/* Adds an entry to the results. It takes the meter from where it stands to `done`. */
halo_status halo_run_evaluate(halo_run *run, const halo_scenario *scenario, const halo_controller *controller,
                              double done, halo_message *message);
/* The same for the run's own scenario, in parts that are shared among threads and ranks and kept in its folder. */
halo_status halo_run_evaluate_in_parts(halo_run *run, const halo_controller *controller, double done,
                                       halo_message *message);
/* If `status` is HALO_OK, publishes the results and hands them over. Returns the final status. */
halo_status halo_run_end(halo_run *run, halo_status status, halo_results **results, halo_message *message);

/* The same pair for a run that has no one scenario, and publishes its own results. `resume` names what the folder must
 * hold, or is NULL for a new run. */
halo_status halo_run_open(halo_run *run, const halo_run_options *options, const char *resume, halo_message *message);
halo_status halo_run_close(halo_run *run, halo_status status, halo_results **results);

/* Names a folder within the run's, which rank 0 makes. */
halo_status halo_run_make_folder(const halo_run *run, const char *name, halo_path *path, halo_message *message);

bool halo_folder_holds(const char *folder, const char *name);

#endif
