/* An evaluation that is kept in files as it is flown, so that it can be shared out and need not be flown again. A large
 * one is cut into parts, a file each. A file is float64: the trace's number of rows, the episodes' endings, their
 * scores, then the trace. */
#ifndef HALO_STUDY_KEPT_RUN_H
#define HALO_STUDY_KEPT_RUN_H

#include "sim/evaluate.h"

#include <stdint.h>

enum { HALO_MANY_EPISODES = 10000 };

typedef struct {
    const halo_scenario *scenario;
    const halo_controller *controller;
    const char *folder; /* of the files */
    bool traced;        /* the first episode's trace is kept too */
    int part_size;      /* episodes */
    uint64_t hash;      /* of the inputs; see halo_kept_run_name */
} halo_kept_run;

/* It depends on nothing else, so a run resumes on any number of threads and ranks. Fewer than HALO_MANY_EPISODES are
 * one part, unless `finely`. */
int halo_part_size(int episodes, bool finely);
static inline int halo_part_count(int episodes, int part_size) { return (episodes + part_size - 1) / part_size; }

/* Sets `hash`, which the calls below need. */
halo_status halo_kept_run_name(halo_kept_run *kept, halo_message *message);
/* Flies a part, unless it is there. `job` tells apart those that may be flying the same part at once. */
halo_status halo_kept_run_fly(const halo_kept_run *kept, int index, int job, halo_meter *meter, halo_message *message);
/* Fills an evaluation that has room for all the episodes. Its trace stays as it is, unless one is kept. */
halo_status halo_kept_run_load(const halo_kept_run *kept, halo_evaluation *evaluation, halo_message *message);
/* Flies every part, over the meter's ranks. */
halo_status halo_kept_run_fly_all(halo_kept_run *kept, halo_meter *meter, halo_message *message);
/* As halo_evaluate, from the parts. It flies the first episode again, since a report needs its route too. */
halo_status halo_kept_run_assemble(const halo_kept_run *kept, halo_evaluation *evaluation, halo_message *message);
/* Deletes a folder of untraced parts, if it is there. */
void halo_kept_runs_remove(const char *folder);

/* Of the scenario, a name, the bytes of a file unless its path is empty, and the program's version. */
halo_status halo_hash_inputs(const halo_scenario *scenario, const char *name, const char *file, uint64_t *hash,
                             halo_message *message);

#endif
