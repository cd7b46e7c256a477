/* Every decision of a flight through ArduSub. Bytes and the time go in, and bytes come out: it has no socket, no clock
 * and no file. */
#ifndef HALO_ARDUSUB_PILOT_PILOT_H
#define HALO_ARDUSUB_PILOT_PILOT_H

#include "ardusub/pilot/course.h"
#include "ardusub/pilot/helm.h"
#include "ardusub/pilot/setup.h"

/* In order. A shadow does not probe, and any phase may be cut short by letting go. */
typedef enum {
    HALO_PHASE_LISTENING,
    HALO_PHASE_ASKING,
    HALO_PHASE_PROBING,
    HALO_PHASE_FLYING,
    HALO_PHASE_LETTING_GO,
    HALO_PHASE_OVER
} halo_phase;

typedef struct {
    bool shadow;
    halo_phase phase;
    halo_stop stop;
    halo_message reason;
    halo_outbox outbox; /* to send after each tick */
    bool sampled;       /* this tick gave the course a new state, for the log */

    halo_inbox inbox;
    halo_telemetry telemetry;
    halo_setup setup;
    halo_helm helm;
    halo_course course;
    int probe_step;
    long attitudes;            /* the count of that feed when it was last sampled */
    double began, beat, asked; /* when the phase or step began, and when heartbeat and requests last went out */
} halo_pilot;

/* The request is complete: it has its ids, directions and anchor. */
halo_status halo_pilot_init(halo_pilot *pilot, const halo_scenario *scenario,
                            const halo_controller_callbacks *controller, const halo_pilot_request *request, double now,
                            halo_arena *memory, halo_message *message);
/* Times are seconds on a steady clock. Pass on all that has arrived before each tick. */
void halo_pilot_hear(halo_pilot *pilot, double now, const uint8_t *bytes, size_t size);
/* Call it after hearing anything, and at least every few milliseconds, until the phase is HALO_PHASE_OVER. */
void halo_pilot_tick(halo_pilot *pilot, double now);
/* Begins to let go. The first reason stands. */
void halo_pilot_stop(halo_pilot *pilot, halo_stop stop, const char *reason);

#endif
