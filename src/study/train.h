/* The methods of `train`. */
#ifndef HALO_STUDY_TRAIN_H
#define HALO_STUDY_TRAIN_H

#include "study/run.h"

typedef struct {
    const char *name, *description;
    /* Trains in the run's folder, and fills its results. */
    halo_status (*train)(halo_run *run, bool resume, halo_message *message);
} halo_method;

/* The first is the default. NULL past the last. */
const halo_method *halo_method_at(int index);

halo_status halo_train_odarrl(halo_run *run, bool resume, halo_message *message);

#endif
