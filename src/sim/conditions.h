/* What is drawn for one episode of a thruster-driven vehicle, whatever its task: its hull, water and fault. */
#ifndef HALO_SIM_CONDITIONS_H
#define HALO_SIM_CONDITIONS_H

#include "math/random.h"
#include "model/hull.h"
#include "sim/scenario.h"

/* Each is drawn from a stream of its own, so scenarios that differ in one agree in the others. */
enum {
    HALO_DRAW_ROUTE,
    HALO_DRAW_CURRENT,
    HALO_DRAW_MASS,
    HALO_DRAW_OBSTACLES,
    HALO_DRAW_START,
    HALO_DRAW_HULL,
    HALO_DRAW_FAULT,
    HALO_DRAW_PARAMETERS,
    HALO_DRAW_SENSORS
};

typedef struct {
    double mass_scale, volume_scale, added_mass_scale[6], drag_scale[6];
    double current_direction[3], current_speed;
    double gust[3];                       /* at the start, in standard deviations */
    int32_t gust_key;                     /* of the noise that drives it */
    double gain[HALO_MAX_THRUSTERS], lag; /* the lag is NaN where it is the vehicle's */
    int fault_thruster;                   /* from 0; -1 for none */
    double efficiency;                    /* of that thruster once it fails */
    double fault_time, fault_distance;
    double parameters[HALO_MAX_PARAMETERS];
} halo_conditions;

/* Checks the plant's keys against the vehicle, and its expressions. It comes before the task's `prepare`. */
halo_status halo_conditions_prepare(halo_scenario *scenario, halo_message *message);
/* Notes a fault that may not have come in an episode of this many seconds and metres. */
void halo_note_late_fault(halo_scenario *scenario, double duration, double length);
/* Whether episodes differ in their conditions, or in what their sensors show, other than by the failed thruster. */
bool halo_conditions_are_random(const halo_scenario *scenario);
/* The episodes that the conditions call for: many if they are random, else one for each thruster that may fail. */
int halo_conditions_episodes(const halo_scenario *scenario);

/* Episodes take the thrusters that may fail in turn by their `number`, or at random if that is negative. Parameters
 * have their training spread unless `evaluating`. */
void halo_conditions_draw(const halo_scenario *scenario, halo_random random, int number, bool evaluating,
                          halo_conditions *conditions);

/* With the lag that the thrusters really have, and substeps for the stiffest episode. */
void halo_conditions_frame(const halo_scenario *scenario, halo_frame *frame);
#ifndef HALO_LANES
void halo_conditions_hull(const halo_scenario *scenario, const halo_conditions *conditions, halo_hull *hull);
#endif

/* The failing thruster as users count it; NaN for none. */
static inline double halo_fault_number(const halo_conditions *conditions) {
    return conditions->fault_thruster < 0 ? NAN : conditions->fault_thruster + 1.0;
}

/* Steps by which commands are late. */
static inline int halo_delay_steps(const halo_scenario *scenario) {
    return (int)lround(scenario->actuators.delay / scenario->step);
}

/* Whether a controller is told to adapt, given that it was or was not `before`. `aside` is in m. */
bool halo_fault_is_detected(const halo_fault_settings *fault, bool before, bool faulted, double aside);

#endif
