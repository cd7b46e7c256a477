/* A finished run of a study, kept in a file so that it need not be flown again. The file is float64: the trace's
 * number of rows, the episodes' endings, their scores, then the trace. */
#ifndef HALO_STUDY_PAPERS_KEPT_RUN_H
#define HALO_STUDY_PAPERS_KEPT_RUN_H

#include "sim/evaluation.h"

halo_status halo_kept_run_save(const char *path, const halo_evaluation *evaluation, bool with_trace,
                               halo_message *message);
/* Fills an evaluation from halo_evaluation_init, for the same scenario and controller. */
halo_status halo_kept_run_load(const char *path, halo_evaluation *evaluation, halo_message *message);

#endif
