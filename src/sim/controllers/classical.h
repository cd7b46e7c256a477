/* The stock controllers that need no training. */
#ifndef HALO_SIM_CONTROLLERS_CLASSICAL_H
#define HALO_SIM_CONTROLLERS_CLASSICAL_H

#include "sim/scenario.h"

typedef struct {
    const char *name, *description;
    const char *group; /* of the scenario's keys that it reads */
    /* For a prepared scenario. The controller lives in `memory`, and points to the scenario's vehicle. */
    halo_status (*build)(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                         halo_message *message);
    unsigned tasks; /* that it fits: HALO_FOR(TRACK) | ... A name may have a row for each task */
} halo_classical;

/* NULL past the last. */
const halo_classical *halo_classical_at(int index);
/* The first row of that name; NULL if there is none. */
const halo_classical *halo_classical_named(const char *name);
/* The row of that name that fits the scenario's task; NULL if there is none. */
const halo_classical *halo_classical_for(const char *name, const halo_scenario *scenario);

#endif
