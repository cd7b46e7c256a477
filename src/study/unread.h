/* A setting that a run would not read is a mistake. */
#ifndef HALO_STUDY_UNREAD_H
#define HALO_STUDY_UNREAD_H

#include "sim/scenario.h"

/* Refuses a setting of a method's or a classical controller's group other than these, of which some may be NULL.
 * A key that only one controller of a group reads needs that controller's name among them too. `flown` completes "this
 * is ...". */
halo_status halo_refuse_unread(const halo_scenario *scenario, const char *const *groups, int count, const char *flown,
                               halo_message *message);
/* The same for one setting, with or without its value. */
halo_status halo_refuse_if_unread(const halo_scenario *scenario, const char *setting, const char *const *groups,
                                  int count, const char *flown, halo_message *message);
/* Whether a setting lies in the group. */
bool halo_sets_group(const halo_scenario *scenario, const char *group);

#endif
