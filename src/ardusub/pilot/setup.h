/* Whether the autopilot is set up as the vehicle's file says: by its parameters, then by a probe of its mixer. */
#ifndef HALO_ARDUSUB_PILOT_SETUP_H
#define HALO_ARDUSUB_PILOT_SETUP_H

#include "ardusub/pilot/hazards.h"
#include "halocline/ardusub.h"

enum { HALO_SETUP_PARAMETERS = 6 + HALO_MIXER_MAX_MOTORS };

typedef struct {
    const halo_vehicle *vehicle;
    const halo_mixer *mixer;
    halo_motor_directions directions;
    double parameters[HALO_SETUP_PARAMETERS]; /* NaN until heard */
} halo_setup;

void halo_setup_init(halo_setup *setup, const halo_vehicle *vehicle, const halo_motor_directions *directions);
/* Takes any frame from the autopilot. */
void halo_setup_take(halo_setup *setup, const mavlink_message_t *frame);
/* Asks for the parameters that are still unknown. */
void halo_setup_ask(const halo_setup *setup, halo_outbox *outbox);
halo_stop halo_setup_check_known(const halo_setup *setup, halo_message *reason);
halo_stop halo_setup_check_values(const halo_setup *setup, halo_ids ids, halo_message *reason);

/* The probe moves each stick in turn, too little to turn a thruster, and then centres them all. */
enum { HALO_PROBE_STEPS = 7 };

halo_sticks halo_probe_sticks(int step);
/* Whether the autopilot reports that step's sticks, and the outputs that its mixer should make of them. */
halo_stop halo_probe_check(const halo_setup *setup, int step, const halo_telemetry *telemetry, halo_message *reason);

#endif
