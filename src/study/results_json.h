/* The text of metrics.json. */
#ifndef HALO_STUDY_RESULTS_JSON_H
#define HALO_STUDY_RESULTS_JSON_H

#include "base/text.h"
#include "study/results.h"
#include "study/statistics.h"

#include <jansson.h>

void halo_results_write_json(const halo_results *results, const halo_scenario *scenario, halo_text *json);

/* Each of these three gives null for what JSON cannot hold: a number that is not finite, or bytes that are not UTF-8.
 */
json_t *halo_json_number(double value);
json_t *halo_json_string(const char *text);
json_t *halo_json_interval(halo_estimate estimate);

/* These take over `value` and `root`, and mark the text as failed if memory ran out. */
void halo_json_put(json_t *object, const char *key, json_t *value, halo_text *json);
void halo_json_append(json_t *array, json_t *value, halo_text *json);
void halo_json_dump(json_t *root, halo_text *json);
/* Its names, metrics, endings and intervals. */
void halo_json_put_entry(json_t *object, const halo_entry *entry, halo_text *json);
void halo_json_put_notes(json_t *object, const halo_notes *notes, halo_text *json);
/* The notes, the version and the wall time. */
void halo_json_put_run(json_t *object, const halo_results *results, halo_text *json);

#endif
