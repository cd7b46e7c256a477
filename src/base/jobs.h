/* Carries out independent jobs side by side, over a machine's threads and over ranks.
 *
 * Each job has a thread of its own. The calling thread only reports progress and, every few milliseconds, tells the
 * other ranks which jobs have finished. From that all ranks work out the same schedule, so none is set aside to lead.
 */
#ifndef HALO_BASE_JOBS_H
#define HALO_BASE_JOBS_H

#include "base/meter.h"

typedef struct {
    const char *activity;
    double weight; /* in proportion to its time, for the estimate of what is left */
    int after;     /* an earlier job that must finish first, or -1 */
    bool lengthy;  /* so that a thread should not be left to do it alone at the end */
} halo_job;

/* OpenMP is set to the job's threads. Reporting to `meter` is how it learns that it should stop. */
typedef halo_status halo_job_work(void *context, int job, halo_meter *meter, halo_message *message);

/* Starts the jobs in their order, with OpenMP's threads on each of the meter's ranks. The first failure stops the rest.
 */
halo_status halo_jobs_run(const halo_job *jobs, int count, halo_job_work *work, void *context, halo_meter *meter,
                          halo_message *message);

#endif
