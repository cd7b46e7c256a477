/* Extra episodes that only the report of a route shows. They change no score. */
#ifndef HALO_STUDY_PROBES_H
#define HALO_STUDY_PROBES_H

#include "study/results.h"

/* For the newest entry: flies the subject's worst episode again, to trace it. The subject also flies some episodes in
 * currents stronger than the scenario's. */
halo_status halo_probe(halo_results *results, const halo_scenario *scenario,
                       const halo_controller_callbacks *controller, halo_meter *meter, halo_message *message);

#endif
