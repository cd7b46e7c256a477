/* The text of metrics.json. */
#ifndef HALO_STUDY_RESULTS_JSON_H
#define HALO_STUDY_RESULTS_JSON_H

#include "base/text.h"
#include "study/results.h"

void halo_results_write_json(const halo_results *results, const halo_scenario *scenario, halo_text *json);

#endif
