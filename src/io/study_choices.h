/* Rewrites a study's tree into its quick or its full version, and adds the caller's controllers to its tables. */
#ifndef HALO_IO_STUDY_CHOICES_H
#define HALO_IO_STUDY_CHOICES_H

#include "halocline/study.h"
#include "io/node.h"

/* Leaves no key `quick` behind. What is malformed is left for the keys' readers to refuse. */
halo_status halo_study_choose(halo_forest *forest, halo_node *tree, const halo_study_choices *choices,
                              halo_message *message);

#endif
