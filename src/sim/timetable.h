/* A timed reference, from its pieces' expressions to a point for each physics step. */
#ifndef HALO_SIM_TIMETABLE_H
#define HALO_SIM_TIMETABLE_H

#include "sim/scenario.h"

#include <math.h>

static inline int halo_timed_steps(const halo_scenario *scenario) {
    return (int)ceil(scenario->duration / scenario->step - 1e-6);
}

/* Checks the pieces and their expressions, notes any jumps, and sets scenario->timetable unless episodes differ in it.
 */
halo_status halo_timetable_prepare(halo_scenario *scenario, halo_message *message);

/* halo_timed_steps() + 1 points, in `memory`, for one episode's parameters. Derivatives are taken within a piece, and
 * never across a joint or a jump. */
halo_status halo_timetable_make(const halo_scenario *scenario, const double *parameters, halo_arena *memory,
                                const halo_timed_point **points, halo_message *message);

#endif
