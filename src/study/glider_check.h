/* What halo_check finds of a glider: its buoyancy, and its fastest steady glides. */
#ifndef HALO_STUDY_GLIDER_CHECK_H
#define HALO_STUDY_GLIDER_CHECK_H

#include "base/text.h"
#include "model/glider_vehicle.h"

#include <jansson.h>

void halo_glider_findings_write(const halo_glider *glider, halo_text *text);
/* NULL when memory runs out. */
json_t *halo_glider_findings_json(const halo_glider *glider);

#endif
