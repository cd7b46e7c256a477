/* The verdicts on a study's claims, once its runs are flown. */
#ifndef HALO_STUDY_PAPERS_CLAIMS_H
#define HALO_STUDY_PAPERS_CLAIMS_H

#include "study/papers/plan.h"

#include <jansson.h>

/* These two append nothing for a study without claims. */
void halo_claims_write_text(const halo_plan *plan, halo_text *text);
void halo_claims_write_html(const halo_plan *plan, halo_text *html);
/* `json` is marked as failed if memory runs out. */
json_t *halo_claims_json(const halo_plan *plan, halo_text *json);

#endif
