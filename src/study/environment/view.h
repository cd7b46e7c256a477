/* What an environment shows its learner, worked out from a measurement or a true state. */
#ifndef HALO_STUDY_ENVIRONMENT_VIEW_H
#define HALO_STUDY_ENVIRONMENT_VIEW_H

#include "halocline/environment.h"

/* `row` is a trace's, up to HALO_TRACE_OWN; the time and the reference are those of `measurement`. */
halo_truth halo_truth_of(const double *row, const halo_measurement *measurement, double clearance);

#endif
