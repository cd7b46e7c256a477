/* What a run found, and the files and text that say so. */
#ifndef HALO_STUDY_RESULTS_H
#define HALO_STUDY_RESULTS_H

#include "base/text.h"
#include "learn/curve.h"
#include "sim/evaluate.h"

enum { HALO_MAX_ENTRIES = HALO_MAX_COMPARED };

/* One controller on one scenario. */
typedef struct {
    char controller[64];
    char scenario[64];
    bool earlier_stage; /* it flew a stage of the curriculum, and not the run's episodes */
    halo_evaluation evaluation;
} halo_entry;

struct halo_results {
    /* The first entry is the run's subject. */
    int entry_count;
    halo_entry entries[HALO_MAX_ENTRIES];
    halo_notes notes;
    double seconds; /* wall time of the whole call */
    int threads;
    bool compared; /* the entries are those of halo_compare */

    /* After training; otherwise `method` is empty. */
    char method[32];
    long long frames;
    halo_curve curve;
    char *tuned; /* the keys that tuning found, as YAML, from malloc; or NULL */
    /* The entries of Stage II's policy and of its base policy on the same episodes; both 0 without that stage. */
    int residual_entry, base_entry;

    /* For the report of a route: see study/probes.h. */
    int worst_episode;                  /* the subject's, from 0 */
    halo_entry worst[HALO_MAX_ENTRIES]; /* each entry in that episode, unless it is the first */
    halo_evaluation sweep;              /* the subject in stronger currents; it may have no episodes */

    /* Set by halo_results_publish. */
    char *json, *table;
};

/* Summarises the entries as JSON and as a table. With a folder, also writes report.html, metrics.json, scenario.yaml,
 * episodes.csv and trajectory.csv there; and for a comparison episodes-2.csv, trajectory-2.csv and so on. */
halo_status halo_results_publish(halo_results *results, const halo_scenario *scenario, const char *folder,
                                 halo_message *message);
/* Writes the text to a file in the folder, and frees it. */
halo_status halo_results_save(const char *folder, const char *name, halo_text *text, halo_message *message);

#endif
