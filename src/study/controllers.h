/* The handle behind stock controllers, trained ones and users' own. */
#ifndef HALO_STUDY_CONTROLLERS_H
#define HALO_STUDY_CONTROLLERS_H

#include "learn/controller_file.h"

struct halo_controller {
    halo_controller_callbacks callbacks;
    char name[64];
    const halo_scenario *scenario; /* that it was loaded for; NULL for a user's own */
    const char *group;             /* of the scenario's keys that it reads, or NULL */
    bool learnt;
    halo_notes notes;          /* how the scenario lies outside its training */
    halo_controller_file file; /* of a trained or tuned one */
    halo_arena memory;
};

#endif
