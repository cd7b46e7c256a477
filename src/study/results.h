/* What a run found, and the files and text that say so. */
#ifndef HALO_STUDY_RESULTS_H
#define HALO_STUDY_RESULTS_H

#include "learn/curve.h"
#include "sim/evaluate.h"

enum { HALO_MAX_ENTRIES = 16 };

/* One controller on one scenario. */
typedef struct {
    char controller[64];
    char scenario[64]; /* the run's, or that of an earlier stage of the curriculum */
    halo_evaluation evaluation;
} halo_entry;

struct halo_results {
    /* The first entry is the run's subject. Entries that share a scenario flew the same episodes. */
    int entry_count;
    halo_entry entries[HALO_MAX_ENTRIES];
    halo_notes notes;
    double seconds; /* wall time of the whole call */
    int threads;

    /* After training; otherwise `method` is empty. */
    char method[32];
    long long frames;
    halo_curve curve;
    /* The entries of Stage II's policy and of its base policy on the same episodes; both 0 without that stage. */
    int residual_entry, base_entry;

    /* Set by halo_results_publish. */
    char *json, *table;
};

/* Summarises the entries as JSON and as a table. With a folder, also writes report.html, metrics.json, scenario.yaml,
 * episodes.csv and trajectory.csv there. */
halo_status halo_results_publish(halo_results *results, const halo_scenario *scenario, const char *folder,
                                 halo_message *message);

#endif
