/* What the results say of the supervisor. */
#ifndef HALO_STUDY_REPORT_HANDOVERS_H
#define HALO_STUDY_REPORT_HANDOVERS_H

#include "study/report/verdict.h"

/* A finding for each controller that the supervisor took the vehicle from: how often, when and why. */
void halo_verdict_on_handovers(const halo_results *results, const halo_scenario *scenario, halo_verdict *verdict);

/* A sentence on when the supervisor first took over in an episode, if it did. */
void halo_handovers_describe(const halo_entry *entry, int episode, halo_text *text);

/* Whether tables and charts leave out the signal with this key. Of the supervisor's they show only the share, and that
 * only after a handover; the verdict tells the rest. */
bool halo_handovers_hide(const halo_entry *entry, const char *key);

#endif
